"""Changing a JSON file's text only where its value changes.

Members are deleted, or added at the end of their list or object. Deleting what was added gives
back the original text, whatever its layout.
"""

from __future__ import annotations

import json
import re
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    Keys = tuple[str | int, ...]

BOM = "\ufeff"
SPACE = re.compile(r"[ \t\r\n]*")
STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(//[^\r\n]*|/\*(?s:.*?)\*/)')
DECODER = json.JSONDecoder()
# An item of a list, or a key with its value. `gap` is the comma and space before it.
Member = namedtuple("Member", "key value gap start value_start end")


def is_same(first: Any, second: Any) -> bool:
    """Equal as JSON, where true is not 1."""
    return json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


def without_comments(text: str) -> str:
    """With spaces in their place, so that all else stays where it is. Gemini allows comments."""
    return STRING_OR_COMMENT.sub(
        lambda found: re.sub(r"[^\r\n]", " ", found[1]) if found[1] else found[0], text
    )


def value_of(text: str) -> Any:
    """An empty file counts as an empty object."""
    return json.loads(without_comments(text).lstrip(BOM).strip() or "{}")


def edited(text: str, value: Any, blanks: Mapping[Keys, str] | None = None) -> str:
    """`text` with that value. `blanks` says how to spell lists and objects that become empty."""
    old = value_of(text)
    if is_same(old, value):
        return text
    if not without_comments(text).lstrip(BOM).strip():
        text = text.rstrip() + ("\n{}\n" if "/" in text else "{}\n")
    bare = without_comments(text)
    start, end = _top(bare), len(bare.rstrip())
    return text[:start] + _Editor(text, blanks or {}).changed(start, end, old, value) + text[end:]


def text_at(text: str, keys: Keys) -> str:
    """How the value under these keys is spelled."""
    bare = without_comments(text)
    start, end = _top(bare), len(bare.rstrip())
    for key in keys:
        member = next(member for member in _members(bare, start) if member.key == key)
        start, end = member.value_start, member.end
    return text[start:end]


def _top(text: str) -> int:
    return _after_space(text, len(text) - len(text.lstrip(BOM)))


def _after_space(text: str, position: int) -> int:
    space = SPACE.match(text, position)
    return space.end() if space else position


def _members(text: str, opening: int) -> list[Member]:
    members: list[Member] = []
    end = opening + 1
    start = _after_space(text, end)
    while text[start] not in "]}":
        if members:
            start = _after_space(text, start + 1)
        key, value_start = len(members), start
        if text[opening] == "{":
            key, key_end = DECODER.raw_decode(text, start)
            value_start = _after_space(text, _after_space(text, key_end) + 1)
        value, value_end = DECODER.raw_decode(text, value_start)
        members.append(Member(key, value, text[end:start], start, value_start, value_end))
        end, start = value_end, _after_space(text, value_end)
    return members


class _Editor:
    def __init__(self, text: str, blanks: Mapping[Keys, str]) -> None:
        self._text = text
        self._bare = without_comments(text)
        self._blanks = blanks
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r"\n([ \t]+)\S", self._bare)
        self._indent = indent[1] if indent else "  "

    def changed(self, start: int, end: int, old: Any, new: Any, keys: Keys = ()) -> str:
        text = self._text
        if is_same(old, new):
            return text[start:end]
        if type(old) is not type(new) or not isinstance(new, (dict, list)):
            return self._laid_out(new, "\n" + self._margin(start) if "\n" in text.strip() else "")
        if not new:
            return self._blanks.get(keys, _spelled(new))
        members = _members(self._bare, start)
        if members:
            opening, tail = text[start : members[0].start], text[members[-1].end : end]
            # The space before the first member, without the lines of its comments.
            lead = re.sub(r"(?s).*?(\r?\n[ \t]*)\Z", r"\1", members[0].gap)
        else:
            margin = self._newline + self._margin(start)
            lead, tail = margin + self._indent, margin + text[end - 1]
            opening = text[start : end - 1].rstrip() + lead
        kept, added = _compared(members, new)
        parts = []
        for member, value in kept:
            inner = (*keys, member.key)
            spelled = self.changed(member.value_start, member.end, member.value, value, inner)
            parts += [text[member.start - len(member.gap) : member.start]]
            parts += [text[member.start : member.value_start] + spelled]
        for name, value in added:
            parts += ["," + (lead if "\n" in lead else " "), name + self._laid_out(value, lead)]
        return opening + "".join(parts[1:]) + tail

    def _margin(self, position: int) -> str:
        line = self._text[self._text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _laid_out(self, value: Any, lead: str) -> str:
        """On one line where its neighbours share one."""
        if "\n" not in lead:
            return _spelled(value)
        return _spelled(value, self._indent).replace("\n", self._newline + lead.rpartition("\n")[2])


def _spelled(value: Any, indent: str | None = None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False)


def _compared(
    members: list[Member], new: dict[str, Any] | list[Any]
) -> tuple[list[tuple[Member, Any]], list[tuple[str, Any]]]:
    """The members that stay, each with its new value; and the values to add, after their keys."""
    if isinstance(new, dict):
        known = {member.key for member in members}
        return (
            [(member, new[member.key]) for member in members if member.key in new],
            [(f"{_spelled(key)}: ", value) for key, value in new.items() if key not in known],
        )
    kept: list[tuple[Member, Any]] = []
    for place, member in enumerate(members):
        if len(kept) == len(new):
            break
        wanted = new[len(kept)]
        if member.value == wanted or (
            _is_part(wanted, member.value) and all(m.value != wanted for m in members[place:])
        ):
            kept.append((member, wanted))
    return kept, [("", value) for value in new[len(kept) :]]


def _is_part(part: Any, whole: Any) -> bool:
    """Whether deleting items of lists turns `whole` into `part`."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return part.keys() == whole.keys() and all(_is_part(part[k], whole[k]) for k in part)
    if isinstance(part, list) and isinstance(whole, list):
        return all(item in whole for item in part)
    return bool(part == whole)
