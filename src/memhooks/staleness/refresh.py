"""The hooks' part: noticing that the marks are out of date, and starting the job that checks."""

from __future__ import annotations

import os
import time

from memhooks.core import files
from memhooks.staleness import written
from memhooks.staleness.marks import Marks, cache_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event
    from memhooks.core.project import Project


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
    """Waits for a job that is likely to be quick, so that the first recall has its marks."""
    event.session.set("checked_at", "")
    wanted = _start_job(event)
    if wanted and Marks.load(event.project).seconds < files.HOOK_WAIT_SECONDS:
        deadline = time.monotonic() + files.seconds_left()
        while Marks.load(event.project).stamp != wanted and time.monotonic() < deadline:
            time.sleep(2 * files.POLL_SECONDS)


def after_tool(event: Event) -> None:
    _start_job(event)


def _start_job(event: Event) -> str:
    """The stamp that the job will leave; empty if none was started, or it must wait for another."""
    project, wanted = event.project, stamp(event.project)
    if wanted == event.session.get("checked_at", ""):
        return ""
    event.session.set("checked_at", wanted)
    if wanted == Marks.load(project).stamp or not os.access(project.checkout.common, os.W_OK):
        return ""
    from memhooks.core import jobs

    is_first_in_line = _is_free(project)
    jobs.start_mem(project, "stale", "--refresh")
    return wanted if is_first_in_line else ""


def lock(project: Project, wait: float | None = None) -> files.Lock:
    """Jobs take turns."""
    return files.Lock(cache_path(project, ".marks.lock"), wait)


def _is_free(project: Project) -> bool:
    try:
        with lock(project, wait=0):
            return True
    except files.BusyError:
        return False


def _modified(folder: str, name: str) -> str:
    try:
        return str(os.stat(os.path.join(folder, name)).st_mtime_ns)
    except OSError:
        return ""
