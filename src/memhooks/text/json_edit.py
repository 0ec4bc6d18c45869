"""Changing a JSON object in a file while the rest keeps its text: spacing, order and escapes."""

from __future__ import annotations

import json
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

DECODER = json.JSONDecoder()
# What stands before a member's value: the comma, the space, the key and the colon.
OPENING = r'(\s*,)?(\s*)("(?:[^"\\]|\\.)*")\s*:\s*'


def edited(text: str, value: dict[str, Any]) -> str:
    """`text` holds a JSON object. The result holds `value`, with new members last."""
    start, end = text.index("{"), text.rindex("}") + 1
    first = re.match(OPENING, text[start + 1 :])
    indent = first[2].rpartition("\n")[2] if first else ""
    return text[:start] + _edited_object(text[start:end], value, indent) + text[end:]


def is_same(first: Any, second: Any) -> bool:
    """Equal as JSON, where true is not 1."""
    return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


def _edited_object(text: str, new: dict[str, Any], indent: str) -> str:
    old = json.loads(text)
    members, space = [], ""
    for opening, space, key, written in _members(text):
        if key not in new:
            continue
        if is_same(old[key], new[key]):
            members.append(opening + written)
        elif written.startswith("{") and old[key] and new[key] and isinstance(new[key], dict):
            members.append(opening + _edited_object(written, new[key], indent))
        else:
            members.append(opening + _dumped(new[key], space, indent))
    for key in (key for key in new if key not in old):
        members.append(f"{space}{_dumped(key, '', '')}: {_dumped(new[key], space, indent)}")
    return "{" + ",".join(members) + text[len(text[:-1].rstrip()) :]


def _members(text: str) -> Iterator[tuple[str, str, str, str]]:
    """For each member: its text up to the value, the space before it, its key, its value's text."""
    position, pattern = 1, re.compile(OPENING)
    while found := pattern.match(text, position):
        position = DECODER.raw_decode(text, found.end())[1]
        opening = text[found.start(2) : found.end()]
        yield opening, found[2], json.loads(found[3]), text[found.end() : position]


def _dumped(value: Any, space: str, indent: str) -> str:
    line_start = re.search(r"\r?\n[ \t]*\Z", space)
    if not line_start:
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value, ensure_ascii=False, indent=indent).replace("\n", line_start[0])
