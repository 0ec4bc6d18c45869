"""Every change to a record."""

from __future__ import annotations

import os
import re
import time
from itertools import islice
from unicodedata import normalize

from memhooks.core.errors import MemError
from memhooks.records.listening import announce
from memhooks.records.record import CONFIRMED, EXPIRED, Record, title_key
from memhooks.records.sharing import MADE_ID, remove_private_text
from memhooks.records.store import PERSONAL_ONLY, Store
from memhooks.records.validation import DRAFT_FIELDS
from memhooks.text.secrets import MASK, mask, mask_all
from memhooks.text.wording import DAY, one_line, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

KEPT_CHANGES = 50
LOGGED_VALUE_LIMIT = 500
LOGGED_ITEMS, LOGGED_ITEM_LIMIT = 15, 200
UNREVIEWED_FIELDS = ("unreviewed", "expires_at", "fact")
STATUS_FIELDS = ("retired_at", "retired_reason", "archived_at", "archived_reason", "superseded_by")
MOVES = {"retire": "retired", "archive": "archived", "restore": "active"}


def create(store: Store, draft: dict[str, Any], private: bool) -> Record:
    """`draft` is valid."""
    category, now = draft["category"], timestamp()
    if not store.settings[f"categories.{category}.enabled"]:
        raise MemError(f"categories.{category}.enabled is off, so nothing was saved")
    private = private or category == PERSONAL_ONLY
    store.index()  # A cold one is built before the lock is taken.
    with store.lock():
        store.index().refresh()
        if old := just_retired(store, draft):
            raise MemError(
                f"{old.id} has this title and was retired less than 24 hours ago. "
                f"To bring it back: mem restore {old.id}"
            )
        if draft.get("supersedes"):
            _require_replaceable(store, "", draft["supersedes"])
        record_id = _new_id(store, draft)
        data = {"schema_version": "1.0", "category": category, "id": record_id}
        data |= {"title": draft["title"], "created_at": now, "updated_at": now}
        data |= {key: value for key, value in draft.items() if value is not None}
        whole = {**data, "record_status": "active", "changes": [], "times_updated": 0}
        record = Record(
            os.path.join(store.folder(category, private), f"{record_id}.json"), whole, private
        )
        _write(store, record, replacing=[record.supersedes])
        if category == PERSONAL_ONLY and not record.is_capture:
            _roll_window(store, record)
    return record


def update(store: Store, record: Record, fields: dict[str, Any], summary: str) -> None:
    """Give a record these fields. The caller took the lock before reading it.

    If they include `changes`, that is the whole history afterwards.
    """
    old, new = _flat(record.data), _flat({**record.data, **fields})
    changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
    if not changed:
        return
    replaced = fields["supersedes"] if "supersedes" in changed else ""
    if replaced:
        _require_replaceable(store, record.id, replaced)
    edits = [name for name in changed if name.partition(".")[0] in DRAFT_FIELDS]
    for name in edits:
        _log(record, summary or f"Changed {name}", **logged(name, old.get(name), new.get(name)))
    record.change(**fields)
    record.change(updated_at=timestamp(), times_updated=record.times_updated + bool(edits))
    _write(store, record, replacing=[replaced])


def move(store: Store, record_id: str, verb: str, reason: str = "", successor: str = "") -> Record:
    """A lesson that is ended in this way, with no successor, is dismissed."""
    result = MOVES[verb]
    with store.lock():
        record = store.find(record_id)
        if record.status == result:
            return record
        if "active" not in (record.status, result):
            raise MemError(f"{record_id} is {record.status}. First run `mem restore {record_id}`.")
        if successor and (successor == record_id or store.find(successor).status != "active"):
            raise MemError(f"{successor} cannot take its place: that needs another, active record")
        if result == "active" and (record.seconds("expires_at") or time.time()) < time.time():
            record.change(expires_at=None)  # Or the next session would retire it again.
        if record.is_lesson and record.private:
            is_dismissed = result != "active" and not successor
            record.change(lesson={**record.lesson, "dismissed": is_dismissed})
        set_status(store, record, result, reason, successor)
    return record


def promote(store: Store, record_id: str, share: bool) -> Record:
    """Mark a record as reviewed; with `share`, also move it to the team.

    A lesson then replaces what it proposed to.
    """
    with store.lock():
        personal = record = store.find(record_id)
        if share and record.category == PERSONAL_ONLY:
            raise MemError(f"{record_id} is a session summary, and those stay personal")
        if record.is_lesson and record.status != "active":
            raise MemError(f"{record_id} is {record.status}. First run `mem restore {record_id}`.")
        if share and record.private:
            record = _for_the_team(store, personal)
        if record is not personal or record.unreviewed or record.proposed_to_replace:
            record.change(**reviewed_fields(record))
            _log(record, "Shared" if share else "Reviewed")
            _write(store, record, replacing=[record.supersedes, *record.proposed_to_replace])
        if record is not personal:
            store.delete(personal)
    return record


def reviewed_fields(record: Record) -> dict[str, Any]:
    """What changes in a record when a person has reviewed it."""
    lesson = {key: value for key, value in record.lesson.items() if key != "tentative"}
    return dict.fromkeys(UNREVIEWED_FIELDS) | ({"lesson": lesson} if record.is_lesson else {})


def confirm(store: Store, record: Record, related_files: list[str]) -> None:
    """Note that a record still holds, with these paths. The caller has the lock."""
    details = {}
    if related_files != record.related_files:
        details = logged("related_files", record.related_files, related_files)
        record.change(related_files=related_files)
    _log(record, CONFIRMED, **details)
    _write(store, record)


def set_status(store: Store, record: Record, status: str, reason: str, successor: str = "") -> None:
    """The caller has the lock."""
    _change_status(record, status, reason, successor)
    _write(store, record)
    announce(store, "on_status_changed", record)


def _change_status(record: Record, status: str, reason: str, successor: str) -> None:
    # `gc` carries the reason over from the retirement.
    reason = reason if reason == record.retired_reason else one_line(mask(reason), 300)
    reason = reason or (f"Superseded by {successor}" if successor else "")
    was_updated_at = record.updated_at
    values = {"field": "record_status", "old_value": record.status, "new_value": status}
    _log(record, reason or f"Made {status}", **values)
    if reason == EXPIRED:
        record.change(updated_at=was_updated_at)  # Retention counts from it.
    record.change(**dict.fromkeys(STATUS_FIELDS))
    record.change(record_status=status, superseded_by=successor or None)
    if status != "active":
        why = reason or "No reason given"
        record.change(**{f"{status}_at": timestamp(), f"{status}_reason": why})


def _write(store: Store, record: Record, replacing: Sequence[str] = ()) -> None:
    """Write a record, and in the same step retire those of these that it may replace."""
    named = (each for each in dict.fromkeys(replacing) if each not in ("", record.id))
    found = (store.find(each, to_change=False) for each in named if store.paths_of(each))
    replaced = [old for old in found if _may_replace(record, old)]
    for old in replaced:
        _change_status(old, "retired", "", record.id)
    for each in (record, *replaced):
        if not each.private:
            remove_private_text(store, each, being_shared=[record.id])
    store.write(record, *replaced)
    for old in replaced:
        announce(store, "on_status_changed", old)


def _may_replace(new: Record, old: Record) -> bool:
    """The team's records wait until the new one is shared, and reviewed ones until it is kept."""
    needs_review = new.is_lesson and new.unreviewed and not old.unreviewed
    needs_sharing = new.private and not old.private
    return old.status == "active" and not (old.source or needs_review or needs_sharing)


def _for_the_team(store: Store, personal: Record) -> Record:
    """The record without the traces of what it said earlier: its history, and an outdated id."""
    record_id = personal.id
    if personal.times_updated or re.fullmatch(MADE_ID, record_id):
        fresh = _new_id(store, personal.data)
        record_id = record_id if fresh.startswith(record_id.rpartition("-")[0] or "-") else fresh
    path = os.path.join(store.folder(personal.category, False), f"{record_id}.json")
    record = Record(path, {**personal.data, "id": record_id, "changes": []}, private=False)
    record.moved_from = personal.path
    if not store.paths_of(record.supersedes):
        record.change(supersedes=None)
    if record.lesson.get("check_off"):
        record.change(check=None)  # Nothing would keep it off for the team.
    return record


def _new_id(store: Store, draft: dict[str, Any]) -> str:
    """The random part keeps two branches from choosing one name."""
    title = mask(draft["title"]).replace(MASK, " ")
    ascii_title = normalize("NFKD", title.casefold()).encode("ascii", "ignore").decode()
    words = "-".join(re.findall("[a-z0-9]+", ascii_title)[:6])[:40].strip("-")
    while True:
        record_id = f"{words or draft['category'].replace('_', '-')}-{os.urandom(3).hex()}"
        if not store.paths_of(record_id):
            return record_id


def just_retired(store: Store, draft: dict[str, Any]) -> Record | None:
    """The record of this category and title that was retired in the last day, if any."""
    paths = store.index().with_key(title_key(draft["category"], draft["title"]))
    for old in store.read_hits(paths):
        is_recent = 0 <= time.time() - (old.seconds("retired_at") or 0) < DAY
        if is_recent and old.status == "retired" and not (old.source or old.superseded_by):
            return old
    return None


def _require_replaceable(store: Store, new_id: str, old_id: str) -> None:
    if old_id == new_id:
        raise MemError(
            f"{new_id} cannot supersede itself. To reverse it, save the draft with `mem create`."
        )
    old = store.find(old_id)
    old.require_merged()
    seen = {old_id}
    while new_id and old.supersedes not in seen and store.paths_of(old.supersedes):
        if old.supersedes == new_id:
            raise MemError(f"{new_id} cannot supersede {old_id}, which itself replaced it")
        seen.add(old.supersedes)
        old = store.find(old.supersedes, to_change=False)


def _roll_window(store: Store, newest: Record) -> None:
    others = [r for r in store.records(PERSONAL_ONLY) if r.status == "active" and r.id != newest.id]
    others = [record for record in others if not (record.is_capture or record.in_conflict)]
    others.sort(
        key=lambda r: (r.seconds("created_at") or 0, os.path.getmtime(r.path)), reverse=True
    )
    for old in others[store.settings[f"categories.{PERSONAL_ONLY}.max_retained"] - 1 :]:
        set_status(store, old, "retired", "Newer session summaries took its place")


def _log(record: Record, summary: str, **details: object) -> None:
    entry = {"date": timestamp(), "summary": summary, **details}
    record.change(changes=[*record.changes, entry][-KEPT_CHANGES:], updated_at=entry["date"])


def _flat(data: dict[str, Any]) -> dict[str, Any]:
    content = {f"content.{key}": value for key, value in data["content"].items()}
    return {**data, "content": None, **content}


def logged(field: str, old: Any, new: Any) -> dict[str, Any]:
    """A change, for the history. Of a long list, only the items that went and came are kept.

    It is masked, so that the history does not keep a secret which an update has taken out.
    """
    values = old, new = mask_all(old), mask_all(new)
    is_list = all(isinstance(value, (list, type(None))) for value in values)
    if is_list and max(len(str(value)) for value in values) > LOGGED_VALUE_LIMIT:
        old, new = _only_in(old or [], new or []), _only_in(new or [], old or [])
    else:
        old, new = _cut(old, LOGGED_VALUE_LIMIT), _cut(new, LOGGED_VALUE_LIMIT)
    return {"field": field, "old_value": old, "new_value": new}


def _only_in(items: list[Any], others: list[Any]) -> list[Any]:
    own = (item for item in items if item not in others)
    return [_cut(item, LOGGED_ITEM_LIMIT) for item in islice(own, LOGGED_ITEMS)]


def _cut(value: Any, limit: int) -> Any:
    return value if len(str(value)) <= limit else one_line(str(value), limit)
