"""Gemini CLI."""

from __future__ import annotations

import os
import time

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.hosts.host import text_at
from memhooks.hosts.other_client import FEEDBACK, OtherClient, file_part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from memhooks.core.event import Event, Reply, ToolKind

TOOL_KINDS: dict[str, ToolKind] = {
    "read_file": "read",
    "write_file": "write",
    "replace": "edit",
    "run_shell_command": "shell",
}
# A compaction's summary, where a message's text starts or ends.
SUMMARY_MARKS = (b'"text":"<state_snapshot>', b'</state_snapshot>"}')
# A tool's hook reads this much of the transcript again before it notes how far it has read.
REREAD_BYTES = 200_000
JUST_TYPED_SECONDS = 30


class Gemini(OtherClient):
    name = "gemini"
    tool_kinds = TOOL_KINDS
    event_names: Mapping[str, str] = {
        "BeforeAgent": "UserPromptSubmit",
        "BeforeTool": "PreToolUse",
        "AfterTool": "PostToolUse",
        "AfterAgent": "Stop",
    }

    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        event = super().read(payload, root)
        if event and event.name == "Stop":
            event.reply = text_at(payload, "prompt_response")
        elif event and event.start == "resume":
            # It names a new, empty file here, and then goes on with the old one.
            folder, name = os.path.split(event.transcript)
            same_session = files.listing(folder, "-" + name.rpartition("-")[2])
            event.transcript = max(same_session, key=os.path.getsize, default="")
        return event

    def outcome(self, payload: dict[str, Any]) -> tuple[str, bool]:
        for_model = text_at(payload, "tool_response", "llmContent")
        is_shell = payload["tool_name"] == "run_shell_command"
        printed = printed_by_shell(for_model) if is_shell else ("", False)
        error = text_at(payload, "tool_response", "error", "message")
        return (error, True) if error else printed

    def has_compacted(self, event: Event) -> bool:
        """Its PreCompress event comes before every request, so only the transcript tells."""
        seen = event.session.get("transcript_seen", 0)
        new = file_part(event.transcript, seen)
        has_summary = any(mark in new for mark in SUMMARY_MARKS)
        if has_summary or len(new) > REREAD_BYTES or event.name == "UserPromptSubmit":
            event.session.set("transcript_seen", seen + len(new))
        return has_summary

    def unfold(self, event: Event) -> list[Event]:
        if event.name == "SessionStart" and os.path.isfile(event.transcript):
            event.session.set("transcript_seen", os.path.getsize(event.transcript))
        return super().unfold(event)

    def is_attended(self, event: Event) -> bool:
        """Only its screen keeps a log of prompts, beside the folder of transcripts."""
        log = os.path.join(os.path.dirname(os.path.dirname(event.transcript)), "logs.json")
        if not os.path.isfile(log) or time.time() - os.path.getmtime(log) > JUST_TYPED_SECONDS:
            return False
        size = 6 * len(event.prompt) + 1000
        return event.session.id.encode() in file_part(log, -size, size)

    def mem_command(self, launcher: str) -> str:
        """Short, so that one "always allow" covers it. Gemini runs hooks only from the root."""
        return "sh .claude/hooks/mem --agent"

    def remarks(self) -> list[str]:
        return ["In what hooks add, read &lt; and &gt; as < and >."]

    def write(self, event: Event, payload: dict[str, Any], reply: Reply) -> str:
        answer: dict[str, Any] = {"systemMessage": reply.notice} if reply.notice else {}
        if reply.permission and not reply.permission.allow:
            answer.update(decision="deny", reason=reply.permission.reason)
        elif reply.context and event.name == "Stop":
            answer.update(decision="block", reason=FEEDBACK + reply.context)
        elif context := _due_context(event, payload, reply.context):
            # It escapes our fence. What the fence had escaped must not come to look the same.
            text = context.replace("&lt;", "&amp;lt;")
            name = payload["hook_event_name"]
            answer["hookSpecificOutput"] = {"hookEventName": name, "additionalContext": text}
        return quick_json.dumps(answer, ensure_ascii=False) if answer else ""


def printed_by_shell(result: str) -> tuple[str, bool]:
    """A command's output, and whether it failed, from the text that the model gets."""
    output = result.partition("Output: ")[2].rpartition("\nProcess Group PGID: ")[0] or result
    before, _, status = output.rpartition("\nExit Code: ")
    return (before, status != "0") if status.isdigit() else (output, False)


def _due_context(event: Event, payload: dict[str, Any], context: str) -> str:
    """A start's text waits for the prompt.

    Headless, Gemini would put it in front of the user's words, and a /command would not expand.
    """
    if event.name == "SessionStart":
        try:
            files.write_text(event.session.path("start"), context, durable=False)
        except (OSError, MemError):
            return context  # On a read-only disk, early is better than never.
        return ""
    if event.name == "UserPromptSubmit" and os.path.isfile(held := event.session.path("start")):
        context = f"{files.read_text(held)}\n\n{context}".strip()
        files.remove(held)
    return context if payload["hook_event_name"] in ("BeforeAgent", "AfterTool") else ""


HOST = Gemini
