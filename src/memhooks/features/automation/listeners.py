"""A saved record takes the place of the captures that say the same, and goes to the outbox."""

from __future__ import annotations

from memhooks.graphiti import outbox
from memhooks.records.captures import nearest, settle
from memhooks.records.comparison import SAME, relation
from memhooks.records.record import Record, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.records.listening import PendingSave
    from memhooks.records.store import Store


def on_record_saved(store: Store, record: Record, draft_name: str) -> None:
    if not record.private or record.is_raw_capture:
        outbox.queue(store.project, record, record.origin or "manual")
    if record.is_capture:
        return
    text = " ".join([record.title, *texts(record.content)])
    captures = [other for other in nearest(store, text) if other.is_raw_capture]
    keys = [c.fact for c in captures if relation(c, record) == SAME]
    if keys:
        settle(store, keys)


def on_status_changed(store: Store, record: Record) -> None:
    if not record.private:
        outbox.queue(store.project, record, record.status)


def before_save(store: Store, saving: PendingSave) -> None:
    if not saving.target and store.settings["automation.rules.enabled"]:
        saving.remarks.append("Captured 1 new memory")
