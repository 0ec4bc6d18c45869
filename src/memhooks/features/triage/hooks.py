"""Decides, at each stop, whether to interrupt."""

from __future__ import annotations

import time

from memhooks.features.capture.waiting import TRIAGE, Waiting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event, Outputs
    from memhooks.detection.turns import Fact

MOST_WAITING = 12


def on_stop(event: Event) -> Outputs:
    if not (event.settings["triage.enabled"] and event.may_continue):
        return
    waiting = Waiting(event)
    facts = waiting.facts(TRIAGE)
    waiting.finish(facts[MOST_WAITING:], TRIAGE)
    # A clock that was set back must not silence triage.
    quiet_for = abs(time.time() - event.session.get("triaged_at", 0.0))
    is_rested = quiet_for >= 60 * event.settings["triage.cooldown_minutes"]
    if facts and is_rested:
        yield from _interrupt(event, waiting, facts[:MOST_WAITING])


def on_tool(event: Event) -> Outputs:
    if event.tool.kind == "shell" and event.agent_type.endswith("memory-drafter"):
        from memhooks.features.triage.drafter import limit_to_mem

        yield from limit_to_mem(event.tool.command)


def _interrupt(event: Event, waiting: Waiting, facts: list[Fact]) -> Outputs:
    from memhooks.features.triage.request import request
    from memhooks.records.captures import is_known
    from memhooks.records.store import Store

    def on_sent() -> None:
        waiting.finish(news, TRIAGE)
        event.session.set("triaged_at", time.time())

    store = Store(event.project)
    wanted = [fact for fact in facts if event.settings.is_captured(fact["category"])]
    news = [fact for fact in wanted if not is_known(store, fact, captures_count=False)]
    waiting.finish([fact for fact in facts if fact not in news], TRIAGE)
    if news:
        yield request(event, news, on_sent)


HANDLERS = {"Stop": on_stop, "PreToolUse": on_tool}
