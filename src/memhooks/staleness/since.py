"""The team's memories that a change bears on, and those that it has made stale."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.search.paths import is_glob, matches, normal
from memhooks.staleness import names, refresh
from memhooks.staleness.claims import SHAPED_LIKE_CODE
from memhooks.staleness.comparison import Comparison, Subject
from memhooks.staleness.history import History
from memhooks.staleness.subjects import Subjects, in_batches
from memhooks.staleness.tree import Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store
    from memhooks.staleness.marks import Mark

DEEPEN = (
    "This clone is shallow: run `git fetch --unshallow`, "
    "or check out with `fetch-depth: 0` on GitHub and `GIT_DEPTH: 0` on GitLab."
)


class Affected(NamedTuple):
    """Paths are from the project's root."""

    id: str
    title: str
    file: str
    # The changed files that it cites, or in which a line with one of its names was changed.
    touched: list[str]
    marks: list[Mark]

    @property
    def is_stale(self) -> bool:
        return any(mark.is_stale for mark in self.marks)


def affected(store: Store, ref: str) -> list[Affected]:
    """The change is what HEAD has committed since it parted from `ref`. Stale ones come first."""
    history = _history_since(store.project, ref)
    subjects = Subjects(store, history)
    comparison = Comparison(history, store.project.checkout.prefix)
    change = _Change(comparison)
    found = []
    for batch in in_batches(store):
        memories = [memory for memory in batch if not memory.private]
        each = [subjects.subject(memory) for memory in memories]
        results = zip(memories, change.touched(memories, each), comparison.marks(each))
        for memory, touched, marks in results:
            if (marks := subjects.unaccepted(memory, marks)) or touched:
                file = comparison.from_root(subjects.file_of(memory))
                found.append(Affected(memory.id, memory.title, file, touched, marks))
    return sorted(found, key=lambda memory: (not memory.is_stale, memory.id))


def _history_since(project: Project, ref: str) -> History:
    git = Git(project.root, timeout=60)
    head = git.ask("rev-parse", "-q", "--verify", "HEAD")
    if not head:
        raise MemError(f"{project.root} has no commits in git, so there is nothing to compare.")
    other = git.ask("rev-parse", "-q", "--verify", "--end-of-options", ref + "^{commit}")
    if base := other and git.ask("merge-base", other, head):
        return History(project.checkout.top, head, floor=base)
    cause = f"{ref} and HEAD have no commit in common" if other else f"git does not know {ref}"
    advice = [] if other else ["Check the name, or fetch it."]
    is_shallow = bool(refresh.depth(project))
    raise MemError(" ".join([f"{cause}.", *advice, *[DEEPEN] * is_shallow]))


class _Change:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        history = comparison.history
        [changes] = history.differences([(history.floor, history.head)])
        self._files = {change.path or change.old_path for change in changes}
        self._tree = Tree(self._files.union(history.files))
        self._spelled = {path: normal(comparison.from_root(path)) for path in self._files}

    def touched(self, memories: list[Memory], subjects: list[Subject]) -> list[list[str]]:
        """A word such as `error` is in every change, so only names shaped like code count."""
        quoted = (name for subject in subjects for name in subject.claims.names)
        wanted = names.Names(filter(SHAPED_LIKE_CODE.search, quoted))
        files_with = defaultdict(set)
        for _, path, text in self._comparison.history.removed_text():
            for name in wanted.in_text(text) if names.is_code(path) else ():
                files_with[name].add(path)
        touched = []
        for memory, subject in zip(memories, subjects):
            files = self._listed(memory) | self._named(subject)
            files.update(*(files_with.get(name, ()) for name in subject.claims.names))
            files = (files & self._files) - {subject.file}
            touched.append(sorted(map(self._comparison.from_root, files)))
        return touched

    def _listed(self, memory: Memory) -> set[str]:
        """A listed path may be a folder or a glob."""
        patterns = [normal(listed) for listed in memory.related_files]
        return {
            path
            for path, spelled in self._spelled.items()
            for pattern in patterns
            if f"{spelled}/".startswith(f"{pattern}/")
            or (is_glob(pattern) and matches(pattern, spelled))
        }

    def _named(self, subject: Subject) -> set[str]:
        meant = (self._comparison.meanings(subject, p, self._tree) for p in subject.claims.paths)
        return {paths[0] for paths in meant if len(paths) == 1}
