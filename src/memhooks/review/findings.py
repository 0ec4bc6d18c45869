"""What needs a person's attention in a store. `mem review` and the report page both show this."""

from __future__ import annotations

from shlex import quote
from typing import Any

from memhooks.core import files
from memhooks.recall import always
from memhooks.recall.feedback import OVERRIDES_THAT_STOP, Feedback
from memhooks.recall.lines import line_of
from memhooks.records.conflicts import unmerged_records
from memhooks.records.record import Record
from memhooks.review import lessons
from memhooks.review.kinds import FOR_THE_TEAM, KINDS, OF_A_DOCUMENT, SUPERSEDED
from memhooks.review.pairs import Pairs
from memhooks.staleness.checking import current_marks
from memhooks.text.secrets import mask, mask_all
from memhooks.text.wording import one_line, some, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store

Item = dict[str, Any]
MARKS_NAMED = 5
LINE_LIMIT = 200


class Review:
    """One pass over the store. It keeps paths, and reads a memory again only to describe it.

    Followed from top to bottom, its advice retires no record in favour of one that it retires too.
    """

    def __init__(self, store: Store, personal: bool = True) -> None:
        self.store = store
        self.marks = store.use_marks(current_marks(store))
        # kind: {a memory's path: the path of the one that stays in its place, if there is one}
        self._found: dict[str, dict[str, str]] = {kind: {} for kind in KINDS}
        self._times_said: dict[str, int] = {}
        self._is_personal = personal
        self._feedback = Feedback(store.project)
        records = self._noted(store.each_record(private=None if personal else False))
        for kind, loser, winner in Pairs(store, records).decided():
            self._found[kind][loser] = winner
            for later in list(KINDS)[list(KINDS).index(kind) + 1 :]:
                self._found[later].pop(loser, "")
        for document in store.documents():
            if not document.is_outdated and (personal or not document.private):
                self._note_marks(document)

    def ids(self) -> dict[str, list[str]]:
        """Of a pair, both."""
        return {
            kind: [self._id_of(path) for path in {**found, **dict.fromkeys(found.values())} if path]
            for kind, found in self._found.items()
        }

    def items(self, most_of_a_kind: int | None = None) -> Iterator[Item]:
        for kind in KINDS:
            for memory in self.store.read_memories(self.paths(kind)[:most_of_a_kind]):
                yield self.item(kind, memory)

    def paths(self, kind: str) -> list[str]:
        """The most repeated first."""
        return sorted(self._found[kind], key=lambda path: -self._times_said.get(path, 0))

    def item(self, kind: str, memory: Memory) -> Item:
        """Masked. `others` are the ids that it is paired with, and `lines` describe those."""
        other = self._found[kind][memory.path]
        others = self.store.read_memories([other]) if other else self._proposed(kind, memory)
        facts = {"id": quote(memory.id), "other": files.stem(other)}
        facts["marks"] = some([mark.text for mark in self.marks.all(memory)], MARKS_NAMED)
        wording, end, quotes, comes_up = OF_A_DOCUMENT, None, [], ""
        if isinstance(memory, Record):
            has_successor = memory.superseded_by or self.store.paths_of(memory.successor)
            wording = SUPERSEDED if kind == "retired" and has_successor else KINDS[kind]
            facts |= {"learned": lessons.origin(memory, others), "successor": memory.successor}
            end, comes_up = memory.end(self.store.settings), lessons.occasions(memory)
            quotes = lessons.quotes(memory)
            if kind == "unreviewed" and lessons.suits_the_team(memory):
                wording = FOR_THE_TEAM
        choices = {label: command.format(**facts) for label, command in wording.choices.items()}
        line, *lines = (one_line(line_of(self.store, m), LINE_LIMIT) for m in (memory, *others))
        return {
            "kind": kind,
            "id": memory.id,
            "title": mask(memory.title),
            "line": line,
            "file": self.store.project.shown(memory.path),
            "private": memory.private,
            "reason": mask(one_line(wording.reason.format(**facts))),
            "command": next(iter(choices.values())),
            "choices": choices,
            "others": [each.id for each in others],
            "lines": lines,
            "quotes": mask_all(quotes),
            "comes_up": mask(one_line(comes_up)),
            "ends_at": timestamp(end) if end else "",
        }

    def _noted(self, records: Iterable[Record]) -> Iterator[Record]:
        """Note what each record shows by itself, and pass it on to be compared."""
        has_always, unmerged = False, unmerged_records(self.store)
        for record in records:
            has_always |= record.always
            is_retired = record.status == "retired" and not record.is_dismissed
            in_conflict = record.in_conflict or record.path in unmerged
            self._note(record, conflict=in_conflict, retired=is_retired)
            if record.status == "active":
                is_expired = record.is_expired(self.store.settings)
                self._note(record, unreviewed=record.unreviewed, expired=is_expired)
                self._note_marks(record)
                if self._is_personal and record.check:
                    overrides = self._feedback.overrides(record)
                    self._note(record, overridden=overrides >= OVERRIDES_THAT_STOP)
            if record.is_lesson:
                self._times_said[record.path] = record.times_said
            yield record
        for record in always.overflow(self.store) if has_always else ():
            self._note(record, overflow=self._is_personal or not record.private)

    def _note(self, memory: Memory, **kinds: bool) -> None:
        for kind in filter(kinds.__getitem__, kinds):
            self._found[kind][memory.path] = ""

    def _note_marks(self, memory: Memory) -> None:
        marks = self.marks.all(memory)
        is_stale = any(mark.is_stale for mark in marks)
        self._note(memory, stale=is_stale, moved=bool(marks) and not is_stale)

    def _proposed(self, kind: str, memory: Memory) -> list[Memory]:
        """The records that keeping or sharing this one would retire."""
        if kind != "unreviewed" or not isinstance(memory, Record):
            return []
        ids = dict.fromkeys([memory.supersedes, *memory.proposed_to_replace])
        paths = [path for each in ids for path in self.store.paths_of(each)]
        return [old for old in self.store.read_hits(paths) if old.status == "active"]

    def _id_of(self, path: str) -> str:
        return files.stem(path) if path.endswith(".json") else self.store.library().id_of(path)
