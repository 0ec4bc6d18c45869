"""The paths of one commit, and which of them a citation means."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from memhooks.staleness.history import Change

# Records are not the code, and in a large store they outnumber it by far.
RECORD = re.compile(r"(?:^|/)_memory/[^/]+/[^/]+\.json$")


class Tree:
    def __init__(self, files: Iterable[str]) -> None:
        self._sizes: Counter[str] = Counter()
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        for path in files:
            self.add(path)

    def __contains__(self, path: str) -> bool:
        """Whether it is a file or a folder."""
        return self._sizes[path] > 0

    def add(self, file: str) -> None:
        if RECORD.search(file):
            return
        for path in with_folders(file):
            self._sizes[path] += 1
            self._by_name[path.rpartition("/")[2]].add(path)

    def apply(self, change: Change) -> None:
        if not change.old_path:
            self.add(change.path)
        elif not (change.path or RECORD.search(change.old_path)):
            self._sizes.subtract(with_folders(change.old_path))

    def meanings(self, cited: str, folders: Iterable[str]) -> list[str]:
        """The path from the first of these folders that has it; else all paths that end so."""
        for folder in folders:
            if (path := joined(folder, cited)) in self:
                return [path]
        ending = "/" + cited.strip("/")
        named = self._by_name.get(ending.rpartition("/")[2], ())
        return sorted(path for path in named if path.endswith(ending) and path in self)


def joined(folder: str, cited: str) -> str:
    return posixpath.normpath(posixpath.join(folder, cited.lstrip("/")))


def with_folders(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]
