"""The hook entries of the settings files, whatever else is wrong around them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from memsetup.checks.readers.json_file import JsonFile, JsonPath
from memsetup.checks.readers.repo import Repo


class Entry(NamedTuple):
    file: JsonFile
    event: str
    path: JsonPath
    value: dict[str, Any]

    def text(self, key: str) -> str:
        value = self.value.get(key)
        return value if isinstance(value, str) else ""

    def at(self, *keys: str) -> tuple[str, int]:
        return self.file.at(*self.path, *keys)


def groups(repo: Repo) -> Iterator[Entry]:
    """The objects in an event's list, each of which should hold a matcher and hooks."""
    for file in repo.settings:
        for event in file.members("hooks"):
            yield from _objects(file, event, ("hooks", event))


def hooks(repo: Repo) -> Iterator[Entry]:
    for group in groups(repo):
        yield from _objects(group.file, group.event, (*group.path, "hooks"))


def _objects(file: JsonFile, event: str, path: JsonPath) -> Iterator[Entry]:
    for index, value in enumerate(file.items(*path)):
        if isinstance(value, dict):
            yield Entry(file, event, (*path, index), value)
