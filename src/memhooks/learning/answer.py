"""The model's answer as plain values. It is untrusted: nothing here is verified yet."""

from __future__ import annotations

import json

from memhooks.core import schema
from memhooks.core.errors import MemError
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TEXT, FLAG = {"type": "string"}, {"type": "boolean"}
TEXTS = {"type": "array", "items": TEXT}
LESSON = {
    "type": "object",
    "properties": {
        "op": {"enum": ["add", "again", "merge", "replace", "retire"]},
        "text": TEXT,
        "check": {"type": "object"},
        **dict.fromkeys(("ids", "quotes", "tags", "commands", "files", "tools"), TEXTS),
        **dict.fromkeys(("implied", "habit", "always"), FLAG),
    },
}
SESSION = {
    "type": "object",
    "required": ["id"],
    "properties": {"id": TEXT, "title": TEXT, "outcome": TEXT, "next": TEXTS},
}
ANSWER = {
    "type": "object",
    "properties": {
        "lessons": {"type": "array", "items": LESSON, "maxItems": 200},
        "sessions": {"type": "array", "items": SESSION},
    },
}


def parsed(printed: str) -> dict[str, Any]:
    """Models like to put a fence or a sentence around their JSON, and null for what is absent."""
    start = max(printed.find("{"), 0)
    try:
        answer = json.JSONDecoder(object_hook=_without_nulls).raw_decode(printed, start)[0]
    except (ValueError, RecursionError):
        raise MemError(f"the model's answer is not JSON: {one_line(printed, 150)!r}") from None
    faults = schema.faults(answer, ANSWER)
    if not faults and answer and not {"lessons", "sessions"} & set(answer):
        faults = [f"it has no lessons, but {one_line(printed, 150)}"]
    if faults:
        raise MemError(f"the model's answer is not valid: {faults[0]}")
    return {"lessons": [], "sessions": [], **answer}


def _without_nulls(members: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in members.items() if value is not None}
