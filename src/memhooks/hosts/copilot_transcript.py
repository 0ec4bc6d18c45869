"""Copilot's transcripts: a line for each event of the session."""

from __future__ import annotations

from memhooks.hosts.copilot import TOOL_KINDS
from memhooks.hosts.host import text_at
from memhooks.hosts.other_client import FEEDBACK, first_text
from memhooks.hosts.transcript import Message, Outcome, Use, entry_of, items_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KINDS = (b'"user.message"', b'"assistant.message"', b'"tool.execution_complete"')


def parse(line: bytes) -> Message | None:
    # A line starts with its type.
    entry = entry_of(line, b'"data"') if any(kind in line[:60] for kind in KINDS) else {}
    data = entry.get("data")
    if not isinstance(data, dict) or entry.get("agentId") or data.get("parentToolCallId"):
        return None
    text = text_at(data, "content").strip()
    if entry.get("type") == "user.message":
        # The text of a skill comes as a message too, with its source.
        is_typed = not text.startswith(FEEDBACK) and data.get("source", "user") == "user"
        return Message("user", text if is_typed else "")
    if entry.get("type") == "assistant.message":
        message = Message("assistant", text)
        message.uses = [
            _use(call) for call in items_at(data, "toolRequests") if isinstance(call, dict)
        ]
        return message
    shell = data.get("shellExecution")
    failed = not data.get("success") or (isinstance(shell, dict) and bool(shell.get("exitCode")))
    output = text_at(data, "result", "content") or text_at(data, "error", "message")
    message = Message("user", "")
    message.results = [Outcome(text_at(data, "toolCallId"), failed, output)]
    return message


def _use(call: dict[str, Any]) -> Use:
    kind = TOOL_KINDS.get(text_at(call, "name"), "other")
    target = first_text(call.get("arguments"), "command", "path")
    return Use(text_at(call, "toolCallId"), kind, target)
