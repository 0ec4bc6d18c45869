"""Announcing learning, noting which sessions it may read, and starting its job."""

from __future__ import annotations

import os
import time

from memhooks.core.event import Notice
from memhooks.learning import status
from memhooks.learning.status import Status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event, Outputs
    from memhooks.hosts.headless import Headless

ANNOUNCEMENT = (
    "From your next session on, lessons are learned from excerpts of your sessions, using {whose}. "
    "To stop that, set learning.enabled to false in .claude/memory-config.local.json."
)


def on_session_start(event: Event) -> Outputs:
    if event.start == "compact":
        return
    # Some clients tell only after a prompt that a person is there.
    event.session.set("greeting_is_due", not event.attended)
    if client := status.client_of(event):
        yield from _greet(event, client)
        _start_job(event, client, but=event.session.id)
    event.session.set("is_learned_from", status.works_for(event.project, client))


def on_stop(event: Event) -> Outputs:
    """Also at the session's end."""
    client = status.client_of(event)
    if client and event.name == "Stop" and event.session.get("greeting_is_due", False):
        event.session.set("greeting_is_due", False)
        yield from _greet(event, client)
        _start_job(event, client, but=event.session.id)
    event.session.set("is_learned_from", status.works_for(event.project, client))
    if not client:
        return
    if os.path.isfile(event.transcript):
        where = status.destination(client)
        path = status.add_waiting(event.project, event.session.id, where, event.transcript)
        if client.lends_transcript:
            from memhooks.hosts.opencode_transcript import extend_copy

            extend_copy(path, event, client.provider)
    if event.name == "SessionEnd":
        _start_job(event, client)


def _greet(event: Event, client: Headless) -> Outputs:
    state = Status(event.project)
    if not client.serves_job:
        return
    if not state.announced_in:
        state.change(announced_in=event.session.id, announced_at=time.time())
        has_command = event.settings["learning.command"]
        whose = "your learning.command" if has_command else f"your {client.title} account"
        yield Notice(ANNOUNCEMENT.format(whose=whose))
    elif state.announced_in != event.session.id and not state.is_accepted:
        state.change(is_accepted=True)
    if news := state.news:
        state.change(news="")
        yield Notice(news)


def _start_job(event: Event, client: Headless, but: str = "") -> None:
    project = event.project
    is_due = any(each != but for each, _ in status.waiting_for(project, client))
    is_allowed = is_due and status.may_send(project, client) and Status(project).room_today()
    if is_allowed and (program := status.program_of(project, client)):
        from memhooks.core import jobs, quick_json

        job = {"client": client.name, "provider": client.provider, "program": program, "but": but}
        jobs.start_mem(project, "learn", "--job", quick_json.dumps(job))


HANDLERS = {"SessionStart": on_session_start, "Stop": on_stop, "SessionEnd": on_stop}
