"""The YAML front matter of commands, agents and skills, read as leniently as the client does."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import yaml

from memsetup.checks.readers.repo import line_of

# The client ends the block at the first three hyphens, even in the middle of a line.
_BLOCK = re.compile(r"---[ \t]*\n(.*?)---", re.DOTALL)
_LATE_BLOCK = re.compile(r"\s*-{3,}[ \t]*\n[\w-]+:")
_PLAIN_PAIR = re.compile(r"^([\w-]+): +(\S.*)$", re.MULTILINE)
_INVISIBLE = re.compile(r"[\0-\x08\x0b-\x1f\xa0\u200b\ufeff]")
_NEEDS_QUOTES = re.compile(r"[][{}*&#!|>%@`]|: ")


class Field(NamedTuple):
    line: int
    text: str | None  # None for a list or a mapping


@dataclass(frozen=True)
class FrontMatter:
    fields: dict[str, Field] = field(default_factory=dict)
    error: tuple[int, str] | None = None


@lru_cache(maxsize=1024)
def read_front_matter(text: str) -> FrontMatter:
    block = _BLOCK.match(text)
    if not block:
        if text.startswith("---\n") and _LATE_BLOCK.match(text):
            return FrontMatter(error=(1, "The front matter has no closing `---`."))
        if _LATE_BLOCK.match(text):
            return FrontMatter(error=(1, "The file's first line must be exactly `---`."))
        return FrontMatter()
    if block[1].rpartition("\n")[2].strip():
        cause = "The `---` inside this line ends the front matter, and the rest is lost."
        return FrontMatter(error=(line_of(text, block.end()), cause))
    parsed = _parse(block[1])
    if parsed.error:
        parsed = _parse(_repaired(block[1]))
    if parsed.error and (invisible := _INVISIBLE.search(text, 0, block.end())):
        cause = f"The front matter holds the invisible character U+{ord(invisible[0]):04X}."
        return FrontMatter(error=(line_of(text, invisible.start()), cause))
    return parsed


def _parse(source: str) -> FrontMatter:
    try:
        # Nodes carry their line, and composing them builds no Python objects.
        root = yaml.compose(source, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        line = mark.line + 2 if mark else 1
        return FrontMatter(error=(line, f"The front matter is not YAML: {error.problem}."))
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        return FrontMatter(error=(1, "The front matter is not YAML."))
    if root is None:
        return FrontMatter()
    if not isinstance(root, yaml.MappingNode):
        return FrontMatter(error=(2, "The front matter is not a set of `key: value` lines."))
    return FrontMatter(
        {
            key.value: Field(
                key.start_mark.line + 2, value.value if isinstance(value.value, str) else None
            )
            for key, value in root.value
            if isinstance(key.value, str)
        }
    )


def _repaired(source: str) -> str:
    """The client's second try, which lets `description: Use when: …` and tabs through."""

    def quote(pair: re.Match[str]) -> str:
        value = pair[2].rstrip()
        quoted = value[:1] in "\"'" and value.endswith(value[:1])
        if quoted or not _NEEDS_QUOTES.search(value) or re.fullmatch(r"[|>][-+\d]*", value):
            return pair[0]
        return f"{pair[1]}: {json.dumps(value)}"

    return _PLAIN_PAIR.sub(quote, source.replace("\t", "  "))
