"""Copilot's transcripts: a line for each event of the session."""

from __future__ import annotations

from memhooks.hosts.copilot import TOOL_KINDS, in_home, main_entry
from memhooks.hosts.host import CONTENT_KEYS, NEW_KEYS, first_text, text_at
from memhooks.hosts.other_client import FEEDBACK
from memhooks.hosts.transcript import Message, Opening, Outcome, Use, entry_of, items_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse(line: bytes) -> Message | None:
    entry = main_entry(line)
    if not entry:
        return None
    data = entry["data"]
    text, time = text_at(data, "content").strip(), text_at(entry, "timestamp")
    if entry.get("type") == "user.message":
        # The text of a skill comes as a message too, with its source.
        is_typed = not text.startswith(FEEDBACK) and data.get("source", "user") == "user"
        return Message("user", text if is_typed else "", time=time)
    if entry.get("type") == "assistant.message":
        message = Message("assistant", text, time=time)
        message.uses = [
            _use(call) for call in items_at(data, "toolRequests") if isinstance(call, dict)
        ]
        return message
    shell = data.get("shellExecution")
    failed = not data.get("success") or (isinstance(shell, dict) and bool(shell.get("exitCode")))
    output = text_at(data, "result", "content") or text_at(data, "error", "message")
    message = Message("user", "", time=time)
    message.results = [Outcome(text_at(data, "toolCallId"), failed, output)]
    return message


def opening(line: bytes, path: str) -> Opening | None:
    data = entry_of(line, b'"session.start"').get("data")
    session_id, cwd = text_at(data, "sessionId"), text_at(data, "context", "cwd")
    return Opening(session_id, cwd, text_at(data, "startTime")) if session_id else None


def place() -> tuple[str, str]:
    return in_home("session-state"), "*/events.jsonl"


def _use(call: dict[str, Any]) -> Use:
    name, given = text_at(call, "name"), call.get("arguments")
    target = first_text(given, "command", "path")
    new_text = first_text(given, *CONTENT_KEYS, *NEW_KEYS)
    return Use(text_at(call, "toolCallId"), TOOL_KINDS.get(name, "other"), target, name, new_text)
