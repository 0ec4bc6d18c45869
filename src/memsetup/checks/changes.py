"""With `--since REF`: what a change does to the team's memories"""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from memhooks.core.errors import MemError
from memhooks.text.secrets import mask
from memhooks.text.wording import one_line
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import SETUP_FILE, has_feature, project_of
from memsetup.checks.registry import Problem, check

if TYPE_CHECKING:
    from memhooks.staleness.since import Affected

_FILES_NAMED = 5


@check("memory-stale", "warning")
def memory_stale(repo: Repo) -> Iterator[Problem]:
    """Read the memory with `mem show ID`. If it still holds, run `mem confirm ID` and commit the
    result. Otherwise update it or retire it."""
    for memory in _compared(repo)[0]:
        if memory.is_stale:
            yield _problem(repo, memory, "This change made a memory stale")


@check("memory-affected", "notice")
def memory_affected(repo: Repo) -> Iterator[Problem]:
    """Read the memory with `mem show ID`, and make sure that the change agrees with it."""
    for memory in _compared(repo)[0]:
        if not memory.is_stale:
            yield _problem(repo, memory, "This change bears on a memory")


@check("since-unavailable", "warning")
def since_unavailable(repo: Repo) -> Iterator[Problem]:
    """Give `--since` a branch or a commit that this clone has, with the history that leads to it.
    Until then, no memory is compared with the change."""
    if obstacle := _compared(repo)[1]:
        yield Problem(SETUP_FILE, 1, obstacle)


@lru_cache(maxsize=1)
def _compared(repo: Repo) -> tuple[list["Affected"], str]:
    """The memories, or why there is no answer."""
    if not repo.since or not has_feature(repo, "store"):
        return [], ""
    from memhooks.records.store import Store
    from memhooks.staleness.since import affected

    try:
        return affected(Store(project_of(repo)), repo.since), ""
    except (MemError, OSError) as error:
        return [], str(error)


def _problem(repo: Repo, memory: "Affected", opening: str) -> Problem:
    """It stands at a changed file where it can: a pull request shows annotations beside those."""
    place = next(filter(repo.has, memory.touched), memory.file)
    reasons = "; ".join(mark.text for mark in memory.marks)
    reasons = reasons or f"it is about {', '.join(memory.touched[:_FILES_NAMED])}"
    title = one_line(mask(memory.title), 120)
    return Problem(place, 1, f'{opening}: `{memory.id}`, "{title}" ({mask(reasons)}).')
