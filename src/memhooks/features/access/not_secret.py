"""`mem not-secret`, with which a person overrules the masking."""

from __future__ import annotations

from memhooks.cli import Call, Commands
from memhooks.core.errors import MemError
from memhooks.text import false_alarms, secrets


def register(commands: Commands) -> None:
    summary = "Stop masking a value that is no secret. Give the value, or the line that holds it."
    parser = commands.add("not-secret", not_secret, summary, "value")
    parser.add_argument("--undo", action="store_true", help="mask the value again")


def not_secret(call: Call) -> None:
    text = call.value.strip()
    if not text or secrets.MASK in text:
        raise MemError(f"give the value as it was before it became {secrets.MASK}")
    values = [text[each.start : each.end] for each in secrets.suspects(text)] or [text]
    false_alarms.mark(values, is_false_alarm=not call.undo)
    outcome = "is masked again" if call.undo else "is no longer masked"
    call.show(
        {"values": values, "masked": call.undo, "file": false_alarms.FILE},
        "".join(f"{value} {outcome}.\n" for value in values)
        + f"Commit {false_alarms.FILE}, so that this holds for the whole team.",
    )
