"""Decides, at each stop, whether to interrupt."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event, Outputs
    from memhooks.features.capture.turns import Fact, Turn
    from memhooks.features.capture.waiting import Waiting

MOST_WAITING = 12


def on_stop(event: Event) -> Outputs:
    """Also at the session's end, which leaves what still waits to the next session."""
    if not (event.settings["triage.enabled"] and event.attended):
        return
    from memhooks.features.capture.turns import new_turns
    from memhooks.features.capture.waiting import Waiting

    turns, waiting = new_turns(event), Waiting(event, "triage")
    waiting.add(_with_surroundings(turns))
    facts = waiting.facts()
    waiting.remove(facts[MOST_WAITING:])
    # A clock that was set back must not silence triage.
    quiet_for = abs(time.time() - event.session.get("triaged_at", 0.0))
    is_rested = quiet_for >= 60 * event.settings["triage.cooldown_minutes"]
    if facts and is_rested and event.name == "Stop" and event.may_continue:
        yield from _interrupt(event, waiting, facts[:MOST_WAITING])


def on_tool(event: Event) -> Outputs:
    if event.tool.kind == "shell" and event.agent_type.endswith("memory-drafter"):
        from memhooks.features.triage.drafter import limit_to_mem

        yield from limit_to_mem(event.tool.command)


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


def _interrupt(event: Event, waiting: Waiting, facts: list[Fact]) -> Outputs:
    from memhooks.features.capture.turns import is_captured
    from memhooks.features.triage.request import request
    from memhooks.records.captures import is_known
    from memhooks.records.store import Store

    def on_sent() -> None:
        waiting.remove(news)
        event.session.set("triaged_at", time.time())

    store = Store(event.project)
    wanted = [fact for fact in facts if is_captured(event.settings, fact["category"])]
    news = [fact for fact in wanted if not is_known(store, fact, captures_count=False)]
    waiting.remove([fact for fact in facts if fact not in news])
    if news:
        yield request(event, news, on_sent)


HANDLERS = {"Stop": on_stop, "SessionEnd": on_stop, "PreToolUse": on_tool}
