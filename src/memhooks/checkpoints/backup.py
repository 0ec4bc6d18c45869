"""A copy of MEMORY.md in the git folder, out of `git clean`'s reach."""

from __future__ import annotations

import os

from memhooks.core import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project

SKELETON = """# Memory

## Working State

## Stable Notes

<!-- Yours: notes here reach Claude at each start. Keep the file under 200 lines. -->
"""
RESTORED = (
    "_memory/local/MEMORY.md was gone, as after `git clean`, and is back from its copy. "
    "To start afresh, empty the file instead of deleting it."
)


def path_of(project: Project) -> str:
    return os.path.realpath(project.local("MEMORY.md"))


def lock(project: Project) -> files.Lock:
    return files.Lock(project.personal_path(".memory.lock"))


def current_text(project: Project) -> str:
    """The file's text, or the copy's if the file is lost. Bytes that are not UTF-8 are kept."""
    text = _copy(project) if _is_lost(project) else _read(path_of(project))
    return SKELETON if text is None else text


def write(project: Project, text: str) -> None:
    """The caller holds the lock. A deleted file stays away until `keep` can tell the user."""
    if os.path.exists(path_of(project)) or not (_is_lost(project) and _can_copy(project)):
        _write(path_of(project), text)
    if _can_copy(project):
        _write(_copy_path(project), text)


def renew(project: Project) -> None:
    """Bring the copy up to date with the file."""
    if _can_copy(project) and not _same(current_text(project), _copy(project)):
        with lock(project):
            _write(_copy_path(project), current_text(project))


def keep(project: Project) -> bool:
    """Make the file and its copy agree. Returns whether that has brought back a lost file."""
    is_lost = _is_lost(project)
    if is_lost or not os.path.exists(path_of(project)):
        with lock(project):
            text = current_text(project)
            _write(path_of(project), text)
            write(project, text)
    renew(project)
    return is_lost


def _is_lost(project: Project) -> bool:
    """Whether the copy holds something that a clean has taken.

    After a clean, `memsetup init` may have put a new skeleton in the file's place. Then the
    folder's ignore file is new too, which it is not when a person deletes their last note.
    """
    text = _read(path_of(project))
    if (text is not None and not _same(text, SKELETON)) or _same(_copy(project), SKELETON):
        return False
    made_at, copied_at = map(os.path.getmtime, (project.local(".gitignore"), _copy_path(project)))
    return text is None or made_at >= copied_at


def _same(one: str, other: str) -> bool:
    return one.replace("\r\n", "\n") == other.replace("\r\n", "\n")


def _copy(project: Project) -> str:
    text = _read(_copy_path(project))
    return SKELETON if text is None else text


def _copy_path(project: Project) -> str:
    """Outside git, this is the file itself."""
    return project.worktree_path("MEMORY.md")


def _can_copy(project: Project) -> bool:
    return bool(project.personal_folder) and os.access(project.checkout.common, os.W_OK)


def _read(path: str) -> str | None:
    return files.read_text(path, errors="surrogateescape") if os.path.exists(path) else None


def _write(path: str, text: str) -> None:
    files.write_bytes(path, text.encode(errors="surrogateescape"))
