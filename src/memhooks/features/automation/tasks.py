"""Memory around a task: a search before it, and the facts that it found after it."""

from __future__ import annotations

from memhooks.core.event import Briefing, Context, Event
from memhooks.recall.by_prompt import Recall, is_recall_on
from memhooks.recall.delivery import hand_over, in_fences, offerable, unseen
from memhooks.recall.history import RecallHistory
from memhooks.records.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs
    from memhooks.detection.turns import Fact

OUR_AGENTS = ("memory-drafter", "memory-verifier", "summarize", "synthesize")
WIDENED_LIMIT = 2


def before_subagent(event: Event) -> Outputs:
    is_ours = _is_ours(event.tool.name)
    if event.tool.text and not is_ours and is_recall_on(event.settings):
        recall, heading = _search(event)
        found = in_fences(recall.store, offerable(recall.store, recall.records))
        yield Briefing(f"{heading}\n{found}".strip())


def after_task_created(event: Event) -> Outputs:
    if is_recall_on(event.settings):
        recall, heading = _search(event)
        history = RecallHistory(event)
        with history:
            fresh = unseen(recall.store, history, recall.records)
            history.give(fresh)
        yield from hand_over(recall.store, fresh, heading)
        if not fresh:
            yield Context("a search", heading + " You have them already." * bool(recall.records))


def of_subagent(event: Event) -> list[Fact]:
    from memhooks.detection.exchange import Exchange
    from memhooks.detection.turns import Turn

    # Compaction's own request stops as a subagent too, with no type.
    if not event.agent_type or _is_ours(event.agent_type):
        return []
    return Turn(Exchange("", event.reply, []), event.settings).facts


def of_task(event: Event) -> list[Fact]:
    from memhooks.detection.turns import Turn
    from memhooks.features.capture.stream import new_exchanges

    latest = new_exchanges(event, advance=False)[-1:]
    return Turn(latest[0], event.settings).facts if latest else []


def _search(event: Event) -> tuple[Recall, str]:
    store = Store(event.project)
    query = f"{event.tool.title}\n{event.tool.text}"
    recall, note = Recall(store, query), ""
    if not recall.records:
        recall = Recall(store, query, min(WIDENED_LIMIT, recall.limit), gate=False)
        note = " (weak matches, from a wider search)" if recall.records else ""
    recall.note("task")
    return recall, f"{recall.tally()}{note}."


def _is_ours(agent: str) -> bool:
    return agent.removeprefix("memsetup:") in OUR_AGENTS
