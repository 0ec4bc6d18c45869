"""What the hooks remember between the events of one session."""

from __future__ import annotations

import os
import time

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.text.wording import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

KEPT_SECONDS = 30 * DAY
ALWAYS_KEPT = 300
# The personal folder that says what each session has been given.
RECALLED = "recalled"


def is_session_id(text: str) -> bool:
    return (
        0 < len(text) <= 100 and text.isascii() and text.replace("-", "").replace("_", "").isalnum()
    )


class Session:
    def __init__(self, project: Project, session_id: str) -> None:
        self.project = project
        self.id = session_id if is_session_id(session_id) else "unknown"
        self._saved: dict[str, Any] | None = None
        self._changes: dict[str, Any] = {}

    def path(self, suffix: str) -> str:
        return self.project.worktree_path("state", f"{self.id}.{suffix}")

    def get(self, key: str, default: Any) -> Any:
        """A value of the default's type: damaged state counts as none."""
        if self._saved is None:
            self._saved = self._read()
        value = self._changes.get(key, self._saved.get(key))
        return value if isinstance(value, type(default)) else default

    def set(self, key: str, value: Any) -> None:
        if self.get(key, type(value)()) != value:
            self._changes[key] = value

    def claim(self, name: str) -> bool:
        """True for one caller only, also among parallel hooks. It needs no room on the disk."""
        try:
            path = self.path(name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o666))
        except (OSError, MemError):
            return False
        return True

    def save(self) -> None:
        if self._changes:
            with files.Lock(self.project.worktree_path(".state.lock")):
                # Read again: a hook of a parallel tool call may have set other keys.
                state = quick_json.dumps({**self._read(), **self._changes})
                files.write_text(self.path("json"), state, durable=False)

    def _read(self) -> dict[str, Any]:
        try:
            return files.read_object(self.path("json"))
        except (OSError, MemError):
            return {}


def forget_old_sessions(project: Project) -> None:
    """Once a day. The newest always stay, so that a wrong clock cannot cost what they hold."""
    stamp = project.worktree_path(".swept")
    if os.path.exists(stamp) and abs(time.time() - _modified(stamp)) < DAY:
        return
    files.write_text(stamp, "", durable=False)
    for folder in (project.worktree_path("state"), project.personal_path(RECALLED)):
        for path in sorted(files.listing(folder, ""), key=_modified)[:-ALWAYS_KEPT]:
            if time.time() - _modified(path) > KEPT_SECONDS:
                files.remove(path)


def _modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except FileNotFoundError:
        return time.time()  # A parallel session has just removed it.
