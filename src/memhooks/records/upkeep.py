"""What time does to records. A wrong clock can only retire one, and that is undone later."""

from __future__ import annotations

import os
import time

from memhooks.core.errors import MemError
from memhooks.records.categories import FOLDERS
from memhooks.records.record import EXPIRED, Record
from memhooks.records.store import Store
from memhooks.text.wording import DAY

# Recall leaves out what has expired, retired or not, so a large store may be swept bit by bit.
SWEPT_AT_A_START = 200
CHANGED_AT_A_START = 25


def expire_personal(store: Store) -> None:
    """For a session's start: quick at any size, and it leaves `git status` clean."""
    paths = [
        (folder, name)
        for folder, (private, _) in store.folders.items()
        if private and os.path.isdir(folder)
        for name in os.listdir(folder)
    ]
    start = int.from_bytes(os.urandom(4), "big") % max(len(paths), 1)
    chosen = (os.path.join(*path) for path in (paths[start:] + paths[:start])[:SWEPT_AT_A_START])
    due = [path for path in chosen if _is_due(store, _readable(store, path))]
    if due:
        with store.lock():
            for path in due[:CHANGED_AT_A_START]:
                record = _readable(store, path)  # Again, now that nobody else can change it.
                if record and _is_due(store, record):
                    _follow_clock(store, record)


def collect_garbage(store: Store) -> dict[str, list[str]]:
    """Clear out what was retired before the grace period, and retire what has expired."""
    from memhooks.records.lifecycle import set_status

    archive = store.settings["delete.archive_retired"]
    deadline = time.time() - store.settings["delete.grace_period_days"] * DAY
    done: dict[str, list[str]] = {"archived" if archive else "deleted": [], "expired": []}
    with store.lock():
        for record in store.each_record():
            if record.in_conflict:
                continue
            if _is_due(store, record):
                _follow_clock(store, record)
                outcome = "restored" if record.status == "active" else "expired"
            elif record.status != "retired" or not _is_before(record, deadline):
                continue
            elif record.is_dismissed or (archive and not (record.is_capture and record.private)):
                set_status(store, record, "archived", record.retired_reason, record.superseded_by)
                outcome = "archived"
            else:
                store.delete(record)
                outcome = "deleted"
            done.setdefault(outcome, []).append(record.id)
    return done


def _is_before(record: Record, deadline: float) -> bool:
    retired_at = record.seconds("retired_at")
    return retired_at is not None and retired_at <= deadline


def _is_due(store: Store, record: Record | None) -> bool:
    """Whether it has expired, or was retired as expired by a clock that has since gone back."""
    if record is None or record.in_conflict:
        return False
    if record.status == "active":
        return record.is_expired(store.settings)
    is_early = (
        record.retired_reason == EXPIRED and (record.seconds("retired_at") or 0) > time.time()
    )
    return record.status == "retired" and is_early and not record.is_expired(store.settings)


def _follow_clock(store: Store, record: Record) -> None:
    from memhooks.records.lifecycle import set_status  # Most sessions start with nothing due.

    if record.status == "active":
        set_status(store, record, "retired", EXPIRED)
    else:
        set_status(store, record, "active", "It had expired by a clock that was ahead")


def _readable(store: Store, path: str) -> Record | None:
    try:
        return store.read(path) if path.endswith(".json") and not os.path.islink(path) else None
    except (OSError, MemError):
        return None  # The index reports it.


def crowding(store: Store) -> list[str]:
    most = store.settings["max_memories_per_category"]
    counts = {category: store.index().count(category) for category in FOLDERS} if most else {}
    return [
        f"{category} has {count} active records; max_memories_per_category is {most}"
        for category, count in counts.items()
        if count > most
    ]
