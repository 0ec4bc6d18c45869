"""The copy of OpenCode's conversation that our plugin writes for one hook, and then deletes."""

from __future__ import annotations

from memhooks.core import files, quick_json
from memhooks.hosts.host import text_at
from memhooks.hosts.opencode import OpenCode
from memhooks.hosts.transcript import Message, Opening, Outcome, Use, entry_of, items_at
from memhooks.text.wording import timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event


def parse(line: bytes) -> Message | None:
    entry = entry_of(line, b'"role"')
    if entry.get("role") not in ("user", "assistant"):
        return None
    message = Message(entry["role"], text_at(entry, "text").strip(), time=text_at(entry, "time"))
    for call in items_at(entry, "calls"):
        if call_id := text_at(call, "id"):
            name = text_at(call, "tool")
            kind = OpenCode.tool_kinds.get(name, "other")
            message.uses.append(Use(call_id, kind, text_at(call, "target"), name))
            outcome = Outcome(call_id, bool(call.get("failed")), text_at(call, "output"))
            outcome.said = text_at(call, "said")
            message.results.append(outcome)
    return message


def opening(line: bytes, path: str) -> Opening | None:
    """Only a lasting copy has one."""
    head = entry_of(line, b'"opencode"').get("opencode")
    session_id, cwd, time, model = (text_at(head, key) for key in ("id", "cwd", "time", "model"))
    return Opening(session_id, cwd, time, provider=model) if session_id else None


def extend_copy(copy: str, event: Event, model: str) -> None:
    """Add to a lasting, masked copy the messages it lacks. Of outputs, only errors stay."""
    from memhooks.text.secrets import mask_all

    head = {"id": event.session.id, "cwd": event.cwd, "model": model, "time": timestamp()}
    kept = list(files.json_lines(copy)) or [{"opencode": head}]
    last = text_at(kept[-1], "time")
    for entry in (
        each for each in files.json_lines(event.transcript) if text_at(each, "time") > last
    ):
        for call in entry["calls"]:
            call["output"] = call["output"] if call["failed"] else ""
        kept.append(mask_all(entry))
    files.write_text(copy, "".join(f"{quick_json.dumps(each)}\n" for each in kept), durable=False)
