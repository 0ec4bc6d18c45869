"""What time does to records: expiry, garbage collection, and what is due for review."""

from __future__ import annotations

import time

from memhooks.features.store.lifecycle import set_status
from memhooks.features.store.record import FOLDERS, Record, document_of
from memhooks.features.store.store import Store
from memhooks.text.wording import DAY


def expire(store: Store, private: bool | None) -> list[str]:
    """Retire expired records, and delete expired captures. Returns their ids."""
    with store.lock():
        records = store.records(private=private)
        due = [r for r in records if r.status != "archived" and r.is_expired(store.settings)]
        due = [record for record in due if record.is_capture or record.status == "active"]
        for record in due:
            if record.is_capture and record.private:
                store.delete(record)
            else:
                set_status(store, record, "retired", "Expired")
    return [record.id for record in due]


def collect_garbage(store: Store) -> dict[str, list[str]]:
    archive = store.settings["delete.archive_retired"]
    deadline = time.time() - store.settings["delete.grace_period_days"] * DAY
    with store.lock():
        retired = [record for record in store.records() if record.status == "retired"]
        due = [r for r in retired if (r.seconds("retired_at") or float("inf")) <= deadline]
        for record in due:
            if archive:
                set_status(store, record, "archived", record.data.get("retired_reason") or "")
            else:
                store.delete(record)
    return {
        "archived" if archive else "deleted": [r.id for r in due],
        "expired": expire(store, None),
    }


def due_for_review(store: Store) -> dict[str, list[Record]]:
    from memhooks.search.duplicates import near_duplicates

    records = store.records()
    active = [record for record in records if record.status == "active"]
    pairs = near_duplicates([document_of(record.data) for record in active])
    return {
        "unreviewed": [record for record in active if record.data.get("unreviewed")],
        "stale": [record for record in active if record.missing_files(store.project.root)],
        "duplicate": [active[n] for n in dict.fromkeys(n for pair in pairs for n in pair)],
        "expired": [record for record in active if record.is_expired(store.settings)],
        "retired": [record for record in records if record.status == "retired"],
    }


def crowding(store: Store) -> list[str]:
    most = store.settings["max_memories_per_category"]
    counts = {category: store.index().count(category) for category in FOLDERS} if most else {}
    return [
        f"{category} has {count} active records; max_memories_per_category is {most}"
        for category, count in counts.items()
        if count > most
    ]
