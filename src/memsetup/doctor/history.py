"""What the real hooks have left behind: their last runs and errors, and the outbox."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from memhooks.api import MemError, Project, activity_log, outbox, status, wording
from memsetup.checks.readers.triggers import runtime_event, triggers_of
from memsetup.doctor.original import Original
from memsetup.doctor.report import Line

FULL_BATCH_SECONDS = 3600


def history_lines(original: Original) -> Iterator[Line]:
    project = original.project
    try:
        _require_usable(project)
        yield from _run_lines(project)
        if original.has("learning"):
            yield _learning_line(project)
        if original.has("automation"):
            yield _outbox_line(project)
    except (MemError, OSError) as error:
        yield Line("FAIL", "_memory/", str(error))


def _require_usable(project: Project) -> None:
    """The scratch copy has a memory folder of its own, so it cannot show these faults."""
    project.memory("master.md")
    state = Path(project.local("MEMORY.md")).parent
    nearest = next(path for path in (state, *state.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise MemError(f"{nearest}: not a folder that you can write to, so the hooks save nothing")


def _run_lines(project: Project) -> Iterator[Line]:
    runs = activity_log.last_runs(project)
    errors = {
        str(entry.get("event")): entry
        for entry in activity_log.entries(project, activity_log.ERRORS)
    }
    events = [
        runtime_event(trigger)
        for name in project.features
        for trigger in triggers_of(project, name)
    ]
    for event in dict.fromkeys([*events, *errors]):
        facts = [f"ran {wording.age(runs[event])}"] if event in runs else []
        if error := errors.get(event):
            facts.append(f"last error {wording.age(error['time'])}: {error.get('error')}")
            # A run is marked before its error is logged.
            is_from_last_run = event in runs and error["time"] >= runs[event] - 1
            is_current = is_from_last_run or time.time() - error["time"] < wording.DAY
            yield Line("warn" if is_current else "info", event, "; ".join(facts))
        elif facts:
            yield Line("info", event, facts[0])
    if never := [event for event in dict.fromkeys(events) if event not in runs]:
        yield Line("info", "Never ran here", ", ".join(never) if runs else "every hook")


def _learning_line(project: Project) -> Line:
    state = status.Status(project)
    if not project.settings["learning.enabled"]:
        return Line("skip", "Learning", "`learning.enabled` is false")
    waiting = f"{wording.counted(len(status.waiting(project)), 'session')} waiting"
    if state.error:
        return Line(
            "warn", "Learning", f"failed {wording.age(state.ran_at)}: {state.error}; {waiting}"
        )
    last_run = f"ran {wording.age(state.ran_at)}" if state.ran_at else "has not run yet"
    return Line("info", "Learning", f"{last_run}; {waiting}")


def _outbox_line(project: Project) -> Line:
    waiting, failed = outbox.waiting(project), outbox.failed(project)
    if failed:
        advice = "run `memsetup sync --retry`"
        return Line("warn", "Outbox", f"{wording.counted(len(failed), 'item')} failed; {advice}")
    if not waiting:
        if outbox.is_open(project):
            return Line("ok", "Outbox", "empty")
        return Line("skip", "Outbox", "Graphiti is not enabled")
    oldest = min(map(outbox.queued_at, waiting))
    state = (
        f"{wording.counted(len(waiting), 'item')} waiting, the oldest queued {wording.age(oldest)}"
    )
    if not outbox.is_open(project):
        advice = "sending is off; see `memsetup sync --enable`"
        return Line("warn", "Outbox", f"stuck: {state}, and {advice}")
    # Less than a batch waits for the session's end.
    is_full = len(waiting) >= project.settings["automation.outbox.batch_size"]
    if time.time() - oldest > (FULL_BATCH_SECONDS if is_full else wording.DAY):
        return Line("warn", "Outbox", f"stuck: {state}; run `memsetup sync` to see why")
    return Line("ok", "Outbox", state)
