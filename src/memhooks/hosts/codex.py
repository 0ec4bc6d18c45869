"""Codex CLI. Its events and replies are nearly Claude Code's, but an unknown key voids a reply."""

from __future__ import annotations

import os

from memhooks.core import budget
from memhooks.hosts.host import text_at
from memhooks.hosts.other_client import OtherClient, file_part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from memhooks.core.event import Context, Event, Tool, ToolKind

# How the first line of a transcript names the terminal's screen, and the editors' and the app's.
SCREENS = (b'"source":"cli"', b'"source":"vscode"')
# Past 10,000 bytes it drops the middle of what a hook adds.
BYTE_LIMIT = 9900
TAIL_BYTES = 500_000


class Codex(OtherClient):
    name = "codex"
    tool_kinds: Mapping[str, ToolKind] = {"bash": "shell", "apply_patch": "edit"}

    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        event = super().read(payload, root)
        # A subagent's task comes as a prompt too, after the start that gave it the rules.
        return None if event and event.agent_id and event.name == "UserPromptSubmit" else event

    def tool(self, name: str, given: Any, event: Event) -> Tool:
        tool = super().tool(name, given, event)
        # Codex applies a patch itself when the model hands it to the shell.
        if tool.command.lstrip().startswith("apply_patch"):
            from memhooks.hosts.patches import read_patch

            read_patch(tool, tool.command, event.cwd)
        return tool

    def outcome(self, payload: dict[str, Any]) -> tuple[str, bool]:
        return text_at(payload, "tool_response"), False

    def has_succeeded(self, event: Event) -> bool:
        """A hook is not told the exit status, but the transcript has it by then."""
        from memhooks.hosts.codex_transcript import parse

        lines = file_part(event.transcript, -TAIL_BYTES).split(b"\n")
        for message in filter(None, map(parse, reversed(lines))):
            if message.results and [use.target for use in message.uses] == [event.tool.command]:
                return not message.results[0].failed
        return True

    def fit(self, event: Event, contexts: list[Context]) -> str:
        return budget.fit(contexts, BYTE_LIMIT, budget.size_in_bytes)

    def is_attended(self, event: Event) -> bool:
        opening = file_part(event.transcript, 0, 4000)
        return any(screen in opening for screen in SCREENS)

    def shell_session_id(self) -> str:
        return os.environ.get("CODEX_THREAD_ID", "")


HOST = Codex
