"""Copilot in VS Code, as its documentation describes it. It ignores matchers."""

from __future__ import annotations

from memhooks.hosts.claude_settings_client import ClaudeSettingsClient
from memhooks.hosts.host import first_text
from memhooks.hosts.other_client import TAKES_CONTEXT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from memhooks.core.event import Event, ToolKind


class VSCode(ClaudeSettingsClient):
    name = "vscode"
    tool_kinds: Mapping[str, ToolKind] = {
        "read_file": "read",
        "create_file": "write",
        "run_in_terminal": "shell",
    }
    own_rules = (".claude/rules/", ".github/instructions/")

    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        known = {
            "hook_event_name": first_text(payload, "hook_event_name", "hookEventName"),
            "session_id": first_text(payload, "session_id", "sessionId"),
            "transcript_path": "",  # Its format is not stable.
        }
        event = super().read({**payload, **known}, root)
        return event if event and event.name in (*TAKES_CONTEXT, "PreCompact") else None


HOST = VSCode
