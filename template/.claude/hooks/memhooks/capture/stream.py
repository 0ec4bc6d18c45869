"""The exchanges that a transcript has gained since the session's cursor."""

from __future__ import annotations

import os

from memhooks.capture.exchange import Exchange, ToolCall
from memhooks.toolkit import transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

    from memhooks.event import Event

CHUNK = 65536
# However much is new, one stop reads no more than this.
READ_LIMIT = 32_000_000
PROMPTS_WHEN_LATE = 5
OUTPUT_KEPT = 500
ECHO_KEPT = 200


def new_exchanges(event: Event, advance: bool = True) -> list[Exchange]:
    session, path = event.session, event.text("transcript_path")
    final = event.text("last_assistant_message").strip()
    messages: list[transcript.Message] = []
    exists = os.path.isfile(path)
    if exists:
        limit = event.settings["triage.max_messages"]
        messages, end = read_tail(path, session.get("cursor", 0), limit)
    first_prompt = next((n for n, m in enumerate(messages) if m.role == "user" and m.text), None)
    if session.get("continued", False) and exists:
        # Until the user speaks again, the model is doing what our own Stop hook asked for.
        messages, final = ([], "") if first_prompt is None else (messages[first_prompt:], final)
    # Stop can come before the last reply is in the file. That reply was scored then.
    echo = session.get("last_reply", "")
    for message in messages[:first_prompt]:
        if _fingerprint(message.text) == echo:
            message.text = ""
    if advance:
        session.set("last_reply", _fingerprint(final))
        if exists:
            session.set("cursor", end)
        if first_prompt is not None:
            session.set("continued", False)
    return exchanges_of(messages, final)


def read_tail(path: str, cursor: int, limit: int) -> tuple[list[transcript.Message], int]:
    """The newest messages after the cursor, `limit` of them with text, and the next cursor."""
    messages: list[transcript.Message] = []
    with open(path, "rb") as file:
        end = file.seek(0, os.SEEK_END)
        # So far behind, we came late to a long session: its past is not news.
        most_prompts = PROMPTS_WHEN_LATE if end - cursor > READ_LIMIT else limit
        prompts = 0
        start = max(cursor if cursor <= end else 0, end - READ_LIMIT)
        for position, line in enumerate(_lines_backwards(file, start, end)):
            message = transcript.parse(line)
            if not message:
                end -= len(line) if position == 0 else 0  # Half written: read at the next stop.
                continue
            is_prompt = message.role == "user" and bool(message.text)
            # However long the newest turn, what the user said in it counts.
            if limit > 0 or is_prompt:
                messages.append(message)
            limit -= bool(message.text)
            prompts += is_prompt
            if prompts >= most_prompts or (prompts and limit <= 0):
                break
    return messages[::-1], end


def exchanges_of(messages: list[transcript.Message], final: str = "") -> list[Exchange]:
    exchanges = [Exchange("", "", [])]
    calls: dict[str, ToolCall] = {}
    for message in messages:
        if message.role == "user" and message.text:
            exchanges.append(Exchange(message.text, "", []))
        elif message.text:
            exchanges[-1].reply += f"{message.text}\n\n"
        for use in message.uses:
            given = use["input"] if isinstance(use.get("input"), dict) else {}
            target = str(given.get("command") or given.get("file_path") or "")
            calls[str(use.get("id"))] = call = ToolCall(str(use.get("name")), target, False, "")
            exchanges[-1].calls.append(call)
        for result in message.results:
            if answered := calls.get(str(result.get("tool_use_id"))):
                answered.failed = bool(result.get("is_error"))
                answered.output = _start_of(transcript.text_of(result.get("content")))
    if final[-ECHO_KEPT:] not in exchanges[-1].reply:
        exchanges[-1].reply += final
    return [each for each in exchanges if each.prompt or each.reply or each.calls]


def _start_of(output: str) -> str:
    """Cut between words: half a secret would get past the masking."""
    return output if len(output) <= OUTPUT_KEPT else output[:OUTPUT_KEPT].rpartition(" ")[0]


def _fingerprint(text: str) -> str:
    from zlib import crc32

    return str(crc32(text[-ECHO_KEPT:].encode(errors="replace")))


def _lines_backwards(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    """First what follows the last newline, then each line. An over-long one comes out empty."""
    pieces: list[bytes] = []
    while end > start:
        size = min(CHUNK, end - start)
        end = file.seek(end - size)
        first, *later = file.read(size).split(b"\n")
        for part in reversed(later):
            yield _joined([*pieces, part])
            pieces = []
        if len(pieces) * CHUNK <= transcript.LINE_LIMIT + 2 * CHUNK:
            pieces.append(first)
    yield _joined(pieces)


def _joined(pieces: list[bytes]) -> bytes:
    return b"".join(reversed(pieces)) if sum(map(len, pieces)) <= transcript.LINE_LIMIT else b""
