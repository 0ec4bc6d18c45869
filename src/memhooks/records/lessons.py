"""Lessons: the personal captures that were learned from a person's sessions."""

from __future__ import annotations

from memhooks.records.lifecycle import set_status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.records.record import Record
    from memhooks.records.store import Store


def dismissed(store: Store) -> list[Record]:
    """The lessons that must not be learned again, the last dismissed first."""
    lessons = [each for each in store.each_record(private=True) if each.is_dismissed]
    return sorted(lessons, key=lambda lesson: lesson.updated_at, reverse=True)


def withdraw(store: Store, lesson_id: str, reason: str, successor: str = "") -> None:
    """Retire a lesson that nobody has reviewed. Unlike a dismissed one, it can be learned again."""
    with store.lock():
        lesson = store.find(lesson_id)
        if lesson.is_lesson and lesson.unreviewed and lesson.status == "active":
            set_status(store, lesson, "retired", reason, successor)
