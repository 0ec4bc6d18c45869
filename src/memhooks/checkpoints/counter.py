"""Counting a session's work calls since its last checkpoint, with no lock."""

from __future__ import annotations

import os

from memhooks.core import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.core.session import Session


def count_call(session: Session) -> int:
    """One byte a call. An append is atomic, so parallel calls each get their own number."""
    path = session.path("work")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "ab", buffering=0) as file:
        file.write(b".")
        return file.tell()


def reset(project: Project, session_id: str) -> None:
    """With no session, as when a person saves, all of this worktree's counts."""
    for path in files.listing(project.worktree_path("state"), ""):
        owner, _, suffix = os.path.basename(path).partition(".")
        if suffix.startswith("work") and session_id in ("", owner):
            files.remove(path)
