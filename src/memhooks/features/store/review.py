"""What needs a person's attention in a store. `mem review` and the report page both show this."""

from __future__ import annotations

from memhooks.core import files
from memhooks.features.store.showing import checked
from memhooks.recall.by_prompt import still_holds
from memhooks.recall.lines import line_of
from memhooks.records.comparison import Contradictions
from memhooks.records.record import Record
from memhooks.search.duplicates import near_duplicates
from memhooks.staleness.checking import current_marks
from memhooks.text.secrets import mask
from memhooks.text.wording import one_line, some, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store
    from memhooks.search.document import Document

# kind: its heading. The most urgent comes first.
KINDS = {
    "conflict": "In a merge conflict",
    "rivals": "Replace the same record",
    "contradiction": "Seem to contradict each other",
    "stale": "No longer match the code",
    "moved": "Cite files that have moved",
    "duplicate": "Say the same",
    "unreviewed": "Captured, and not yet reviewed",
    "expired": "Expired",
    "retired": "Retired",
}
# kind: (the reason, the command)
WORDING = {
    "conflict": ("Git could not merge two versions of it.", "mem resolve {id}"),
    "rivals": (
        "It and {others} replace the same record. Retire one, or `mem confirm` both if both hold.",
        'mem retire {id} --reason "{other} holds instead"',
    ),
    "contradiction": (
        "It seems to contradict {others}. Retire one, or `mem confirm` both if both hold.",
        'mem retire {id} --reason "{other} holds instead"',
    ),
    "stale": ("{marks}. Confirm it if it still holds; if not, replace it.", "mem confirm {id}"),
    "moved": ("{marks}. Confirming it takes over the new paths.", "mem confirm {id}"),
    "duplicate": (
        "It says the same as {others}. Retire one of them.",
        'mem retire {id} --reason "Duplicate of {other}"',
    ),
    "unreviewed": (
        "It was saved automatically. Keep it, share it or retire it.",
        "mem promote {id}",
    ),
    "expired": ("It has expired, and is no longer recalled.", "mem archive {id}"),
    "retired": ("It is retired, and can be brought back until `mem gc` runs.", "mem restore {id}"),
}
OTHERS_NAMED = 3
MARKS_NAMED = 5
LINE_LIMIT = 200


def items(store: Store, personal: bool = True) -> list[dict[str, Any]]:
    """Every finding, masked, as `Review.items` gives it."""
    return list(Review(store, personal).items())


class Review:
    """One pass over the store. It keeps paths, and reads a memory again only to describe it."""

    def __init__(self, store: Store, personal: bool = True) -> None:
        self._store = store
        self._marks = checked(store, current_marks)
        # kind: {a memory's path: the paths of those that it is paired with}
        self._found: dict[str, dict[str, tuple[str, ...]]] = {kind: {} for kind in KINDS}
        self._active: list[str] = []
        self._contradictions = Contradictions()
        # position in `_active`: (when it was created, when it was confirmed)
        self._confirmed: dict[int, tuple[float, float]] = {}
        # id: the id that it supersedes
        self._predecessors: dict[str, str] = {}
        records = store.each_record(private=None if personal else False)
        for first, second in near_duplicates(self._noted(records)):
            self._pair("duplicate", self._active[first], self._active[second])
        self._pair_rivals()
        for first, second in self._contradictions.pairs():
            self._pair_unless_settled("contradiction", first, second)
        for document in filter(still_holds, store.documents()):
            if personal or not document.private:
                self._note_marks(document)

    def ids(self) -> dict[str, list[str]]:
        return {kind: list(map(self._id_of, paths)) for kind, paths in self._found.items()}

    def items(self, most_of_a_kind: int | None = None) -> Iterator[dict[str, Any]]:
        """`others` are the ids that it is paired with. `ends_at` is empty if it never expires."""
        for kind, found in self._found.items():
            for memory in self._store.read_memories(list(found)[:most_of_a_kind]):
                yield self._item(kind, memory, list(map(self._id_of, found[memory.path])))

    def _noted(self, records: Iterable[Record]) -> Iterator[Document]:
        """Note what each record shows by itself, and pass the active ones on to be compared."""
        for record in records:
            is_active = record.status == "active"
            is_expired = is_active and record.is_expired(self._store.settings)
            self._note(record, conflict=record.in_conflict, retired=record.status == "retired")
            if record.supersedes:
                self._predecessors[record.id] = record.supersedes
            if not is_active:
                continue
            self._note(record, unreviewed=record.unreviewed, expired=is_expired)
            self._note_marks(record)
            if still_holds(record) and not is_expired:
                self._contradictions.add(len(self._active), record)
            if record.is_confirmed:
                times = (record.seconds("created_at") or 0, record.seconds("updated_at") or 0)
                self._confirmed[len(self._active)] = times
            self._active.append(record.path)
            yield record.document()

    def _note(self, memory: Memory, **kinds: bool) -> None:
        for kind in filter(kinds.__getitem__, kinds):
            self._found[kind][memory.path] = ()

    def _note_marks(self, memory: Memory) -> None:
        marks = self._marks.all(memory)
        is_stale = any(mark.is_stale for mark in marks)
        self._note(memory, stale=is_stale, moved=bool(marks) and not is_stale)

    def _pair(self, kind: str, first: str, second: str) -> None:
        found = self._found[kind]
        for path, other in ((first, second), (second, first)):
            if other not in (others := found.get(path, ())):
                found[path] = (*others, other)[:OTHERS_NAMED]

    def _pair_rivals(self) -> None:
        """Active records whose lines of predecessors meet."""
        heirs: dict[str, int] = {}
        for position, path in enumerate(self._active):
            old = files.stem(path)
            while (old := self._predecessors.get(old, "")) and old not in heirs:
                heirs[old] = position
            if old and heirs[old] != position:
                self._pair_unless_settled("rivals", heirs[old], position)

    def _pair_unless_settled(self, kind: str, first: int, second: int) -> None:
        paths = self._active[first], self._active[second]
        is_listed = paths[1] in self._found["rivals"].get(paths[0], ())
        if not (is_listed or self._replaces(*paths) or self._both_hold(first, second)):
            self._pair(kind, *paths)

    def _replaces(self, first: str, second: str) -> bool:
        """Until it is shared, a personal record stands beside the team's that it replaces."""
        ids = {files.stem(first), files.stem(second)}
        return any(self._predecessors.get(each) in ids for each in ids)

    def _both_hold(self, first: int, second: int) -> bool:
        """Whether each was confirmed when the other was there."""
        if not (first in self._confirmed and second in self._confirmed):
            return False
        created, confirmed = zip(self._confirmed[first], self._confirmed[second])
        return bool(max(created) <= min(confirmed))

    def _id_of(self, path: str) -> str:
        return files.stem(path) if path.endswith(".json") else self._store.library().id_of(path)

    def _item(self, kind: str, memory: Memory, others: list[str]) -> dict[str, Any]:
        from shlex import quote

        reason, command = WORDING[kind]
        marks = some([mark.text for mark in self._marks.all(memory)], MARKS_NAMED)
        end = memory.end(self._store.settings) if isinstance(memory, Record) else None
        return {
            "kind": kind,
            "id": memory.id,
            "title": mask(memory.title),
            "line": one_line(line_of(self._store, memory), LINE_LIMIT),
            "file": self._store.project.shown(memory.path),
            "private": memory.private,
            "reason": mask(one_line(reason.format(others=", ".join(others), marks=marks))),
            "command": command.format(id=quote(memory.id), other="".join(others[:1])),
            "others": others,
            "ends_at": timestamp(end) if end else "",
        }
