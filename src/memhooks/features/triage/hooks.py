"""Decides, at each stop, whether to interrupt."""

from __future__ import annotations

import time

from memhooks.features.capture.turns import fact_of, is_captured, new_turns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event, Outputs
    from memhooks.features.capture.turns import Fact, Turn

MOST_WAITING = 12
# A session summary scores 1 at this many tool calls and exchanges, and comes at most this often.
FULL_SESSION_WORK = 60
SUMMARY_GAP_SECONDS = 2 * 3600


def on_stop(event: Event) -> Outputs:
    if not (event.settings["triage.enabled"] and event.attended):
        return
    session, now = event.session, time.time()
    turns = new_turns(event)
    waiting = [*session.get("triage_waiting", []), *_with_surroundings(turns)]
    waiting = sorted(waiting, key=lambda fact: -fact["score"])[:MOST_WAITING]
    work = session.get("work", 0) + sum(1 + len(turn.exchange.calls) for turn in turns)
    session.set("triage_waiting", waiting)
    session.set("work", work)
    cool_down = 60 * event.settings["triage.cooldown_minutes"]
    if not event.may_continue or now - session.get("triaged_at", 0.0) < cool_down:
        return
    summary = _summary(event, work)
    if not waiting and not summary:
        return

    from memhooks.features.capture.known import is_known
    from memhooks.features.store.store import Store
    from memhooks.features.triage.request import request

    def on_sent() -> None:
        session.set("triage_waiting", [])
        session.set("triaged_at", now)
        if summary:
            session.set("work", 0)
            session.set("summarized_at", now)

    store = Store(event.project)
    waiting = [fact for fact in waiting if not is_known(store, fact, captures_count=False)]
    session.set("triage_waiting", waiting)
    if waiting or summary:
        yield request(event.project, waiting + summary, on_sent)


def _with_surroundings(turns: list[Turn]) -> list[Fact]:
    facts = []
    for position, turn in enumerate(turns):
        if turn.facts:
            from memhooks.features.triage.excerpts import around

            exchanges = [each.exchange for each in turns[max(position - 1, 0) : position + 1]]
            facts += [
                {**fact, "context": around(exchanges, fact["excerpt"])} for fact in turn.facts
            ]
    return facts


def _summary(event: Event, work: int) -> list[Fact]:
    score = min(work / FULL_SESSION_WORK, 1)
    if (
        not work
        or score < event.settings["triage.thresholds.session_summary"]
        or not is_captured(event.settings, "session_summary")
        or time.time() - event.session.get("summarized_at", 0.0) < SUMMARY_GAP_SECONDS
    ):
        return []
    from memhooks.features.triage.excerpts import session_digest

    fact = fact_of("session_summary", f"{work} exchanges and tool calls of work.", score)
    return [{**fact, "context": session_digest(event)}]


HANDLERS = {"Stop": on_stop}
