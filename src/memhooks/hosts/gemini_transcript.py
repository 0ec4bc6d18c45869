"""Gemini's transcripts. A message is written again each time that it grows."""

from __future__ import annotations

import os

from memhooks.hosts.gemini import TOOL_KINDS, printed_by_shell
from memhooks.hosts.host import CONTENT_KEYS, NEW_KEYS, PATH_KEYS, first_text, text_at
from memhooks.hosts.other_client import FEEDBACK, file_part
from memhooks.hosts.transcript import Message, Opening, Outcome, Use, entry_of, items_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INJECTED = (FEEDBACK, "<session_context>", "<hook_context>", "<state_snapshot>", "System: ")


def parse(line: bytes) -> Message | None:
    entry = entry_of(line, b'"type"')
    time = text_at(entry, "timestamp")
    if entry.get("type") == "user":
        # Where a command or a file's name was expanded, this is what the user typed.
        texts = _texts(entry, "displayContent") or _texts(entry, "content")
        typed = (text.partition("<hook_context>")[0] for text in texts)
        own = "\n".join(text for text in typed if not text.startswith(INJECTED))
        message = Message("user", own.strip(), time=time)
        message.summary = "".join(text for text in texts if text.startswith("<state_snapshot>"))
        return message
    if entry.get("type") != "gemini":
        return None
    message = Message("assistant", "\n".join(_texts(entry, "content")).strip(), time=time)
    message.key = text_at(entry, "id")
    for call in items_at(entry, "toolCalls"):
        if text_at(call, "status") in ("success", "error"):
            _add_call(message, call)
    return message


def opening(line: bytes, path: str) -> Opening | None:
    header = entry_of(line, b'"projectHash"')
    if not text_at(header, "sessionId") or "projectHash" not in header:
        return None
    root = file_part(os.path.join(os.path.dirname(os.path.dirname(path)), ".project_root"))
    cwd, time = os.fsdecode(root).strip(), text_at(header, "startTime")
    return Opening(header["sessionId"], cwd, time, header.get("kind", "main") != "main")


def place() -> tuple[str, str]:
    home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    return home, ".gemini/tmp/*/chats/session-*.jsonl"


def _texts(entry: dict[str, Any], key: str) -> list[str]:
    parts = (p for p in items_at(entry, key) if isinstance(p, dict) and not p.get("thought"))
    return list(filter(None, [text_at(entry, key), *(text_at(part, "text") for part in parts)]))


def _add_call(message: Message, call: dict[str, Any]) -> None:
    call_id, name, given = text_at(call, "id"), text_at(call, "name"), call.get("args")
    kind, target = TOOL_KINDS.get(name, "other"), first_text(given, "command", *PATH_KEYS)
    message.uses.append(
        Use(call_id, kind, target, name, first_text(given, *CONTENT_KEYS, *NEW_KEYS))
    )
    output = "".join(
        text_at(part, "functionResponse", "response", key)
        for part in items_at(call, "result")
        for key in ("output", "error")
    )
    output, failed = printed_by_shell(output) if kind == "shell" else (output, False)
    message.results.append(Outcome(call_id, failed or call["status"] == "error", output))
