"""Masking credentials. A value is judged by how it looks and by what stands around it.

Three finders each see what the others cannot: `shapes` knows the forms of tokens, links and
commands; `assigned` reads the value that a secret's name is given; `nearby` notices a random value
close to a telling word. All three take time in proportion to the text.
"""

from __future__ import annotations

from memhooks.text import false_alarms
from memhooks.text.secrets import assigned, names, nearby, shapes
from memhooks.text.secrets.values import MASK as MASK
from memhooks.text.secrets.values import SHORTEST_RANDOM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    JsonPath = tuple[Any, ...]

FALSE_ALARM_ADVICE = (
    "If that is no secret, a person can run `sh .claude/hooks/mem not-secret VALUE` in a terminal; "
    "then save it again."
)
LONGEST_TIME = len("2026-02-13T14:30:00.000000+00:00")
# Turns each byte into a space or an x, so that one search finds the next long word.
WORD_SHAPE = bytes(ord("x" if 32 < byte < 127 else " ") for byte in range(256))


class Secret:
    """A place in a text. `kind` says what stands there, without repeating it."""

    def __init__(self, start: int, end: int, kind: str) -> None:
        self.start = start
        self.end = end
        self.kind = kind


def find(text: str) -> list[Secret]:
    """The secrets in a text, in order, without those that a person has marked as false alarms."""
    found = suspects(text)
    return [each for each in found if not false_alarms.is_marked(text[each.start : each.end])]


def suspects(text: str) -> list[Secret]:
    """All that looks like a secret, in order."""
    lowered = text.replace("İ", "I").lower()  # The one letter that grows in lower case.
    long_words = _long_words(text)
    spans = [
        *shapes.find(text, lowered, long_words),
        *assigned.find(text, lowered),
        *nearby.find(text, lowered, long_words),
    ]
    found: list[Secret] = []
    for start, end, kind in sorted(spans, key=lambda span: span[0]):
        if found and start < found[-1].end:
            found[-1].end = max(found[-1].end, end)
        else:
            found.append(Secret(start, end, kind))
    return found


def mask(text: str) -> str:
    return without(text, find(text))


def mask_all(value: Any, key: object = "") -> Any:
    """A JSON value with each of its strings masked. A string's key counts as its name."""
    if isinstance(value, dict):
        return {name: mask_all(item, _name_in(value, name)) for name, item in value.items()}
    if isinstance(value, list):
        return [mask_all(item, key) for item in value]
    return without(value, _find_under(key, value)) if isinstance(value, str) else value


def find_all(value: Any) -> Iterator[tuple[JsonPath, Secret]]:
    """What `mask_all` would mask, with the keys and indexes that lead to each string."""
    strings: list[tuple[JsonPath, object, str]] = []
    _collect(value, "", (), strings)
    # Most values hold none, and one look at all their text is much quicker than one at each string.
    has_suspects = bool(suspects("\n".join([text for _, _, text in strings])))
    if has_suspects or names.is_telling(" ".join([str(key) for _, key, _ in strings])):
        for path, key, text in strings:
            yield from ((path, secret) for secret in _find_under(key, text))


def _collect(value: Any, key: object, path: JsonPath, strings: list[Any]) -> None:
    if isinstance(value, str):
        strings.append((path, key, value))
    elif isinstance(value, dict):
        for name, item in value.items():
            _collect(item, _name_in(value, name), (*path, name), strings)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _collect(item, key, (*path, index), strings)


def describe(value: Any) -> list[str]:
    """What `mask_all` would mask, as phrases such as "content.steps[0] (a private key)"."""
    phrases = (
        f"{''.join(map(_step, path)).lstrip('.') or 'the text'} ({secret.kind})"
        for path, secret in find_all(value)
    )
    return list(dict.fromkeys(map(mask, phrases)))


def warnings(value: Any) -> list[str]:
    """What to tell the person who saves this value."""
    found = "; ".join(describe(value)[:10])
    return [f"a secret in the draft was masked, in {found}. {FALSE_ALARM_ADVICE}"] if found else []


def _step(step: object) -> str:
    return f"[{step}]" if isinstance(step, int) else f".{step}"


def _name_in(members: dict[Any, Any], key: object) -> object:
    """In `{"name": "DB_PASSWORD", "value": …}`, the value's name is not its key."""
    return members.get("name", members.get("key")) if key == "value" else key


def _find_under(key: object, text: str) -> list[Secret]:
    found = find(text)
    if found or " " in text or not names.is_telling(key):
        return found
    import json

    named = find(f"{key}: {json.dumps(text, ensure_ascii=False)}")
    return [
        Secret(0, len(text), secret.kind) for secret in named[-1:] if secret.end > len(str(key))
    ]


def _long_words(text: str) -> list[tuple[int, int]]:
    """The places of the stretches of ASCII without a space that could hold a random value."""
    if not text.isascii():
        text = text.replace("?", "!").encode("ascii", "replace").decode().replace("?", " ")
    shape = text.encode().translate(WORD_SHAPE) + b" "
    places, end = [], 0
    while (start := shape.find(b"x" * SHORTEST_RANDOM, end)) >= 0:
        end = shape.find(b" ", start)
        is_time = text[start : start + 4].isdigit() and text[start + 4 : start + 11 : 3] == "--T"
        if not is_time or end - start > LONGEST_TIME:
            places.append((start, end))
    return places


def without(text: str, found: list[Secret]) -> str:
    starts = [0, *(secret.end for secret in found)]
    ends = [*(secret.start for secret in found), len(text)]
    return MASK.join(text[start:end] for start, end in zip(starts, ends))
