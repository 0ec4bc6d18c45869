"""The exchanges that a transcript has gained since the session's cursor."""

from __future__ import annotations

import os
import re

from memhooks.detection.exchange import Exchange, ToolCall
from memhooks.detection.turns import Turn
from memhooks.hosts.transcript import MARKED_PASTE, OUR_COMMANDS
from memhooks.hosts.transcripts import Transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event
    from memhooks.hosts.transcript import Message

OUTPUT_KEPT = 500
ECHO_KEPT = 200
KEYS_REMEMBERED = 300


def new_turns(event: Event) -> list[Turn]:
    """No text yields a fact twice in a session."""
    if event.is_continued:
        return []
    exchanges = [each for each in new_exchanges(event) if not each.prompt.startswith(OUR_COMMANDS)]
    turns = [Turn(exchange, event.settings) for exchange in exchanges]
    seen = list(event.session.get("facts_seen", []))
    for turn in turns:
        turn.facts = [fact for fact in turn.facts if fact["key"] not in seen]
        seen += [fact["key"] for fact in turn.facts]
    event.session.set("facts_seen", seen[-KEYS_REMEMBERED:])
    return turns


def new_exchanges(event: Event, advance: bool = True) -> list[Exchange]:
    session, path = event.session, event.transcript
    final = event.reply.strip()
    messages: list[Message] = []
    exists = os.path.isfile(path)
    if exists:
        limit = event.settings["triage.max_messages"]
        messages, end = Transcript(event.host.name, path).newest(session.get("cursor", 0), limit)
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


def exchanges_of(messages: list[Message], final: str = "") -> list[Exchange]:
    exchanges = [Exchange("", "", [])]
    calls: dict[str, ToolCall] = {}
    for message in messages:
        if message.role == "user" and message.text:
            exchanges.append(Exchange(re.sub(MARKED_PASTE, "", message.text), "", []))
        elif message.text:
            exchanges[-1].reply += f"{message.text}\n\n"
            exchanges[-1].closing = message.text
        for use in message.uses:
            calls[use.call_id] = call = ToolCall(use.kind, use.target, False, "")
            exchanges[-1].calls.append(call)
        for result in message.results:
            if answered := calls.get(result.call_id):
                answered.failed, answered.output = result.failed, _start_of(result.output)
    if final[-ECHO_KEPT:] not in exchanges[-1].reply:
        exchanges[-1].reply += final
        exchanges[-1].closing = final
    return [each for each in exchanges if each.prompt or each.reply or each.calls]


def _start_of(output: str) -> str:
    """Cut between words: half a secret would get past the masking."""
    return output if len(output) <= OUTPUT_KEPT else output[:OUTPUT_KEPT].rpartition(" ")[0]


def _fingerprint(text: str) -> str:
    from zlib import crc32

    return str(crc32(text[-ECHO_KEPT:].encode(errors="replace")))
