"""Cursor, as its documentation describes it. Its prompts take no context."""

from __future__ import annotations

from memhooks.core import quick_json
from memhooks.hosts.claude_settings_client import ClaudeSettingsClient
from memhooks.hosts.host import first_text, strings_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from memhooks.core.event import Event, Reply, ToolKind

SERVED = ("SessionStart", "PreToolUse", "PostToolUse", "PreCompact", "SessionEnd")


class Cursor(ClaudeSettingsClient):
    name = "cursor"
    own_rules = (".cursor/rules/",)
    tool_kinds: Mapping[str, ToolKind] = {
        "read": "read",
        "write": "write",
        "edit": "edit",
        "shell": "shell",
    }
    event_names: Mapping[str, str] = {name[0].lower() + name[1:]: name for name in SERVED}

    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        folders = [first_text(payload, "cwd"), *strings_in(payload.get("workspace_roots"))]
        known = {
            "session_id": first_text(payload, "conversation_id", "session_id"),
            "cwd": next(filter(None, folders), root),
            "transcript_path": "",  # Its format is not documented.
        }
        event = super().read({**payload, **known}, root)
        return event if event and event.name in SERVED else None

    def write(self, event: Event, payload: dict[str, Any], reply: Reply) -> str:
        if reply.permission and not reply.permission.allow:
            answer = {"permission": "deny", "agent_message": reply.permission.reason}
        elif reply.context and event.name in ("SessionStart", "PostToolUse"):
            answer = {"additional_context": reply.context}
        else:
            return ""
        return quick_json.dumps(answer, ensure_ascii=False)


HOST = Cursor
