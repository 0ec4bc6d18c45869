"""A repository's history, read in bulk: each question costs one git process, whatever its size.

Only plumbing commands are used, so nobody's git settings change the answers. Paths are from the
top of the working tree.
"""

from __future__ import annotations

import math
from contextlib import closing, suppress
from functools import cached_property
from typing import NamedTuple

from memhooks.core.errors import MemError
from memhooks.core.git import Git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterable, Iterator
    from typing import IO

# A larger file is seldom written by hand, and reading its old versions would take most of the time.
BLOB_LIMIT = 1_000_000
MOST_RESTARTS = 50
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
    def __init__(self, top: str, head: str, floor: str = "") -> None:
        """What leads to the commit `head`. With a `floor`, only what came after that commit."""
        self.git = Git(top)
        self.head = head
        self.floor = floor

    @cached_property
    def commits(self) -> dict[str, Commit]:
        """Newest first, and never a parent before its child."""
        span = f"{self.floor}..{self.head}" if self.floor else self.head
        with self.git.stream("rev-list", "--date-order", "--timestamp", "--parents", span) as out:
            rows = [line.decode().split() for line in out]
        return {row[1]: Commit(int(row[0]), row[2:]) for row in rows}

    @cached_property
    def files(self) -> dict[str, str]:
        """Each file's blob at the head."""
        with self.git.stream("ls-tree", "-r", "-z", "--full-tree", self.head) as out:
            entries = (field.partition("\t") for field in _fields(out))
            return {path: _blob(about.split()[0], about.split()[2]) for about, _, path in entries}

    def uncommitted(self) -> tuple[set[str], dict[str, str]]:
        """The tracked files that differ from HEAD, and the staged moves as {old: new}."""
        changed, moves = set(), {}
        with self.git.stream("status", "--porcelain", "-z", "-uno", "--renames") as out:
            fields = _fields(out)
            for entry in fields:
                changed.add(entry[3:])
                if "R" in entry[:2]:
                    moves[next(fields)] = entry[3:]
        return changed, moves

    def differences(self, pairs: list[tuple[str, str]]) -> list[list[Change]]:
        """What leads from the first commit of each pair to the second, without renames."""
        lines = [f"{new} {old}" for old, new in pairs]
        return [changes for _, changes in self._diffs(lines, "--no-renames")] if pairs else []

    def changes(self) -> Generator[tuple[str, list[Change]]]:
        """Each commit with what it did, newest first. Close it when you have enough."""
        steps, done = self._steps(), 0
        try:
            with closing(self._diffs(steps, "-c", "--root", *RENAMES)) as diffs:
                for diff in diffs:
                    done += 1
                    yield diff
        except MemError:
            # A partial clone lacks old contents. A move with no edit is seen without them.
            yield from self._diffs(steps[done:], "-c", "--root", "-M100%")

    def removed_text(self) -> Generator[tuple[str, str, bytes]]:
        """(commit, file, the lines that it took out), newest first.

        Git stops at a file that a partial clone lacks. That commit is then read file by file.
        """
        steps = self._steps()
        options = ("--stdin", "--always", "-r", "-p", "-U0", "--no-prefix", *RENAMES)
        for _ in range(MOST_RESTARTS):
            begun: list[str] = []
            with suppress(MemError):
                with self.git.stream("diff-tree", *options, given=steps) as out:
                    yield from _removals(out, begun)
                return
            # Git may have stopped in a commit's patch, or before it named the next commit.
            yield from self._removals_by_file(steps[max(len(begun) - 1, 0) : len(begun) + 1])
            steps = steps[len(begun) + 1 :]

    def _removals_by_file(self, steps: list[str]) -> Iterator[tuple[str, str, bytes]]:
        for commit, changes in list(self._diffs(steps, "--no-renames")):
            old = [change for change in changes if change.old_blob]
            with closing(self.contents(b for c in old for b in (c.old_blob, c.blob) if b)) as texts:
                for change in old:
                    lines = set(next(texts)[1].split(b"\n"))
                    kept = next(texts)[1].split(b"\n") if change.blob else []
                    yield commit, change.old_path, b"\n".join(lines.difference(kept))

    def contents(self, blobs: Iterable[str]) -> Generator[tuple[str, bytes]]:
        """Each blob with its text, which is empty for a binary or huge one."""
        return self._read(blobs, BLOB_LIMIT)

    def pieces(self, blobs: Iterable[str]) -> Generator[tuple[str, bytes]]:
        """Like `contents`, but a huge text comes too, in several pieces."""
        return self._read(blobs, math.inf)

    def _read(self, blobs: Iterable[str], limit: float) -> Generator[tuple[str, bytes]]:
        with self.git.stream("cat-file", "--batch", "--buffer", given=blobs) as out:
            for header in out:
                blob, *about = header.decode().split()
                left = int(about[1]) + 1 if about[0] == "blob" else 0
                is_wanted, pieces = left <= limit, _pieces(out, left)
                first = next(pieces, b"")
                is_wanted &= b"\0" not in first[:8000]
                yield blob, first if is_wanted else b""
                yield from ((blob, piece) for piece in pieces if is_wanted)

    def _steps(self) -> list[str]:
        """Where a shallow clone has cut off the history of a merged branch, its merge stands in."""
        cut_off = {name for name, commit in self.commits.items() if not commit.parents}
        return [
            f"{name} {commit.parents[0]}" if cut_off.intersection(commit.parents[1:]) else name
            for name, commit in self.commits.items()
            if not (self.floor and name in cut_off)
        ]

    def _diffs(self, lines: list[str], *options: str) -> Generator[tuple[str, list[Change]]]:
        arguments = ("diff-tree", "--stdin", "--always", "-r", "-z", "--raw", *options)
        with self.git.stream(*arguments, given=lines) as out:
            fields = _fields(out)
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


def _pieces(stream: IO[bytes], size: int) -> Iterator[bytes]:
    """The next `size` bytes, cut at line ends where there are any."""
    while size and (piece := stream.read(min(size, BLOB_LIMIT))):
        piece += stream.readline(min(size - len(piece), BLOB_LIMIT))
        size -= len(piece)
        yield piece


def _removals(patches: IO[bytes], begun: list[str]) -> Iterator[tuple[str, str, bytes]]:
    """Each commit is added to `begun` as its patch starts."""
    path, removed, in_hunk = "", [], False
    for line in patches:
        if line[0] == ord("-") and in_hunk:
            removed.append(line[1:])
        elif line.startswith(b"--- "):
            path = line[4:].decode(errors="replace").strip('"\t\n')
        elif line[0] == ord("@"):
            in_hunk = True
        elif line[0] not in b"+\\":
            if removed:
                yield begun[-1], path, b"".join(removed)
            removed, in_hunk = [], False
            if b" " not in line:
                begun.append(line.decode().strip())
    if removed:
        yield begun[-1], path, b"".join(removed)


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


def _fields(stream: IO[bytes]) -> Iterator[str]:
    rest = b""
    while chunk := stream.read(16384):
        *whole, rest = (rest + chunk).split(b"\0")
        yield from (field.decode(errors="replace") for field in whole)
