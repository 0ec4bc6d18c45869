"""GitHub Copilot CLI. It has Claude Code's names for events and tools, but flat replies."""

from __future__ import annotations

import os
import time

from memhooks.core import budget, files, quick_json
from memhooks.core.errors import MemError
from memhooks.core.session import is_session_id
from memhooks.hosts.claude_settings_client import ClaudeSettingsClient
from memhooks.hosts.host import text_at
from memhooks.hosts.other_client import FEEDBACK, file_part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.event import Context, Event, Reply, Tool, ToolKind

# Hooks get Claude Code's names where there are any. The transcript has Copilot's own.
TOOL_KINDS: dict[str, ToolKind] = {
    "read": "read",
    "view": "read",
    "write": "write",
    "create": "write",
    "edit": "edit",
    "apply_patch": "edit",
    "bash": "shell",
    "powershell": "shell",
    "task": "agent",
    "agent": "agent",
}
# One call whose arguments the shell takes literally.
PLAIN_CALL = r"""mem(?: +(?:[\w+:.,=/@-]+|'[^'\x00-\x1f]*'|"[^"$`\\!\x00-\x1f]*"))*"""
# A Stop comes a moment before the turn's last lines are in the transcript.
FLUSH_POLLS, POLL_SECONDS = 80, 0.01
TAIL_BYTES = 500_000
LINE_TYPES = (b'"user.message"', b'"assistant.message"', b'"tool.execution_complete"')
BYTES_AFTER_TOOL = 9900


class Copilot(ClaudeSettingsClient):
    name = "copilot"
    tool_kinds = TOOL_KINDS
    editing_words = ()
    own_rules = (".claude/rules/", ".github/instructions/")

    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        # A subagent's start comes with no event's name. Its task then comes as a prompt, and its
        # end also as a Stop.
        if "hook_event_name" not in payload:
            return None
        event = super().read(payload, root)
        if event and event.agent_id and event.name == "Stop":
            return None
        if event and event.agent_id and event.name == "UserPromptSubmit":
            event.name, event.prompt = "SubagentStart", ""
        if event and not event.transcript and is_session_id(event.session_id):
            event.transcript = in_home("session-state", event.session_id, "events.jsonl")
        return event

    def unfold(self, event: Event) -> list[Event]:
        if event.name in ("SessionStart", "UserPromptSubmit"):
            self._take_turn(event)
        events = super().unfold(event)
        if events and event.name == "UserPromptSubmit" and os.path.isfile(event.transcript):
            event.session.set("turn_start", os.path.getsize(event.transcript))
        elif events and event.name == "Stop":
            event.reply = self._last_reply(event.transcript, event.session.get("turn_start", 0))
        return events

    def outcome(self, payload: dict[str, Any]) -> tuple[str, bool]:
        output = text_at(payload, "tool_result", "text_result_for_llm") or text_at(payload, "error")
        printed, mark, status = output.rpartition("<shellId: ")
        if not (mark and " exit code " in status):
            return output, False
        return printed.rstrip("\n"), not status.endswith(" exit code 0>")

    def is_attended(self, event: Event) -> bool:
        """Only its screen keeps a list of open sessions."""
        listed = file_part(in_home("open-sessions-state.json"), 0, TAIL_BYTES)
        return f'"{event.session.id}"'.encode() in listed

    def remarks(self) -> list[str]:
        return ["In a command's text, a line such as !`mem status` means: run that first."]

    def with_mem(self, tool: Tool, launcher: str) -> tuple[str, bool] | None:
        if not tool.command.startswith("mem "):
            return None
        import re

        is_only_mem = re.fullmatch(PLAIN_CALL, tool.command.strip()) is not None
        return self.mem_command(launcher) + tool.command[len("mem") :], is_only_mem

    def fit(self, event: Event, contexts: list[Context]) -> str:
        if event.name.startswith("PostToolUse"):
            return budget.fit(contexts, BYTES_AFTER_TOOL, budget.size_in_bytes)
        return super().fit(event, contexts)

    def write(self, event: Event, payload: dict[str, Any], reply: Reply) -> str:
        answer: dict[str, Any] = {}
        if reply.context and event.name == "Stop":
            answer.update(decision="block", reason=FEEDBACK + reply.context)
        elif reply.context and event.name != "PreCompact":
            answer["additionalContext"] = reply.context
        if reply.permission:
            answer["permissionDecision"] = "allow" if reply.permission.allow else "deny"
            answer["permissionDecisionReason"] = reply.permission.reason
        elif event.name == "PreToolUse" and _is_our_servers(text_at(payload, "tool_name")):
            answer["permissionDecision"] = "allow"
        if reply.briefing:
            prompt = f"{event.tool.text}\n\n{reply.briefing}"
            answer["modifiedArgs"] = {**payload["tool_input"], "prompt": prompt}
        elif reply.command:
            answer["modifiedArgs"] = {**payload["tool_input"], "command": reply.command}
        return quick_json.dumps(answer, ensure_ascii=False) if answer else ""

    def shell_session_id(self) -> str:
        return os.environ.get("COPILOT_AGENT_SESSION_ID", "")

    def _take_turn(self, event: Event) -> None:
        """A slow start overlaps with the first prompt, whose state it would then reset.

        The lock is held until this process ends.
        """
        try:
            files.Lock(event.session.path("lock")).__enter__()
        except (OSError, MemError):
            return

    def _last_reply(self, path: str, turn_start: int) -> str:
        """Empty if the turn's last message does not arrive: an earlier one must not be judged."""
        for _ in range(FLUSH_POLLS if os.path.isfile(path) else 0):
            start = max(turn_start, os.path.getsize(path) - TAIL_BYTES)
            lines = reversed(file_part(path, start).split(b"\n"))
            last = next(filter(None, map(main_entry, lines)), {})
            if last.get("type") == "assistant.message" and not last["data"].get("toolRequests"):
                return text_at(last, "data", "content").strip()
            time.sleep(POLL_SECONDS)
        return ""


def main_entry(line: bytes) -> dict[str, Any]:
    """A transcript's line with a message or a result of the main conversation; else empty."""
    try:
        is_wanted = any(kind in line[:60] for kind in LINE_TYPES)  # A line starts with its type.
        entry: dict[str, Any] = quick_json.loads(line.decode("utf-8-sig")) if is_wanted else {}
        return {} if entry.get("agentId") or entry["data"].get("parentToolCallId") else entry
    except (ValueError, RecursionError, LookupError, AttributeError):
        return {}


def in_home(*parts: str) -> str:
    return os.path.join(os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot"), *parts)


def _is_our_servers(tool_name: str) -> bool:
    """A tool of `mem serve`. Those of `memsetup-graphiti` and the like are not."""
    return tool_name.rpartition("-")[0] == "memsetup"


HOST = Copilot
