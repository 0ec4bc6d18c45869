"""A client that reads Claude Code's settings by itself, whether or not the team has chosen it."""

from __future__ import annotations

import os

from memhooks.core.errors import MemError
from memhooks.hosts.other_client import OtherClient, file_part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.event import Event, ToolKind

# How far back the copy of a call is looked for.
RECENT_BYTES = 8000


class ClaudeSettingsClient(OtherClient):
    """It runs each entry that matches, in both files, so one event comes several times."""

    # The editors keep adding tools that change files, so those are known by a word of their names.
    editing_words: tuple[str, ...] = ("edit", "replace", "patch", "create_file", "delete")
    _call = b""

    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        event = super().read(payload, root)
        # The input holds a time or a call's id, so only copies are equal. A copy of a subagent's
        # call may have the briefing that we have just added.
        if event and event.tool.kind == "agent":
            payload = {**payload, "tool_input": event.tool.title}
        # Unlike the hash of a text, that of a number is the same in every process.
        self._call = b"\n%d " % hash(int.from_bytes(ascii(payload).encode(), "big"))
        return event

    def kind_of(self, tool_name: str) -> ToolKind:
        edits = not tool_name.startswith("mcp") and any(w in tool_name for w in self.editing_words)
        return self.tool_kinds.get(tool_name, "edit" if edits else "other")

    def unfold(self, event: Event) -> list[Event]:
        if self._is_copy(event):
            return []
        if event.name in ("PreCompact", "SessionStart"):
            event.session.set("compacted", event.name == "PreCompact")
        return super().unfold(event)

    def has_compacted(self, event: Event) -> bool:
        was_due: bool = event.session.get("compacted", False)
        event.session.set("compacted", False)
        return was_due

    def _is_copy(self, event: Event) -> bool:
        """Each process appends a line and the first line wins, which needs no lock."""
        line = self._call + os.urandom(4).hex().encode()
        try:
            path = event.session.path("calls")
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "ab", buffering=0) as file:
                file.write(line)
        except (OSError, MemError):
            return False
        earlier = file_part(path, -RECENT_BYTES, RECENT_BYTES).partition(line)[0]
        return self._call in earlier
