"""Which checkpoint each session of this worktree works from."""

from __future__ import annotations

import os
import time

from memhooks.core import files, quick_json
from memhooks.text.wording import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

LOG = "checkpoints.jsonl"
RECENT_SECONDS = 14 * DAY


def note(project: Project, session_id: str, name: str, verb: str) -> None:
    """That a session has `saved` or `resumed` a checkpoint. A person's command has no session."""
    path = _paths(project)[0]
    if not os.access(project.checkout.common or project.root, os.W_OK):
        path = project.local("state", LOG)  # The next hook moves it to the git folder.
    entry = {"time": time.time(), "session": session_id, "did": verb, "checkpoint": name}
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "a", encoding="utf-8") as log:
        log.write(quick_json.dumps(entry) + "\n")


class Usage:
    def __init__(self, project: Project) -> None:
        # By session, the most recent last.
        self._latest: dict[str, dict[str, Any]] = {}
        self._last_saver = ""
        for entry in (each for path in _paths(project) for each in files.json_lines(path)):
            session = str(entry.get("session", ""))
            self._latest.pop(session, None)
            self._latest[session] = entry
            if entry.get("did") == "saved":
                self._last_saver = session

    def own(self, session_id: str) -> str:
        """The checkpoint that the session last saved or resumed."""
        return str(self._latest.get(session_id, {}).get("checkpoint", "")) if session_id else ""

    def last_save_was_by_another(self, session_id: str) -> bool:
        return self._last_saver not in ("", session_id)

    def recent(self) -> list[str]:
        """The checkpoints that sessions have lately worked from, the newest first."""
        since = time.time() - RECENT_SECONDS
        return [
            str(entry.get("checkpoint"))
            for entry in reversed(self._latest.values())
            if isinstance(entry.get("time"), float) and entry["time"] > since
        ]


def _paths(project: Project) -> list[str]:
    return list(dict.fromkeys([project.worktree_path("state", LOG), project.local("state", LOG)]))
