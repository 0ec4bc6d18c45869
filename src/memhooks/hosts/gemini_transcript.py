"""Gemini's transcripts. A message is written again each time that it grows."""

from __future__ import annotations

from memhooks.hosts.gemini import TOOL_KINDS, printed_by_shell
from memhooks.hosts.host import text_at
from memhooks.hosts.other_client import FEEDBACK, PATH_KEYS, first_text
from memhooks.hosts.transcript import Message, Outcome, Use, entry_of, items_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

INJECTED = (FEEDBACK, "<session_context>", "<hook_context>", "<state_snapshot>", "System: ")


def parse(line: bytes) -> Message | None:
    entry = entry_of(line, b'"type"')
    if entry.get("type") == "user":
        # Where a command or a file's name was expanded, this is what the user typed.
        texts = _texts(entry, "displayContent") or _texts(entry, "content")
        typed = (text.partition("<hook_context>")[0] for text in texts)
        return Message("user", "\n".join(t for t in typed if not t.startswith(INJECTED)).strip())
    if entry.get("type") != "gemini":
        return None
    message = Message("assistant", "\n".join(_texts(entry, "content")).strip())
    for call in items_at(entry, "toolCalls"):
        if text_at(call, "status") in ("success", "error"):
            _add_call(message, call)
    return message


def without_repeats(messages: Iterable[Message]) -> Iterator[Message]:
    calls: set[str] = set()
    last_reply = ""
    for message in messages:
        if message.role == "assistant" and message.text:
            message.text, last_reply = (
                "" if message.text == last_reply else message.text,
                message.text,
            )
        elif message.text:
            last_reply = ""
        message.uses = [use for use in message.uses if use.call_id not in calls]
        calls.update(use.call_id for use in message.uses)
        yield message


def _texts(entry: dict[str, Any], key: str) -> list[str]:
    parts = (text_at(part, "text") for part in items_at(entry, key) if not _is_thought(part))
    return list(filter(None, [text_at(entry, key), *parts]))


def _is_thought(part: Any) -> bool:
    return isinstance(part, dict) and bool(part.get("thought"))


def _add_call(message: Message, call: dict[str, Any]) -> None:
    call_id, kind = text_at(call, "id"), TOOL_KINDS.get(text_at(call, "name"), "other")
    message.uses.append(Use(call_id, kind, first_text(call.get("args"), "command", *PATH_KEYS)))
    output = "".join(
        text_at(part, "functionResponse", "response", key)
        for part in items_at(call, "result")
        for key in ("output", "error")
    )
    output, failed = printed_by_shell(output) if kind == "shell" else (output, False)
    message.results.append(Outcome(call_id, failed or call["status"] == "error", output))
