"""Counting a session's work calls since its last checkpoint, with no lock."""

from __future__ import annotations

import os

from memhooks import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.project import Project
    from memhooks.session import Session


def count_call(session: Session) -> int:
    """One byte a call. An append is atomic, so parallel calls each get their own number."""
    path = session.path("work")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "ab", buffering=0) as file:
        file.write(b".")
        return file.tell()


def claim_suggestion(session: Session, number: int) -> bool:
    """True for the first caller only."""
    try:
        os.close(os.open(session.path(f"work-{number}"), os.O_CREAT | os.O_EXCL, 0o666))
    except FileExistsError:
        return False
    return True


def reset(project: Project, session_id: str) -> None:
    """With no session, as when a person saves, all of this worktree's counts."""
    for path in files.listing(project.local("state"), ""):
        owner, _, suffix = os.path.basename(path).partition(".")
        if suffix.startswith("work") and session_id in ("", owner):
            files.remove(path)
