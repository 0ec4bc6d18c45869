"""The hooks' part: starting the job that checks, and telling a session what its commits did."""

from __future__ import annotations

import os
import time

from memhooks.core import files
from memhooks.core.event import Notice
from memhooks.records.categories import FOLDERS
from memhooks.records.stale_marks import Marks, cache_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event
    from memhooks.core.project import Project

COMMITTING = ("commit", "revert", "cherry-pick")


def stamp(project: Project) -> str:
    """Changes when HEAD moves, a shallow clone deepens, or a record is saved. Empty outside git."""
    checkout = project.checkout
    if not checkout.own:
        return ""
    places = (os.path.join(project.root, "_memory"), project.personal_folder)
    state = [
        *(project.root, project.settings["documents.paths"], checkout.tip("HEAD"), depth(project)),
        *(_modified(place, folder) for place in places for folder in FOLDERS.values()),
        *(_modified(folder, "reftable") for folder in (checkout.own, checkout.common)),
    ]
    return ascii(state)


def depth(project: Project) -> str:
    """Changes when a shallow clone deepens. Empty for a whole one."""
    return _modified(project.checkout.common, "shallow")


def is_current(project: Project, marks: Marks) -> bool:
    return marks.stamp == stamp(project) and not marks.has_failed


def at_start(event: Event) -> list[Notice]:
    """Waits for a job that is likely to be quick, so that the first recall has its marks."""
    event.session.set("checked_at", "")
    if _start_job(event):
        _wait_for_job(event.project)
    marks = Marks.load(event.project)
    return [Notice(marks.caveat, once=True)] if marks.has_failed else []


def after_tool(event: Event) -> None:
    """Start the job if the shell call has made the marks old, and note the commits that it made."""
    session = event.session
    checked_at, since = session.get("checked_at", ""), session.get("checked_time", 0)
    is_running = _start_job(event)
    count = sum(map(event.tool.command.count, COMMITTING))
    has_moved = session.get("checked_at", "") != checked_at
    if has_moved and count and (commits := _own_commits(event.project, count, since)):
        session.set("own_commits", [*session.get("own_commits", []), *commits])
        if is_running:
            _wait_for_job(event.project)


def made_stale(event: Event) -> list[str]:
    """The files of the memories that this session's commits made stale, once the job has ended."""
    if not (commits := event.session.get("own_commits", [])):
        return []
    marks = Marks.load(event.project)
    if marks.stamp not in (event.session.get("checked_at", ""), stamp(event.project)):
        return []
    event.session.set("own_commits", [])
    return marks.stale_through(commits)


def lock(project: Project, wait: float | None = None) -> files.Lock:
    """Jobs take turns."""
    return files.Lock(cache_path(project, ".marks.lock"), wait)


def _own_commits(project: Project, count: int, since: int) -> list[str]:
    """The newest that were made in this worktree. What a pull brought is not among them."""
    from memhooks.core.git import Git

    made_here = [f"--grep-reflog=^{word}" for word in COMMITTING]
    options = (f"-{count}", f"--max-age={since}", "--format=%H")
    return (Git(project.root).ask("log", "--walk-reflogs", *made_here, *options) or "").split()


def _start_job(event: Event) -> bool:
    """Whether one was started that need not wait for another."""
    project, wanted = event.project, stamp(event.project)
    if wanted == event.session.get("checked_at", ""):
        return False
    event.session.set("checked_at", wanted)
    event.session.set("checked_time", int(time.time()))
    if is_current(project, Marks.load(project)) or not os.access(project.checkout.common, os.W_OK):
        return False
    from memhooks.core import jobs

    is_first_in_line = _is_free(project)
    jobs.start_mem(project, "stale", "--refresh")
    return is_first_in_line


def _wait_for_job(project: Project) -> None:
    if Marks.load(project).seconds < files.HOOK_WAIT_SECONDS:
        wanted, deadline = stamp(project), time.monotonic() + files.seconds_left()
        while Marks.load(project).stamp != wanted and time.monotonic() < deadline:
            time.sleep(2 * files.POLL_SECONDS)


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
