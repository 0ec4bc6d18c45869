"""The team's memories against the code, and with `--since REF` against a change"""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from memhooks.api import Affected, DocumentFile, Record, Report, Store, compare, secrets, wording
from memsetup.checks.readers.record_files import records_of
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import (
    SETUP_FILE,
    has_feature,
    personal_folders,
    project_of,
)
from memsetup.checks.registry import Finding, Problem, check

_FILES_NAMED = 5


@check("check-failed", "warning")
def check_failed(repo: Repo) -> Iterator[Problem]:
    """Change the line as the record says. If the record's check is wrong, correct the record."""
    for record, file, line in _report(repo).mistakes:
        lesson = wording.one_line(secrets.mask(record.gist()), 400)
        yield Problem(file, line, f"This line goes against {_named(record)}: {lesson}")


@check("memory-stale", "warning")
def memory_stale(repo: Repo) -> Iterator[Problem]:
    """Read the memory with `mem show ID`. If it still holds, run `mem confirm ID` and commit the
    result. Otherwise update it or retire it."""
    for each in _report(repo).affected:
        if any(mark.is_stale for mark in each.marks):
            yield _at_the_change(repo, each, "This change made a memory stale")


@check("memory-affected", "notice")
def memory_affected(repo: Repo) -> Iterator[Problem]:
    """Read the memory with `mem show ID`, and make sure that the change agrees with it."""
    for each in _report(repo).affected:
        if not any(mark.is_stale for mark in each.marks):
            yield _at_the_change(repo, each, "This change bears on a memory")


@check("memory-outdated", "warning")
def memory_outdated(repo: Repo) -> Iterator[Problem]:
    """Read the memory with `mem show ID`. If it still holds, run `mem confirm ID` and commit the
    result. Otherwise update it or retire it."""
    for memory, marks in _report(repo).outdated:
        text = Path(memory.path).read_text(encoding="utf-8", errors="replace")
        line = text.count("\n", 0, max(text.find(marks[0].claim), 0)) + 1
        reasons = secrets.mask("; ".join(mark.text for mark in marks))
        cause = f"A memory may be stale: {_named(memory)} ({reasons})."
        yield Problem(project_of(repo).shown(memory.path), line, cause)


@check("since-unavailable", "warning")
def since_unavailable(repo: Repo) -> Iterator[Problem]:
    """Give `--since` a branch or a commit that this clone has, with the history and the file
    contents that lead to it. Until then, the change is not compared with every memory."""
    if obstacle := _report(repo).obstacle:
        yield Problem(SETUP_FILE, 1, obstacle)


def distance_from_change(repo: Repo, finding: Finding) -> int:
    """What the change under review did comes first, then what else is wrong in its files."""
    own = (since_unavailable.id, memory_stale.id, check_failed.id)
    if finding.id in own:
        return own.index(finding.id)
    return len(own) + (finding.file not in _report(repo).files)


@lru_cache(maxsize=1)
def _report(repo: Repo) -> Report:
    if not has_feature(repo, "store"):
        return Report()
    project, personal, top = project_of(repo), personal_folders(repo), os.path.join(repo.root, "")
    files = (file for file in records_of(repo).valid if not file.name.startswith(personal))
    records = [Record(top + file.name, file.value, private=False) for file in files]
    documents = [document for document in Store(project).documents() if not document.private]
    report = compare(project, [*records, *documents], repo.since)
    repo.notes += map(secrets.mask, report.notes)
    return report


def _at_the_change(repo: Repo, affected: Affected, opening: str) -> Problem:
    """It stands at a changed file where it can: a pull request shows annotations beside those."""
    memory, touched, marks = affected
    place = next(filter(repo.has, touched), project_of(repo).shown(memory.path))
    reasons = "; ".join(mark.text for mark in marks)
    reasons = reasons or f"it is about {', '.join(touched[:_FILES_NAMED])}"
    return Problem(place, 1, f"{opening}: {_named(memory)} ({secrets.mask(reasons)}).")


def _named(memory: Record | DocumentFile) -> str:
    return f'`{memory.id}`, "{wording.one_line(secrets.mask(memory.title), 120)}"'
