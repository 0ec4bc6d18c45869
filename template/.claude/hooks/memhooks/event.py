"""What a feature's handler gets, and the values that it may yield."""

from __future__ import annotations

import os

from memhooks.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Union

    from memhooks.project import Project

    Output = Union["Context", "Notice", "Permission", "Briefing"]
    Outputs = Iterator[Output]


class Event:
    def __init__(self, project: Project, name: str, payload: dict[str, Any]) -> None:
        self.project = project
        self.settings = project.settings
        self.name = name
        self.payload = payload
        self.session = Session(project, self.text("session_id"))
        # What one feature worked out in this process and the next one needs too.
        self.shared: dict[str, Any] = {}
        self._repeated = False

    def text(self, *keys: str) -> str:
        """A string in the payload, or "" where the client sent none."""
        value: Any = self.payload
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""

    @property
    def attended(self) -> bool:
        return (
            os.environ.get("MEMSETUP_ATTENDED") == "1"
            or os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"
        )

    def note_stop(self) -> None:
        """Find out whether anything has happened since the last Stop."""
        transcript = self.text("transcript_path")
        if os.path.isfile(transcript):
            message = self.text("last_assistant_message")
            seen = [os.path.getsize(transcript), len(message)]
            self._repeated = seen == self.session.get("last_stop", [])
            self.session.set("last_stop", seen)

    @property
    def may_continue(self) -> bool:
        """Whether this Stop may continue the turn: once, and never where a script reads it."""
        return self.attended and not self._repeated and not self.payload.get("stop_hook_active")


class Context:
    """Text for the model; on Stop it continues the turn.

    `stored` is untrusted text, which follows `text` inside a fence. `name` and `source` say what
    was cut, and where to find it, when the reply is over budget. `on_sent` runs if nothing was.
    """

    def __init__(
        self,
        name: str,
        text: str,
        stored: str = "",
        source: str = "",
        on_sent: Callable[[], object] | None = None,
    ) -> None:
        self.name = name
        self.text = text
        self.stored = stored
        self.source = source
        self.on_sent = on_sent


class Notice:
    """A line for the user. With `once`, it is shown once a session."""

    def __init__(self, text: str, once: bool = False) -> None:
        self.text = text
        self.once = once


class Permission:
    def __init__(self, allow: bool, reason: str) -> None:
        self.allow = allow
        self.reason = reason


class Briefing:
    """Text for a subagent that is about to start."""

    def __init__(self, text: str) -> None:
        self.text = text
