"""The hooks' part: noticing that the marks are out of date, and starting the job that checks."""

from __future__ import annotations

import os
import time

from memhooks.core import files
from memhooks.features.store.staleness import written
from memhooks.features.store.staleness.marks import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event
    from memhooks.core.project import Project

START_WAIT_SECONDS = 0.6


def stamp(project: Project) -> str:
    """Changes when HEAD moves, a shallow clone deepens, or a record is saved. Empty outside git."""
    checkout = project.checkout
    head = written.head_commit(checkout) or _modified(checkout.own, "reftable")
    if not checkout.own or not head:
        return ""
    return " ".join([head, depth(project), _modified(project.personal_folder, written.LOG)])


def depth(project: Project) -> str:
    """Changes when a shallow clone deepens. Empty for a whole one."""
    return _modified(project.checkout.common, "shallow") if project.checkout.common else ""


def at_start(event: Event) -> None:
    """Waits a moment for the job, so that a session's first recall has its marks as a rule."""
    event.session.set("checked_at", "")
    if wanted := _start_job(event):
        deadline = time.monotonic() + min(START_WAIT_SECONDS, files.patience())
        while Marks.load(event.project).stamp != wanted and time.monotonic() < deadline:
            time.sleep(2 * files.POLL_SECONDS)


def after_tool(event: Event) -> None:
    _start_job(event)


def _start_job(event: Event) -> str:
    """The stamp that the job will leave; empty if none was started."""
    project, wanted = event.project, stamp(event.project)
    if wanted == event.session.get("checked_at", ""):
        return ""
    event.session.set("checked_at", wanted)
    if wanted == Marks.load(project).stamp or not os.access(project.checkout.common, os.W_OK):
        return ""
    from memhooks.core import jobs

    jobs.start_mem(project, "stale", "--refresh")
    return wanted


def _modified(folder: str, name: str) -> str:
    try:
        return str(os.stat(os.path.join(folder, name)).st_mtime_ns)
    except OSError:
        return ""
