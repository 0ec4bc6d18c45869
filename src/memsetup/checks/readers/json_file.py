"""A JSON file that can say on which line a value is."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

JsonPath = tuple[str | int, ...]

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[][{},:\n]|[^\s\][{},:"]+')
# Far beyond any real file, and far below the depth at which Python's recursion gives out.
_MAX_DEPTH = 100


class JsonFile:
    """`value` is the parsed text; or it is None, and `syntax_error` is a line and a cause."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self.value: Any = None
        self._repeats_a_key = False
        self.syntax_error: tuple[int, str] | None = None
        try:
            self.value = self._parse()
        except json.JSONDecodeError as error:
            self.syntax_error = self._explain(error)
        except (ValueError, RecursionError) as error:
            self.syntax_error = 1, str(error)

    def get(self, *path: str | int) -> Any:
        """The value at `path`, or None where the file has another shape."""
        value = self.value
        for step in path:
            if isinstance(value, list):
                value = value[step] if isinstance(step, int) and step < len(value) else None
            else:
                value = value.get(step) if isinstance(value, dict) else None
        return value

    def members(self, *path: str | int) -> dict[str, Any]:
        value = self.get(*path)
        return value if isinstance(value, dict) else {}

    def items(self, *path: str | int) -> list[Any]:
        value = self.get(*path)
        return value if isinstance(value, list) else []

    def at(self, *path: str | int) -> tuple[str, int]:
        """The file's name, and the line of `path` or of its nearest parent."""
        while path and path not in self._lines:
            path = path[:-1]
        return self.name, self._lines.get(path, 1)

    def repeated_keys(self) -> Iterator[tuple[JsonPath, int]]:
        seen: set[JsonPath] = set()
        repeated: JsonPath | None = None
        for path, line in self._places() if self._repeats_a_key else ():
            # What a repeated key holds repeats too, and is the same fault.
            if path in seen and not (repeated and path[:-1][: len(repeated)] == repeated):
                repeated = path
                yield path, line
            seen.add(path)

    @cached_property
    def _lines(self) -> dict[JsonPath, int]:
        return dict(self._places())

    def _parse(self) -> Any:
        text = self.text if self.text.strip() else "{}"
        value = json.loads(
            text, parse_constant=self._refuse_constant, object_pairs_hook=self._object
        )
        brackets = self.text.count("[") + self.text.count("{")
        if brackets > _MAX_DEPTH and any(len(path) > _MAX_DEPTH for path, _ in self._places()):
            raise ValueError("it is nested too deeply")
        return value

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members = dict(pairs)
        self._repeats_a_key |= len(members) < len(pairs)
        return members

    def _refuse_constant(self, word: str) -> None:
        start = next((m.start() for m in _TOKEN.finditer(self.text) if m[0] == word), 0)
        raise json.JSONDecodeError(f"{word} is not a JSON value", self.text, start)

    def _places(self) -> Iterator[tuple[JsonPath, int]]:
        """Every key and list item of valid JSON, with its line."""
        path: list[str | int] = []
        line, previous = 1, ""
        for token in _TOKEN.findall(self.text):
            if token == "\n":
                line += 1
                continue
            if token in ("]", "}"):
                path.pop()
            elif previous in ("[", "{", ","):
                path[-1] = path[-1] + 1 if isinstance(path[-1], int) else json.loads(token)
                yield tuple(path), line
            if token in ("[", "{"):
                path.append(-1 if token == "[" else "")
            previous = token

    def _explain(self, error: json.JSONDecodeError) -> tuple[int, str]:
        before, rest = self.text[: error.pos].rstrip(), self.text[error.pos :]
        if rest.startswith(("//", "/*", "#")):
            return error.lineno, "a comment"
        # Python 3.13 points at the comma, and older versions at the bracket after it.
        if re.match(r",\s*[]}]", rest):
            return error.lineno, "a trailing comma"
        if before.endswith(",") and rest.startswith(("]", "}")):
            return before.count("\n") + 1, "a trailing comma"
        if rest.startswith(("'", "“", "”")):
            return error.lineno, f'a {rest[0]} in place of a plain "'
        if rest and not rest[0].isprintable():
            return error.lineno, f"the invisible character U+{ord(rest[0]):04X}"
        return error.lineno, f"{error.msg.removesuffix(' at')} (column {error.colno})"


def dotted(path: JsonPath) -> str:
    """`hooks.Stop[0]`, as messages name a value."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".") or "the top level"
