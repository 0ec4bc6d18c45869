"""Automation's part in each event."""

from __future__ import annotations

from memhooks.core import journal
from memhooks.core.event import Context, Event, Notice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs
    from memhooks.features.capture.turns import Fact

RULES_OFF = "Memory's automatic rules are off: search and save only when you are asked to."


def on_session_start(event: Event) -> Outputs:
    # The rules file is rendered, so it cannot follow the repo's config.
    key = "automation.rules.enabled"
    if not event.settings[key] and event.settings.origins[key] != "set-up":
        yield Context("a note on the rules", RULES_OFF)
    allowed = event.settings["graphiti.consented_url"]
    if allowed and event.project.setup.get("graphiti_url") not in ("", allowed):
        yield Notice(
            "Graphiti's URL has changed, so nothing is sent. See `memsetup sync --enable`."
        )


def on_stop(event: Event) -> Outputs:
    """Also at the session's end, which empties the buffer and the outbox."""
    is_last = event.name == "SessionEnd"
    if event.settings["automation.buffer.enabled"]:
        yield from _capture(event, _through_buffer(event, is_last))
    if event.settings["graphiti.consented_url"]:
        from memhooks.features.automation import outbox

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
    elif event.name == "PostToolUseFailure":
        yield from tasks.after_failure(event)
    else:
        facts = tasks.of_subagent(event) if event.name == "SubagentStop" else tasks.of_task(event)
        yield from _capture(event, {"task": facts})


def _through_buffer(event: Event, is_last: bool) -> dict[str, list[Fact]]:
    """The facts that are due, by trigger. The rest wait in the session's state."""
    from memhooks.features.capture.turns import new_turns

    due: dict[str, list[Fact]] = {"urgent": [], "buffer": []}
    buffer = list(event.session.get("buffer", []))
    for turn in new_turns(event):
        if turn.urgent:
            journal.note(event.project, "pattern", names=turn.urgent)
        if turn.is_urgent:
            due["urgent"] += turn.facts
        else:
            buffer.append(turn.facts)
    if is_last or len(buffer) >= event.settings["automation.buffer.size"]:
        due["buffer"] = [fact for facts in buffer for fact in facts]
        buffer = []
    event.session.set("buffer", buffer)
    return due


def _capture(event: Event, due: dict[str, list[Fact]]) -> Outputs:
    if any(due.values()):
        from memhooks.features.automation.captures import capture

        count = sum(capture(event.project, facts, trigger) for trigger, facts in due.items())
        if count:
            noun = "memory" if count == 1 else "memories"
            yield Notice(f"Captured {count} new {noun} (personal, until /memory:review).")


HANDLERS = {
    "SessionStart": on_session_start,
    "Stop": on_stop,
    "SessionEnd": on_stop,
    "PreToolUse": on_task_event,
    "PostToolUse": on_task_event,
    "PostToolUseFailure": on_task_event,
    "SubagentStop": on_task_event,
    "TaskCompleted": on_task_event,
}
