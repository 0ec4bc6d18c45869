"""The copy of OpenCode's conversation that our plugin writes for one hook, and then deletes."""

from __future__ import annotations

from memhooks.hosts.host import text_at
from memhooks.hosts.opencode import OpenCode
from memhooks.hosts.transcript import Message, Outcome, Use, entry_of, items_at


def parse(line: bytes) -> Message | None:
    entry = entry_of(line, b'"role"')
    if entry.get("role") not in ("user", "assistant"):
        return None
    message = Message(entry["role"], text_at(entry, "text").strip())
    for call in items_at(entry, "calls"):
        if call_id := text_at(call, "id"):
            name = text_at(call, "tool")
            kind = OpenCode.tool_kinds.get(name, "other")
            message.uses.append(Use(call_id, kind, text_at(call, "target"), name))
            failed = bool(call.get("failed"))
            message.results.append(Outcome(call_id, failed, text_at(call, "output")))
    return message
