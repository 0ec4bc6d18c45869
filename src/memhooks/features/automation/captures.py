"""Saving an excerpt as a personal record: unreviewed, ranked low, and expiring."""

from __future__ import annotations

import time

from memhooks.core import activity_log
from memhooks.features.capture.known import is_known
from memhooks.features.capture.turns import is_captured
from memhooks.graphiti import outbox
from memhooks.records import lifecycle
from memhooks.records.record import NOT_STATED, plain
from memhooks.text.secrets import mask
from memhooks.text.sentences import sentences
from memhooks.text.wording import DAY, one_line, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.features.capture.turns import Fact
    from memhooks.records.record import Record
    from memhooks.records.store import Store


def capture(store: Store, facts: list[Fact], trigger: str) -> list[Record]:
    """Save the facts that the store does not hold yet."""
    project, saved = store.project, []
    for fact in facts:
        category, excerpt = fact["category"], one_line(mask(fact["excerpt"]))
        title = one_line(plain("".join(sentences(excerpt)[:1])), 120)
        if not title or not is_captured(project.settings, category) or is_known(store, fact, True):
            continue
        draft = {"category": category, "title": title, "tags": ["captured"]}
        if lifecycle.just_retired(store, draft):
            continue
        record = lifecycle.create(
            store,
            {**draft, "content": _content(category, excerpt)},
            private=True,
            origin=trigger,
            unreviewed=True,
            expires_at=timestamp(time.time() + project.settings["automation.capture_days"] * DAY),
            fact=fact["key"],
        )
        activity_log.note(project, "capture", category=category, trigger=trigger, id=record.id)
        outbox.queue(project, record, trigger)
        saved.append(record)
    return saved


def _content(category: str, excerpt: str) -> dict[str, Any]:
    """The least that makes a valid record. It claims nothing that the excerpt does not say."""
    unknown = NOT_STATED
    contents: dict[str, dict[str, Any]] = {
        "decision": {
            "status": "proposed",
            "context": unknown,
            "decision": excerpt,
            "rationale": [unknown],
        },
        "runbook": {"trigger": unknown, "steps": [excerpt], "verification": unknown},
        "constraint": {
            "kind": "technical",
            "rule": excerpt,
            "impact": [unknown],
            "severity": "medium",
            "active": True,
        },
        "tech_debt": {
            "status": "open",
            "priority": "medium",
            "description": excerpt,
            "reason_deferred": unknown,
        },
        "preference": {
            "topic": unknown,
            "value": excerpt,
            "reason": unknown,
            "strength": "default",
        },
        "session_summary": {
            "goal": unknown,
            "outcome": "partial",
            "completed": [excerpt],
            "next_actions": [],
        },
    }
    return contents[category]
