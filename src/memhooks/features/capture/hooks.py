"""Notices the facts in each turn, and queues them for the features that want them."""

from __future__ import annotations

import os
import time

from memhooks.core import activity_log
from memhooks.features.capture.waiting import AUTOMATION, TRIAGE, Waiting, captures_sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event


def on_session_start(event: Event) -> None:
    """Marks where the session begins: in time, and in a resumed conversation."""
    if event.start != "compact":
        event.session.set("began_at", time.time())
    path = event.transcript
    if event.start == "resume" and os.path.isfile(path) and not event.session.get("cursor", 0):
        event.session.set("cursor", os.path.getsize(path))


def on_stop(event: Event) -> None:
    """Also at the session's end."""
    wishes = {
        TRIAGE: event.attended and event.settings["triage.enabled"],
        AUTOMATION: event.settings["automation.buffer.enabled"] and captures_sentences(event),
    }
    due = [name for name, wish in wishes.items() if wish and name in event.project.features]
    if not due:
        return
    from memhooks.features.capture.stream import new_turns

    turns = new_turns(event)
    event.session.set("buffered", event.session.get("buffered", 0) + len(turns))
    for position, turn in enumerate(turns):
        if turn.urgent:
            activity_log.note(event.project, "pattern", names=turn.urgent)
        for fact in turn.facts:
            from memhooks.features.capture.excerpts import around

            exchanges = [each.exchange for each in turns[max(position - 1, 0) : position + 1]]
            context = around(exchanges, fact["excerpt"]) if TRIAGE in due else ""
            Waiting(event).add({**fact, "context": context, "urgent": turn.is_urgent, "due": due})


HANDLERS = {"SessionStart": on_session_start, "Stop": on_stop, "SessionEnd": on_stop}
