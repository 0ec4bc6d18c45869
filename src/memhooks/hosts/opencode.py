"""OpenCode. It has no hooks, so our plugin makes this input and takes the reply."""

from __future__ import annotations

import os

from memhooks.core import quick_json
from memhooks.hosts.host import text_at
from memhooks.hosts.other_client import FEEDBACK, OtherClient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from memhooks.core.event import Event, Reply, ToolKind


class OpenCode(OtherClient):
    name = "opencode"
    tool_kinds: Mapping[str, ToolKind] = {
        "read": "read",
        "write": "write",
        "edit": "edit",
        "apply_patch": "edit",
        "bash": "shell",
        "task": "agent",
    }
    _has_screen = False

    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        self._has_screen = payload.get("has_screen") is True
        return super().read(payload, root)

    def outcome(self, payload: dict[str, Any]) -> tuple[str, bool]:
        return text_at(payload, "output"), bool(payload.get("exit"))

    def is_attended(self, event: Event) -> bool:
        return self._has_screen

    def write(self, event: Event, payload: dict[str, Any], reply: Reply) -> str:
        refusal = reply.permission.reason if reply.permission and not reply.permission.allow else ""
        answer = {
            "context": reply.context and (FEEDBACK if event.name == "Stop" else "") + reply.context,
            "refusal": refusal,
            "briefing": reply.briefing,
            "notice": reply.notice,
        }
        return quick_json.dumps({key: text for key, text in answer.items() if text}, False)

    def shell_session_id(self) -> str:
        return os.environ.get("MEMSETUP_SESSION_ID", "")


HOST = OpenCode
