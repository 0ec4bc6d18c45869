"""Which lines of prose rest on a record that no longer holds."""

from __future__ import annotations

import re
from functools import cached_property

from memhooks.core.errors import MemError
from memhooks.core.reversals import RECORD_LINK, Reversals
from memhooks.records.categories import FOLDERS
from memhooks.records.store import PERSONAL_ONLY, Store
from memhooks.text.secrets import mask
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.records.comparison import Change
    from memhooks.records.record import Record

# A line with a link is checked in any case. The others are compared with this many records.
NEWEST_ENDED = 200
LONGEST_LINE = 3000


class RecordReversals(Reversals):
    def __init__(self, project: Project) -> None:
        self._store = Store(project)

    def note(self, line: str) -> str:
        """A link or an id ties a line for certain. Without either, its words are compared."""
        line = line[-LONGEST_LINE:]
        if linked := re.findall(RECORD_LINK, line):
            return next(filter(None, map(self._standing, linked)), "")
        if not line.strip() or not self._superseded:
            return ""
        from memhooks.records.comparison import SAME, chosen_terms, relation

        words, terms = set(re.findall(r"\w+(?:-\w+)+", line)), chosen_terms(line)
        for old, new, change in self._superseded:
            # A duplicate has a successor too, which changes nothing.
            is_overtaken = change.is_missed_by(terms) and relation(old, new) != SAME
            if new.id not in words and (old.id in words or is_overtaken):
                return f"{'' if old.id in words else 'probably '}{_superseded_by(new)}"
        return ""

    def of_the_team(self) -> dict[str, str]:
        return {
            old.id: f"{_named(old)} was superseded by {_named(new)}"
            for old, new, _ in self._superseded
            if not (old.private or new.private or old.source)
        }

    def link(self, record_id: str) -> str:
        record = self._store.find(record_id)
        if record.private:
            raise MemError(f"{record_id} is personal, and master.md is the team's")
        if record.status != "active":
            raise MemError(f"{record_id} no longer holds: {self._standing(record_id)}")
        return f"[record]({FOLDERS[record.category]}/{record.id}.json)"

    @cached_property
    def _superseded(self) -> list[tuple[Record, Record, Change]]:
        try:
            paths = self._store.index().inactive(NEWEST_ENDED, [PERSONAL_ONLY])
        except (OSError, MemError):
            return []  # The store's own hook reports it. The text must still be shown.
        if not paths:
            return []
        from memhooks.records.comparison import Change  # Its patterns are slow to compile.

        pairs = ((old, self._latest(old)) for old in self._store.read_hits(paths))
        return [(old, new, Change(old, new)) for old, new in pairs if new is not old]

    def _standing(self, record_id: str) -> str:
        if not self._store.paths_of(record_id):
            return "its record was deleted"
        record = self._read(record_id)
        if record is None or record.status == "active":
            return ""
        latest = self._latest(record)
        if latest is record:
            return f"its record was {record.status}"
        return _superseded_by(latest)

    def _latest(self, record: Record) -> Record:
        """The end of the chain of its successors; the record itself if it has none."""
        seen = {record.id}
        while record.status != "active" and (successor := self._read(record.successor)):
            if successor.id in seen:
                break
            record = successor
            seen.add(record.id)
        return record

    def _read(self, record_id: str) -> Record | None:
        try:
            return self._store.find(record_id, to_change=False)
        except (OSError, MemError):
            return None


def _superseded_by(record: Record) -> str:
    ended = "" if record.status == "active" else f", which was {record.status}"
    return f"superseded by {_named(record)}{ended}"


def _named(record: Record) -> str:
    return f'{record.id} "{one_line(mask(record.title), 80)}"'
