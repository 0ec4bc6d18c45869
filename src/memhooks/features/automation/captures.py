"""Saving an excerpt as a personal record: unreviewed, ranked low, and expiring."""

from __future__ import annotations

import time

from memhooks.records import lifecycle
from memhooks.records.captures import is_known
from memhooks.records.from_text import content_from_text
from memhooks.records.record import plain
from memhooks.records.saving import RecordWriter
from memhooks.text.secrets import mask
from memhooks.text.sentences import sentences
from memhooks.text.wording import DAY, one_line, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.turns import Fact
    from memhooks.records.record import Record
    from memhooks.records.store import Store


def capture(store: Store, facts: list[Fact], trigger: str) -> list[Record]:
    """Save the facts that the store does not hold yet."""
    project, saved = store.project, []
    for fact in facts:
        category, excerpt = fact["category"], one_line(mask(fact["excerpt"]))
        title = one_line(plain("".join(sentences(excerpt)[:1])), 120)
        if not title or not project.settings.is_captured(category) or is_known(store, fact, True):
            continue
        draft = {"category": category, "title": title, "tags": ["captured"]}
        if lifecycle.just_retired(store, draft):
            continue
        writer = RecordWriter(store, {**draft, "content": content_from_text(category, excerpt)})
        record = writer.create(
            private=True,
            origin=trigger,
            unreviewed=True,
            expires_at=timestamp(time.time() + project.settings["automation.capture_days"] * DAY),
            fact=fact["key"],
        )
        saved.append(record)
    return saved
