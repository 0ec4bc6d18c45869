"""The values that a person has marked as no secrets. The list holds their digests, not them."""

from __future__ import annotations

import os

# Under .claude/, where the client asks before every write: the model cannot add to it unseen.
FILE = ".claude/not-secrets.txt"
FILE_LIMIT = 1_000_000

_path = ""
_digests: frozenset[str] | None = None


def follow(root: str) -> None:
    """From now on, the masking in this process honours the list of the project at `root`."""
    global _path, _digests
    _path, _digests = f"{root}/{FILE}", None


def digest(value: str) -> str:
    from hashlib import sha256

    return sha256(f"memsetup:{value}".encode(errors="replace")).hexdigest()


def is_marked(value: str) -> bool:
    """The list is read only once there is something to mask. Without one, all is masked."""
    global _digests
    if _digests is None:
        _digests = frozenset()
        if os.path.isfile(_path) and os.access(_path, os.R_OK):
            with open(_path, encoding="utf-8-sig", errors="replace") as file:
                _digests = frozenset(file.read(FILE_LIMIT).lower().split())
    return bool(_digests) and digest(value) in _digests
