"""Comparing memories' claims with the commits at which the memories were written.

A claim counts only if it held then. So a plan, an example or another project's name marks nothing.
Neither does the loss of something that the memory itself says is going.
"""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from memhooks.staleness import names
from memhooks.staleness.claims import Claims
from memhooks.staleness.files_log import FilesLog
from memhooks.staleness.marks import DELETED, NAME, RENAMED, Mark
from memhooks.staleness.tree import Tree, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.staleness.history import Change, History


class Moment(NamedTuple):
    """When something was written outside git. The time serves where the commit is not known."""

    commit: str
    seconds: float


class Subject(NamedTuple):
    """A memory to check. Unless it `is_committed` as it stands, only `moments` date it."""

    file: str
    claims: Claims
    is_committed: bool = True
    moments: tuple[Moment, ...] = ()


class _Uses:
    """The names in the changed files of code, as one change after another is applied."""

    def __init__(self, by_blob: dict[str, set[str]]) -> None:
        self._by_blob = by_blob
        self._by_path: dict[str, set[str]] = {}
        self._counts = Counter[str]()

    def __contains__(self, name: str) -> bool:
        return self._counts[name] > 0

    def apply(self, change: Change) -> None:
        self._counts.subtract(self._by_path.pop(change.old_path, ()))
        if change.blob in self._by_blob and names.is_code(change.path):
            self._by_path[change.path] = self._by_blob[change.blob]
            self._counts.update(self._by_path[change.path])


class Comparison:
    def __init__(self, history: History, prefix: str = "") -> None:
        """`prefix` is the project's folder in the repository."""
        self.history = history
        self.prefix = prefix
        # For each committed subject so far: the time of the commit that last wrote its file.
        self.written_at: dict[str, int] = {}

    @cached_property
    def now(self) -> Tree:
        return Tree(self.history.files)

    @cached_property
    def _log(self) -> FilesLog:
        """One for all batches. Its git process ends when the comparison is dropped."""
        return FilesLog(self.history, self.now)

    def meanings(self, subject: Subject, cited: str, tree: Tree) -> list[str]:
        if cited in subject.claims.listed:
            return [path for path in [joined(self.prefix, cited)] if path in tree]
        return tree.meanings(cited, (self.prefix, posixpath.dirname(subject.file), ""))

    def marks(self, subjects: list[Subject]) -> list[list[Mark]]:
        """The marks of each subject."""
        if not subjects:
            return []
        paths, quoted, changed_files = self._claims_that_held(subjects, self._log)
        marks = [self._path_marks(*each, self._log) for each in zip(subjects, paths)]
        gone = names.absent(self.history, set().union(*quoted), changed_files)
        removers = names.removers(self.history, gone)
        for subject, found, held in zip(subjects, marks, quoted):
            lost = (name for name in sorted(held & gone) if name not in subject.claims.departing)
            found += (Mark(NAME, name, removers.get(name, "")) for name in lost)
        return marks

    def _claims_that_held(
        self, subjects: list[Subject], log: FilesLog
    ) -> tuple[list[dict[str, tuple[str, list[str]]]], list[set[str]], list[str]]:
        """Walk back from the head, through each commit at which a subject was written.

        For each subject: its lost paths, as {cited: (path then, a folder's files)}, and its names
        that stood in a file which has changed since. Then all such files.
        """
        by_commit = defaultdict(list)
        for number, subject in enumerate(subjects):
            for commit in self._baselines(subject, log) - {self.history.head}:
                by_commit[commit].append(number)
        stops = [c for c in (*self.history.commits, self.history.floor) if c in by_commit]
        steps = self.history.differences(list(zip([self.history.head, *stops], stops)))
        code = [change for step in steps for change in step if names.is_code(change.path)]
        wanted = names.Names(name for subject in subjects for name in subject.claims.names)
        names_in = wanted.by_blob(self.history.contents, (change.blob for change in code))
        uses, own_uses = _Uses(names_in), _Uses(wanted.own_by_blob(self.history, code, names_in))

        paths: list[dict[str, tuple[str, list[str]]]] = [{} for _ in subjects]
        quoted: list[set[str]] = [set() for _ in subjects]
        then = Tree(self.history.files)
        for commit, step in zip(stops, steps):
            for change in step:
                uses.apply(change)
                own_uses.apply(change)
                if not change.path:
                    then.remove(change.old_path)
                elif not change.old_path:
                    then.add(change.path)
            for number in by_commit[commit]:
                paths[number].update(self._lost_paths(subjects[number], then))
                claims = subjects[number].claims
                quoted[number].update(
                    name
                    for name in claims.names
                    if name in own_uses or (name in uses and claims.is_about_tests)
                )
        return paths, quoted, [change.path for change in code if change.blob in names_in]

    def _baselines(self, subject: Subject, log: FilesLog) -> set[str]:
        commits, floor = self.history.commits, self.history.floor
        found = set()
        if subject.is_committed:
            found.add(writer := log.writer(subject.file) or floor)
            if writer in commits:
                self.written_at[subject.file] = commits[writer].seconds
        for moment in subject.moments:
            earlier = (name for name, each in commits.items() if each.seconds <= moment.seconds)
            is_known = moment.commit and (moment.commit in commits or moment.commit == floor)
            base = moment.commit if is_known else next(earlier, floor)
            # The code that it describes was often still uncommitted, and came with the next commit.
            following = (name for name in reversed(commits) if base in commits[name].parents)
            found |= {base, next(following if base else reversed(commits), "")}
        return found - {""}

    def _lost_paths(self, subject: Subject, then: Tree) -> dict[str, tuple[str, list[str]]]:
        lost = {}
        for cited in subject.claims.paths:
            meant = self.meanings(subject, cited, then)
            if len(meant) == 1 and meant[0] not in self.now:
                lost[cited] = (meant[0], [] if meant[0] in then.files else then.under(meant[0]))
        return lost

    def _path_marks(
        self, subject: Subject, lost: dict[str, tuple[str, list[str]]], log: FilesLog
    ) -> list[Mark]:
        for cited in subject.claims.listed:
            # A listed path is meant to exist, also if it had gone before the memory's last edit.
            path = joined(self.prefix, cited)
            if cited not in lost and path not in self.now and not self.history.floor:
                if log.fate(path)[0]:
                    lost[cited] = (path, [])
                elif files := log.ever_under(path):
                    lost[cited] = (path, files)
        marks: dict[str, Mark] = {}
        for cited in filter(lost.__contains__, subject.claims.paths):
            path, files = lost[cited]
            commit, last = log.folder_fate(path, files) if files else log.fate(path)
            still_fits = last in self.meanings(subject, cited, self.now)
            kind = RENAMED if last in self.now else DELETED
            if not still_fits and (kind == RENAMED or cited not in subject.claims.departing):
                now = self.from_root(last) if last != path else ""
                marks.setdefault(path, Mark(kind, self.from_root(path), commit, now))
        return list(marks.values())

    def from_root(self, path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{self.prefix}")
