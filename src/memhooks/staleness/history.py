"""A repository's history, read in bulk: each question costs one git process, whatever its size.

Only plumbing commands are used, so nobody's git settings change the answers. Paths are from the
top of the working tree.
"""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import cached_property
from typing import IO, NamedTuple

from memhooks.core.git import Git, GitError

# A larger file is seldom written by hand.
BLOB_LIMIT = 1_000_000
SUBMODULE = "160000"
RENAMES = ("-M", "-l3000")


class Commit(NamedTuple):
    seconds: int
    parents: list[str]


class Change(NamedTuple):
    """One file in a diff. A side that does not exist has an empty path and blob."""

    old_path: str
    old_blob: str
    path: str
    blob: str


class History:
    def __init__(self, top: str, head: str = "HEAD") -> None:
        """What leads to a commit. Before the first one, `head` is empty."""
        self.git = Git(top, timeout=None)
        self.head = self.git.run("rev-list", "-1", "--ignore-missing", head, "--").decode().strip()
        # Every object that the clone has, once it has turned out to lack one.
        self.available: set[str] | None = None

    @cached_property
    def commits(self) -> dict[str, Commit]:
        """Newest first, and never a parent before its child."""
        listed = self.git.run("rev-list", "--date-order", "--timestamp", "--parents", self.head)
        rows = map(str.split, listed.decode().splitlines())
        return {row[1]: Commit(int(row[0]), row[2:]) for row in rows}

    @cached_property
    def files(self) -> dict[str, str]:
        """Each file's blob at the head."""
        listed = self._fields("ls-tree", "-r", "-z", "--full-tree", self.head) if self.head else []
        entries = (field.partition("\t") for field in listed)
        return {path: _blob(about[:6], about.rpartition(" ")[2]) for about, _, path in entries}

    @cached_property
    def is_shallow(self) -> bool:
        return self.git.ask("rev-parse", "--is-shallow-repository") == "true"

    @cached_property
    def uncommitted(self) -> dict[str, str]:
        """The tracked files that differ from HEAD, each with its path now. A deleted one has none.

        A file that a sparse checkout leaves out does not differ.
        """
        found = {}
        fields = iter(self._fields("status", "--porcelain", "-z", "-uno", "--renames"))
        for entry in fields:
            found[entry[3:]] = "" if "D" in entry[:2] else entry[3:]
            if "R" in entry[:2]:
                found[next(fields)] = found[entry[3:]]
        return found

    @cached_property
    def new_work(self) -> list[str]:
        """The files on the disk that are edited or new, and that git does not ignore."""
        untracked = self._fields("ls-files", "-z", "--others", "--exclude-standard")
        paths = dict.fromkeys([*self.uncommitted.values(), *untracked])
        return [path for path in paths if os.path.isfile(os.path.join(self.git.root, path))]

    @property
    def lacks_a_file(self) -> bool:
        """Whether a file of the head is known to be missing from a partial clone."""
        blobs = filter(None, self.files.values())
        return self.available is not None and not self.available.issuperset(blobs)

    def only_in(self, commit: str, other: str) -> set[str]:
        """The commits that lead to the first and not to the other."""
        return set(self.git.run("rev-list", commit, f"^{other}", "--").decode().split())

    def differences(self, pairs: list[tuple[str, str]], *options: str) -> list[list[Change]]:
        """What leads from the first commit of each pair to the second."""
        lines = [f"{new} {old}" for old, new in pairs]
        return [changes for _, changes in self._diffs(lines, *options)] if pairs else []

    def changes(self, *options: str) -> Generator[tuple[str, list[Change]]]:
        """Each commit with what it did, newest first. Close it when you have enough.

        Where a shallow clone has cut off the history of a merged branch, its merge stands in.
        """
        cut_off = {name for name, commit in self.commits.items() if not commit.parents}
        steps = [
            f"{name} {commit.parents[0]}" if cut_off.intersection(commit.parents[1:]) else name
            for name, commit in self.commits.items()
        ]
        return self._diffs(steps, *options)

    def contents(
        self, blobs: Iterable[str], limit: int = BLOB_LIMIT
    ) -> Generator[tuple[str, bytes]]:
        """Each blob that the clone has, with its text. That is empty for a binary or huge one."""
        left = dict.fromkeys(filter(None, blobs))
        if self.available is not None:
            left = {blob: None for blob in left if blob in self.available}
        if not left:
            return
        try:
            with self.git.stream("cat-file", "--batch", "--buffer", given=list(left)) as out:
                for blob, *about in (header.decode().split() for header in out):
                    if about[0] == "blob":
                        del left[blob]
                        yield blob, _text(out, int(about[1]) + 1, limit)
        except GitError:
            if self.available is not None:
                raise
            # Git stops at the first blob that a partial clone would have to fetch.
            listed = self.git.run("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")
            self.available = set(listed.decode().split())
            yield from self.contents(left, limit)

    def _diffs(self, lines: list[str], *options: str) -> Generator[tuple[str, list[Change]]]:
        done = 0
        try:
            with closing(self._raw_diffs(lines, *options)) as diffs:
                for diff in diffs:
                    done += 1
                    yield diff
        except GitError:
            # A partial clone lacks old contents. A move with no edit is seen without them.
            plain = (
                f"{each}100%" if each == "-M" else each for each in options if each[:2] != "-G"
            )
            yield from self._raw_diffs(lines[done:], *plain)

    def _raw_diffs(self, lines: list[str], *options: str) -> Generator[tuple[str, list[Change]]]:
        arguments = ("diff-tree", "--stdin", "--always", "-r", "-z", "--raw", *options)
        with self.git.stream(*arguments, given=lines) as out:
            fields = _fields_of(out)
            commit = next(fields, "")
            changes: list[Change] = []
            for field in fields:
                if field.startswith(":"):
                    changes.append(_change(field, fields))
                else:
                    yield commit, changes
                    commit, changes = field, []
        if commit:
            yield commit, changes

    def _fields(self, *arguments: str) -> list[str]:
        return self.git.run(*arguments).decode(errors="replace").split("\0")[:-1]


def _text(stream: IO[bytes], size: int, limit: int) -> bytes:
    if size > limit:
        for left in range(size, 0, -limit):
            stream.read(min(left, limit))
        return b""
    text = stream.read(size)[:-1]
    return b"" if b"\0" in text[:8000] else text


def _change(header: str, fields: Iterator[str]) -> Change:
    """A merge has a colon, a mode and a blob for each parent. The first parent counts."""
    sides, parts = header.count(":") + 1, header.lstrip(":").split()
    old_path = path = next(fields)
    if sides == 2 and parts[-1].startswith("R"):
        path = next(fields)
    has_old, has_new = int(parts[0]), int(parts[sides - 1])
    old = (old_path, _blob(parts[0], parts[sides])) if has_old else ("", "")
    new = (path, _blob(parts[sides - 1], parts[-2])) if has_new else ("", "")
    return Change(*old, *new)


def _blob(mode: str, name: str) -> str:
    return "" if mode == SUBMODULE else name


def _fields_of(stream: IO[bytes]) -> Iterator[str]:
    rest = b""
    while chunk := stream.read(16384):
        *whole, rest = (rest + chunk).split(b"\0")
        yield from (field.decode(errors="replace") for field in whole)
