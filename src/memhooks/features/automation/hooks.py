"""Automation's part in each event."""

from __future__ import annotations

from memhooks.core.event import Context, Event
from memhooks.features.capture.waiting import AUTOMATION, Waiting, captures_sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs
    from memhooks.detection.turns import Fact

RULES_OFF = "Memory's automatic rules are off: search and save only when you are asked to."


def on_session_start(event: Event) -> Outputs:
    # The rules file is rendered, so it cannot follow the repo's config.
    key = "automation.rules.enabled"
    if not event.settings[key] and event.settings.origins[key] != "set-up":
        yield Context("a note on the rules", RULES_OFF)
    if event.settings["graphiti.consented_url"]:
        from memhooks.graphiti import server

        yield from server.at_start(event)
    if event.settings["automation.buffer.enabled"]:
        # What a session left that never reached its end.
        yield from _empty(event, everything=True)


def on_stop(event: Event) -> Outputs:
    """Also at the session's end, which empties the buffer and the outbox."""
    is_last = event.name == "SessionEnd"
    if event.settings["automation.buffer.enabled"]:
        is_full = event.session.get("buffered", 0) >= event.settings["automation.buffer.size"]
        yield from _empty(event, everything=is_last or is_full)
    if event.settings["graphiti.consented_url"]:
        from memhooks.graphiti import outbox

        outbox.start_sync(event.project, everything=is_last)


def on_task_event(event: Event) -> Outputs:
    wanted_kind = {"PreToolUse": "agent", "PostToolUse": "task"}.get(event.name)
    is_other_tool = wanted_kind not in (None, event.tool.kind)
    if is_other_tool or not event.settings["automation.tasks.enabled"]:
        return
    from memhooks.features.automation import tasks

    if event.name == "PreToolUse":
        yield from tasks.before_subagent(event)
    elif event.name == "PostToolUse":
        yield from tasks.after_task_created(event)
    elif captures_sentences(event):
        facts = tasks.of_subagent(event) if event.name == "SubagentStop" else tasks.of_task(event)
        yield from _capture(event, {"task": facts})


def _empty(event: Event, everything: bool) -> Outputs:
    """An urgent fact is captured at once. A fact leaves the buffer only once it is saved."""
    waiting = Waiting(event)
    facts = waiting.facts(AUTOMATION)
    urgent = [fact for fact in facts if fact.get("urgent")]
    others = [fact for fact in facts if everything and not fact.get("urgent")]
    yield from _capture(event, {"urgent": urgent, "buffer": others})
    waiting.finish(urgent + others, AUTOMATION)
    if everything:
        event.session.set("buffered", 0)


def _capture(event: Event, due: dict[str, list[Fact]]) -> Outputs:
    if any(due.values()):
        from memhooks.features.automation.captures import capture
        from memhooks.recall.delivery import tell_user
        from memhooks.records.store import Store

        store = Store(event.project)
        saved = [each for trigger, facts in due.items() for each in capture(store, facts, trigger)]
        if saved:
            yield from tell_user(store, "Captured for your review:", [*saved])


HANDLERS = {
    "SessionStart": on_session_start,
    "Stop": on_stop,
    "SessionEnd": on_stop,
    "PreToolUse": on_task_event,
    "PostToolUse": on_task_event,
    "SubagentStop": on_task_event,
    "TaskCompleted": on_task_event,
}
