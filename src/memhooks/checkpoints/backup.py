"""A copy of MEMORY.md in the git folder, out of `git clean`'s reach. Each prompt renews it."""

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
    text = _read(path_of(project))
    return _copy(project) if _is_lost(text) else text or ""


def write(project: Project, text: str) -> None:
    """The caller holds the lock. A lost file stays lost until `keep` can tell the user."""
    is_lost = _is_lost(_read(path_of(project))) and not _is_lost(_copy(project))
    has_copy = _can_copy(project)
    if has_copy:
        _write(_copy_path(project), text)
    if not (is_lost and has_copy):
        _write(path_of(project), text)


def keep(project: Project) -> bool:
    """Make the file and its copy agree. Returns whether that has brought back a lost file."""
    text = _read(path_of(project))
    if text is not None and _same(text, _copy(project)):
        return False
    with lock(project):
        was_lost = _is_lost(_read(path_of(project)))
        text = current_text(project)
        if was_lost:
            _write(path_of(project), text)
        elif _can_copy(project):
            _write(_copy_path(project), text)
    return was_lost and not _is_lost(text)


def _is_lost(text: str | None) -> bool:
    """After a clean, `memsetup init` may already have put a new skeleton in the file's place."""
    return text is None or _same(text, SKELETON)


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
