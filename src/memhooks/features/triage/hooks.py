"""Decides at each stop whether to interrupt, and keeps the drafter to `mem`."""

from __future__ import annotations

import time

from memhooks.core.event import Permission
from memhooks.features.capture.waiting import TRIAGE, Waiting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event, Outputs
    from memhooks.detection.turns import Fact

MOST_WAITING = 12
# No quoted text may hold a quote of any kind: shells differ in which ones end it.
_LITERAL = r"[^'\"‘’‚‛“”„$`\x00-\x1f]*"
ONE_CALL = rf"mem(?: +(?:[\w+:.=/\\-]*[\w/]|'{_LITERAL}'|\"{_LITERAL}(?<!\\)\"))*"
REFUSAL = "The drafter may run only one plain `mem` command at a time. Quote a path with spaces."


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
        yield from limit_to_mem(event.tool.command)


def limit_to_mem(command: str) -> Outputs:
    """The drafter reads text that anyone may have written, so its shell runs only `mem`."""
    import re

    if not re.fullmatch(ONE_CALL, command.strip()):
        yield Permission(False, REFUSAL)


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
