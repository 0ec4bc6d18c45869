"""The values that a person has marked as no secrets. The list holds their digests, not them."""

from __future__ import annotations

# Under .claude/, where the client asks before every write: the model cannot add to it unseen.
FILE = ".claude/not-secrets.txt"
FILE_LIMIT = 1_000_000
HEADING = "# Digests of values that memsetup must not mask. `mem not-secret` writes this file."

_path = ""
_digests: frozenset[str] | None = None


def follow(root: str) -> None:
    """From now on, the masking in this process honours the list of the project at `root`."""
    global _path, _digests
    _path, _digests = f"{root}/{FILE}", None


def digest(value: str) -> str:
    from hashlib import sha256

    return sha256(f"memsetup:{value}".encode(errors="replace")).hexdigest()


def mark(values: list[str], is_false_alarm: bool = True) -> None:
    """Add values to the list, or take them off. Its other lines stay as they are."""
    import os

    from memhooks.core import files

    global _digests
    given = list(dict.fromkeys(map(digest, values)))
    old = files.read_lines(_path) if os.path.exists(_path) else [HEADING]
    kept = [line for line in old if line.strip() and line.strip().lower() not in given]
    files.write_text(_path, "\n".join([*kept, *(given if is_false_alarm else ()), ""]))
    _digests = None


def is_marked(value: str) -> bool:
    """The list is read only once there is something to mask. Without one, all is masked."""
    global _digests
    if _digests is None:
        from memhooks.core import files
        from memhooks.core.errors import MemError

        try:
            _digests = frozenset(
                files.read_text(_path, FILE_LIMIT).lstrip("\ufeff").lower().split()
            )
        except (OSError, MemError):
            _digests = frozenset()
    return bool(_digests) and digest(value) in _digests
