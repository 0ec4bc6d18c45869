"""Which facts and lessons the store holds or has had rejected, so that none comes twice."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.records.comparison import SAME, SAME_FACT_SHARE, relation
from memhooks.records.lifecycle import move, set_status
from memhooks.records.record import capture_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.records.record import Record
    from memhooks.records.store import Store

# The model saved a record in the fact's own turn, in its own words.
JUST_SAVED_SHARE = 0.4
COMPARED = 5
SETTLED_FILE = "settled-facts.txt"
SETTLED_KEPT = 5000


def is_known(store: Store, fact: dict[str, Any], captures_count: bool) -> bool:
    if fact["key"] in _settled(store):
        return True
    if captures_count and store.index().with_key(capture_key(fact["key"])):
        return True
    share = JUST_SAVED_SHARE if fact.get("turn_saved") else SAME_FACT_SHARE
    return any(
        (captures_count or not record.is_raw_capture)
        and relation(fact["excerpt"], record, share) == SAME
        for record in nearest(store, fact["excerpt"])
    )


def settle(store: Store, keys: list[str]) -> None:
    """These facts are saved or rejected: their captures go, and they are not captured again."""
    lessons = []
    with store.lock():
        kept = list(dict.fromkeys([*_settled(store), *keys]))[-SETTLED_KEPT:]
        text = "".join(f"{key}\n" for key in kept)
        files.write_text(store.project.personal_path(SETTLED_FILE), text, durable=False)
        for key in keys:
            for capture in store.read_hits(store.index().with_key(capture_key(key))):
                if capture.is_lesson:
                    lessons += [capture] if capture.status == "active" else []
                elif capture.private:
                    store.delete(capture)
    for lesson in lessons:
        # Learning must still read it, to know it again in other words.
        move(store, lesson.id, "retire")


def dismissed_lessons(store: Store) -> list[Record]:
    """The lessons that must not be learned again, the last dismissed first."""
    lessons = [each for each in store.each_record(private=True) if each.is_dismissed]
    return sorted(lessons, key=lambda lesson: lesson.updated_at, reverse=True)


def withdraw_lesson(store: Store, lesson_id: str, reason: str, successor: str = "") -> None:
    """Retire a lesson that nobody has reviewed. Unlike a dismissed one, it can be learned again."""
    with store.lock():
        lesson = store.find(lesson_id)
        if lesson.is_lesson and lesson.unreviewed and lesson.status == "active":
            set_status(store, lesson, "retired", reason, successor)


def _settled(store: Store) -> list[str]:
    paths = filter(os.path.exists, store.project.personal_paths(SETTLED_FILE))
    return [key for path in paths for key in files.read_text(path, errors="replace").split()]


def nearest(store: Store, text: str) -> list[Record]:
    return store.read_hits(
        [hit.path for hit in store.index().search(text, COMPARED, gate=False).hits]
    )
