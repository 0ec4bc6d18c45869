"""Who does the indexing: a hook for a moment, then one detached job; a command all of it."""

from __future__ import annotations

import os
import sys
import time

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.search.connection import is_hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.search.index import Index

# A job that has been started takes its lock well within this time.
_STARTING_SECONDS = 10
_SECONDS_BESIDE_THE_JOB = 0.1


def refresh(project: Project, index: Index, deep: bool = False, documents: bool = True) -> bool:
    """Bring the index up to date as far as this process may, and tell whether it is complete."""
    if not is_hook():
        return _with_progress(index, deep)
    seconds = _SECONDS_BESIDE_THE_JOB if _is_job_running(project) else None
    if not index.refresh(deep, documents, seconds):
        start_job(project)
    return index.is_complete


def update(project: Project, index: Index) -> None:
    """The job, `mem index update`. Killed at any point, it goes on from there next time."""
    with files.Lock(_path(project, "lock")):
        files.write_text(_path(project, "running"), "", durable=False)
        try:
            files.remove(_path(project, "starting"))
            _with_progress(index, deep=True)
        finally:
            files.remove(_path(project, "running"))


def rebuild(project: Project, index: Index) -> None:
    # A running job must not lose its file.
    with files.Lock(_path(project, "lock")):
        progress = _Progress()
        index.rebuild(progress.show)
        progress.clear()


def _with_progress(index: Index, deep: bool) -> bool:
    progress = _Progress()
    index.refresh(deep, progress=progress.show)
    progress.clear()
    return index.is_complete


def _is_job_running(project: Project) -> bool:
    if not os.path.exists(_path(project, "running")):
        return False
    try:
        with files.Lock(_path(project, "lock"), wait=0):
            return False  # It was killed.
    except (OSError, MemError) as error:
        return isinstance(error, files.BusyError)


def start_job(project: Project) -> None:
    note = _path(project, "starting")
    try:
        with files.Lock(_path(project, "lock"), wait=0):
            if (
                os.path.exists(note)
                and 0 <= time.time() - os.path.getmtime(note) < _STARTING_SECONDS
            ):
                return
            files.write_text(note, "", durable=False)
        from memhooks.core import jobs

        jobs.start_mem(project, "index", "update")
    except (OSError, MemError):
        return  # The job is at work already, or could store nothing in a read-only folder.


def _path(project: Project, ending: str) -> str:
    return project.worktree_path("cache", f"index-job.{ending}")


class _Progress:
    """One line on a terminal, which only work that takes a while brings up."""

    _line = ""

    def show(self, done: int, total: int) -> None:
        if sys.stderr.isatty():
            self._write(f"Indexing: {done:,} of {total:,} files")

    def clear(self) -> None:
        if self._line:
            self._write("")

    def _write(self, line: str) -> None:
        print(f"\r{line:{len(self._line)}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._line = line
