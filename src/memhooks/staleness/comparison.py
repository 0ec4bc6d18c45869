"""Finding which of a memory's claims held when it was written, and no longer do.

A record says itself which held: see `verifying`. For a document, or a record that was written by
hand, git's history must tell. Either way a plan, an example or another project's name marks
nothing. Neither does the loss of something that the memory itself says is going.
"""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from memhooks.records.stale_marks import DELETED, NAME, RENAMED, Mark
from memhooks.staleness import names
from memhooks.staleness.claims import Claims
from memhooks.staleness.files_log import FilesLog
from memhooks.staleness.history import Change, History
from memhooks.staleness.tree import Tree, joined

# After a rebase, the commit that removed a name can be older than the record that quotes it.
OLDER_COMMITS_READ = 2000


class Moment(NamedTuple):
    """When something was written outside git. The time serves where the commit is not known."""

    commit: str
    seconds: float


class Subject:
    """A memory to check, and what is known so far to have held. `file` is from the top."""

    def __init__(self, file: str, claims: Claims, is_committed: bool = True) -> None:
        self.file = file
        self.claims = claims
        self.is_committed = is_committed
        # Whether the save has verified the very words that it has now.
        self.is_verified = False
        self.moments: list[Moment] = []
        self.written_at = 0.0
        self.held_names: set[str] = set()
        # A path as it is cited: the one that it meant.
        self.held_paths: dict[str, str] = {}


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

    @cached_property
    def now(self) -> Tree:
        return Tree(self.history.files)

    @cached_property
    def log(self) -> FilesLog:
        """One for all batches. Its git process ends when the comparison is dropped."""
        return FilesLog(self.history, self.now)

    @cached_property
    def _new_work(self) -> Tree:
        return Tree(self.history.new_work)

    @cached_property
    def oldest_commit(self) -> str:
        """Of the main line. It stands for all that came before it in a shallow clone."""
        commit = self.history.head
        while parents := self.history.commits[commit].parents:
            commit = parents[0]
        return commit

    def meanings(self, subject: Subject, cited: str, tree: Tree) -> list[str]:
        if cited in subject.claims.listed:
            return [path for path in [joined(self.prefix, cited)] if path in tree]
        return tree.meanings(cited, (self.prefix, posixpath.dirname(subject.file), ""))

    def paths_in(self, subject: Subject, tree: Tree) -> dict[str, str]:
        """The cited paths that have one meaning in a tree, each with that meaning."""
        meant = {cited: self.meanings(subject, cited, tree) for cited in subject.claims.paths}
        return {cited: paths[0] for cited, paths in meant.items() if len(paths) == 1}

    def marks(self, subjects: list[Subject]) -> list[list[Mark]]:
        """The marks of each subject."""
        unverified = list(filter(self._needs_history, subjects))
        likely_files = self._ask_history(unverified) if unverified else []
        removers = self._removers(subjects, likely_files)
        return [self._marks(subject, removers) for subject in subjects]

    def from_root(self, path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{self.prefix}")

    def _needs_history(self, subject: Subject) -> bool:
        """Not if all that it cites is still at the path that it gives."""
        paths = (joined(self.prefix, cited) for cited in subject.claims.paths)
        is_in_doubt = subject.claims.names or not all(path in self.now for path in paths)
        return bool(is_in_doubt) and not subject.is_verified

    def _ask_history(self, subjects: list[Subject]) -> list[str]:
        """Walk back from the head, and note what held when each subject was written.

        Only a file that has changed since can have lost a name. Returns those that had any.
        """
        by_commit = defaultdict(list)
        for subject in subjects:
            for commit in self._baselines(subject) - {self.history.head}:
                by_commit[commit].append(subject)
        stops = [commit for commit in self.history.commits if commit in by_commit]
        steps = self.history.differences(list(zip([self.history.head, *stops], stops)))
        code = {c.blob: c.path for step in steps for c in step if names.is_code(c.path)}
        quoted = {name for subject in subjects for name in subject.claims.names}
        wanted, names_in, own_names_in = names.Names(quoted), {}, {}
        for blob, text in self.history.contents(code if quoted else ()):
            if found := wanted.in_text(text):
                own = names.own_code(code[blob], text)
                names_in[blob], own_names_in[blob] = (
                    found,
                    found if own is text else wanted.in_text(own),
                )

        then, uses, own_uses = Tree(self.history.files), _Uses(names_in), _Uses(own_names_in)
        for commit, step in zip(stops, steps):
            for change in step:
                uses.apply(change)
                own_uses.apply(change)
                then.apply(change)
            for subject in by_commit[commit]:
                used = uses if subject.claims.is_about_tests else own_uses
                subject.held_names.update(name for name in subject.claims.names if name in used)
                held = self.paths_in(subject, then).items()
                subject.held_paths.update(each for each in held if each[1] not in self.now)
        return [code[blob] for blob in names_in]

    def _baselines(self, subject: Subject) -> set[str]:
        commits, found = self.history.commits, set()
        if subject.is_committed:
            found.add(writer := self.log.writer(subject.file) or self.oldest_commit)
            subject.written_at = commits[writer].seconds
        for moment in subject.moments:
            earlier = (name for name, each in commits.items() if each.seconds <= moment.seconds)
            if base := moment.commit if moment.commit in commits else next(earlier, ""):
                # The code that it describes was often uncommitted, and came with the next commit.
                following = (name for name in reversed(commits) if base in commits[name].parents)
                found |= {base, next(following, base)}
            elif not subject.is_committed:
                found.add(self.oldest_commit)
        return found

    def _removers(self, subjects: list[Subject], likely_files: Iterable[str]) -> dict[str, str]:
        """The names that held and are gone, each with the commit that removed it if git has one."""
        history = self.history
        if not (held := {name for subject in subjects for name in subject.held_names}):
            return {}
        cited = (path for subject in subjects for path in subject.held_paths.values())
        code = names.committed_code(history, [*likely_files, *cited, *history.files])
        gone = names.absent(held, code)
        # A save also verifies code that is yet to be committed.
        verified = {name for s in subjects if s.is_verified for name in s.held_names & gone}
        gone -= verified - names.absent(verified, names.uncommitted_code(history))
        if not gone:
            return {}
        since = min(subject.written_at for subject in subjects if subject.held_names & gone)
        newer = sum(commit.seconds >= since for commit in history.commits.values())
        found = names.removers(history, gone, newer + OLDER_COMMITS_READ)
        # A name may live on in a file that a partial clone lacks.
        return found if history.lacks_a_file else dict.fromkeys(gone, "") | found

    def _marks(self, subject: Subject, removers: dict[str, str]) -> list[Mark]:
        gone = sorted(subject.held_names & removers.keys())
        lost = (name for name in gone if name not in subject.claims.departing)
        marks = [*self._path_marks(subject), *(Mark(NAME, name, removers[name]) for name in lost)]
        # What no commit took away may be another branch's, unless the memory came with this one.
        return [m for m in marks if m.commit or subject.is_committed or self.history.is_shallow]

    def _path_marks(self, subject: Subject) -> list[Mark]:
        marks: dict[str, Mark] = {}
        for cited in subject.claims.paths:
            # A listed path is meant to exist, also if it had gone before the memory was written.
            listed = joined(self.prefix, cited) if cited in subject.claims.listed else ""
            path = subject.held_paths.get(cited, listed)
            if not path or path in self.now or (subject.is_verified and path in self._new_work):
                continue
            commit, last = self.log.fate(path, subject.written_at)
            kind = RENAMED if last in self.now else DELETED
            is_lost = commit or cited in subject.held_paths
            still_fits = last in self.meanings(subject, cited, self.now)
            is_told = kind == DELETED and cited in subject.claims.departing
            if is_lost and not (still_fits or is_told):
                now = self.from_root(last) if last != path else ""
                marks.setdefault(path, Mark(kind, self.from_root(path), commit, now))
        return list(marks.values())
