"""Planning for many projects at once. Each gets a process, as Copier changes directory."""

import multiprocessing
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from pathlib import Path

from memhooks.api import MemError
from memsetup.fleet.branch import update_on_branch
from memsetup.fleet.request import Outcome, Request, outcome_of
from memsetup.install.place import Place
from memsetup.install.plan import Plan
from memsetup.install.scaffold import carry_out

MOST_PROCESSES = 8
# A pool has threads, and a process that has threads is not safe to fork.
FRESH_PROCESSES = multiprocessing.get_context("spawn")


def run_one(root: Path, request: Request) -> Outcome:
    return _finish(_prepare(root, request), request)


def run_all(roots: list[Path], request: Request) -> Iterator[tuple[Path, Outcome]]:
    """Each project's outcome, as soon as it has one."""
    # A repository's packages share files and branches, so they queue up.
    queues: dict[Path, deque[Path]] = {}
    for root in roots:
        queues.setdefault(Place(root).repository, deque()).append(root)
    ready = deque(queues.values())
    running: dict[Future[Plan | Outcome], tuple[deque[Path], ProcessPoolExecutor]] = {}
    while ready or running:
        while ready and len(running) < min(os.cpu_count() or 1, MOST_PROCESSES):
            # A pool for each: in a shared one, a process that dies takes the others along.
            queue, pool = ready.popleft(), ProcessPoolExecutor(1, FRESH_PROCESSES)
            running[pool.submit(_prepare_or_fail, queue[0], request)] = (queue, pool)
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            queue, pool = running.pop(future)
            pool.shutdown()
            try:
                outcome = _finish(future.result(), request)
            except (MemError, OSError, BrokenExecutor) as error:
                outcome = Outcome("failed", str(error))
            yield queue.popleft(), outcome
            if queue:
                ready.appendleft(queue)


def _prepare(root: Path, request: Request) -> Plan | Outcome:
    if request.branch:
        return update_on_branch(root, request, request.branch)
    return request.plan(root)


def _prepare_or_fail(root: Path, request: Request) -> Plan | Outcome:
    try:
        return _prepare(root, request)
    except (MemError, OSError) as error:
        return Outcome("failed", str(error))
    except Exception as error:  # A fault that one repo brings out must not stop the others.
        return Outcome("failed", repr(error))


def _finish(prepared: Plan | Outcome, request: Request) -> Outcome:
    if isinstance(prepared, Outcome):
        return prepared
    prepared.check() if request.dry_run else carry_out(prepared)
    return outcome_of(prepared, request)
