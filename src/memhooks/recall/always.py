"""The records that bear on every change, and so come once in each context."""

from __future__ import annotations

from memhooks.recall.by_call import records_of, triggered
from memhooks.records.triggers import is_tentative

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.recall.history import RecallHistory
    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record
    from memhooks.records.store import Store

# In characters. A longer record is cut to fit, and so cannot crowd out the others.
BUDGET = 2000
LONGEST = 300


def overflow(store: Store) -> list[Record]:
    """Those for which the budget has no room."""
    left_out = _split(records_of(store, triggered(store, "always", [""])))[1]
    return [record for record in left_out if record.always]


def due(store: Store, history: RecallHistory) -> list[Memory]:
    """Those that the context has not had. Once it has had all, none is read until one changes."""
    if not (hits := triggered(store, "always", [""])):
        return []
    state = " ".join(hit.entry.stamp for hit in hits)
    if history.has_all_of(state):
        return []
    from memhooks.recall.delivery import unseen

    memories = unseen(store, history, _split(records_of(store, hits))[0])
    if not memories:
        history.note_all_of(state)
    return memories


def _split(records: list[Record]) -> tuple[list[Record], list[Record]]:
    records = [record for record in records if not record.is_outdated]
    records.sort(key=lambda record: (not record.always, is_tentative(record)))
    room = BUDGET
    for count, record in enumerate(records):
        room -= min(len(record.title) + len(record.gist()), LONGEST)
        if room < 0:
            return records[:count], records[count:]
    return records, []
