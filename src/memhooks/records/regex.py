"""Matching regular expressions that users wrote, which may be endlessly slow.

Python cannot interrupt a match on every system, so a second process does the matching, and ends
itself when one takes too long. It starts with the first match, and ends with this process.
"""

from __future__ import annotations

import atexit
import marshal
import re
import subprocess
import sys
from contextlib import suppress
from functools import cache

from memhooks.core import files
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

SECONDS_ALLOWED = 0.25
# Matches that are quicker than this do not count against a pattern, however many there are.
NEGLIGIBLE_SECONDS = 0.02
PROBE_REPEATS = 200
MATCHER = f"""
import faulthandler, marshal, re, sys, time
while True:
    pattern, text = marshal.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later({SECONDS_ALLOWED}, exit=True)
    start = time.process_time()
    spans = [match.span() for match in re.finditer(pattern, text, re.MULTILINE)]
    faulthandler.cancel_dump_traceback_later()
    marshal.dump((spans, time.process_time() - start), sys.stdout.buffer)
    sys.stdout.flush()
"""
_seconds_spent: dict[str, float] = {}


def spans(pattern: str, text: str) -> list[tuple[int, int]]:
    """Where a valid pattern matches; `^` and `$` hold at each line. A slow one raises MemError."""
    spent = _seconds_spent.get(pattern, 0)
    if spent < SECONDS_ALLOWED and sum(_seconds_spent.values()) < files.seconds_left():
        matcher = _matcher()
        try:
            matcher.stdin.write(marshal.dumps((pattern, text)))
            matcher.stdin.flush()
            found, seconds = marshal.load(matcher.stdout)
        except (EOFError, OSError):
            _matcher.cache_clear()
            _close(matcher)
            _seconds_spent[pattern] = SECONDS_ALLOWED
        else:
            _seconds_spent[pattern] = spent + (seconds if seconds > NEGLIGIBLE_SECONDS else 0)
            return list(found)
    raise MemError("the pattern is too slow. Avoid a repeat inside a repeat, as in (a+)+")


def syntax_fault(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        return f"not a regular expression: {error}"
    return ""


def speed_fault(pattern: str) -> str:
    """Tries a valid pattern on texts that run each of its repeats many times, and then fail."""
    try:
        for probe in dict.fromkeys(_probes(_parsed(pattern), "")):
            spans(pattern, f"{probe}\0")
            spans(pattern, f"{probe}\n\0")
    except MemError as error:
        return str(error)
    return ""


def needed_words(pattern: str) -> list[list[str]]:
    """Groups of case-folded words. A text that a valid pattern matches has a word of each group."""
    return _needed(_parsed(pattern))


@cache
def _matcher() -> Any:
    matcher = subprocess.Popen(
        [sys.executable, "-IS", "-Wignore", "-c", MATCHER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    atexit.register(_close, matcher)
    return matcher


def _close(matcher: Any) -> None:
    with suppress(OSError), matcher:
        matcher.kill()


def _parsed(pattern: str) -> Any:
    """The pattern as pairs of an operation and its value. Python 3.11 renamed the parser."""
    return (vars(re).get("_parser") or vars(re)["sre_parse"]).parse(pattern)


def _parts(operation: Any, value: Any) -> list[Any]:
    """The patterns inside a group, a repeat or a look-around; for `a|b`, the alternatives."""
    if operation.name == "BRANCH":
        return list(value[1])
    items = value if isinstance(value, tuple) else [value]
    return [item for item in items if hasattr(item, "getwidth")][:1]


def _needed(nodes: Any) -> list[list[str]]:
    literal = "".join(chr(value) if kind.name == "LITERAL" else " " for kind, value in nodes)
    groups = [[word] for word in literal.casefold().split()]
    for kind, value in nodes:
        if kind.name == "BRANCH":
            choices = [_needed(part) for part in _parts(kind, value)]
            if all(choices):
                groups.append([word for choice in choices for word in choice[0]])
        elif kind.name in ("SUBPATTERN", "ASSERT") or (kind.name.endswith("REPEAT") and value[0]):
            groups += _needed(value[-1])
    return sorted(groups, key=lambda group: -min(map(len, group)))


def _probes(nodes: Any, before: str) -> Iterator[str]:
    for kind, value in nodes:
        for part in _parts(kind, value):
            yield from _probes(part, before)
            if kind.name.endswith("REPEAT") and value[1] > 1:
                yield before + _example(part) * PROBE_REPEATS
        before += _example([(kind, value)])


def _example(nodes: Any) -> str:
    """A short text that the pattern is likely to match."""
    text = ""
    for kind, value in nodes:
        if kind.name in ("LITERAL", "RANGE"):
            text += chr(value if kind.name == "LITERAL" else value[0])
        elif kind.name == "CATEGORY":
            text += {"DIGIT": "1", "SPACE": " ", "NOT_WORD": " "}.get(value.name[9:], "a")
        elif kind.name in ("ANY", "NOT_LITERAL", "NEGATE"):
            text += "a" if kind.name == "ANY" else "q"
        elif not kind.name.startswith("ASSERT"):
            inner = [value[:1]] if kind.name == "IN" else _parts(kind, value)
            text += next(filter(None, map(_example, inner)), "")
    return text
