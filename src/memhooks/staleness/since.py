"""For `memsetup check`: the team's stale memories, and what a change has to do with the others."""

from __future__ import annotations

from typing import NamedTuple

from memhooks.core.errors import MemError
from memhooks.records import checks
from memhooks.records.record import Record
from memhooks.staleness import names
from memhooks.staleness.branch import Branch
from memhooks.staleness.checking import caveat
from memhooks.staleness.claims import SHAPED_LIKE_CODE, SIGN_OF_A_CLAIM, cited_path
from memhooks.staleness.subjects import Subjects, claims_today

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.core.project import Project
    from memhooks.records.document_file import Memory
    from memhooks.records.stale_marks import Mark
    from memhooks.staleness.branch import Edit
    from memhooks.staleness.comparison import Comparison, Subject

OUR_OWN_CODE = ".claude/hooks/memhooks/"


class Affected(NamedTuple):
    memory: Memory
    # The changed files that it cites, or in which a line with one of its names was changed.
    touched: list[str]
    marks: list[Mark]


class Report:
    """Paths are from the project's root."""

    def __init__(self) -> None:
        # Stale memories, with the marks that are not the change's doing.
        self.outdated: list[tuple[Memory, list[Mark]]] = []
        self.affected: list[Affected] = []
        # The added lines that fail a check, as (its record, file, line).
        self.mistakes: list[tuple[Record, str, int]] = []
        self.files: set[str] = set()
        # Why the change could not be compared, and what else was left unchecked.
        self.obstacle = ""
        self.notes: list[str] = []


def compare(project: Project, memories: list[Memory], ref: str = "") -> Report:
    """The change is what HEAD has committed since it parted from `ref`, if one is given."""
    report = Report()
    wanted = (each for each in memories if claims_today(each) and (ref or _may_cite_code(each)))
    memories = [m for m in wanted if not (m.is_outdated or m.is_expired(project.settings))]
    try:
        if project.checkout.own and (subjects := Subjects(project)).history.head:
            _compare(subjects, memories, ref, report)
        elif ref:
            report.obstacle = f"{project.root} has no commits in git to compare."
    except (MemError, OSError) as error:
        report.obstacle = str(error) if ref else ""
        report.notes.append(f"memories were not checked against the code: {error}")
    return report


def _may_cite_code(memory: Memory) -> bool:
    """A quick look at its words. A listed path that is missing has a finding of its own."""
    if not isinstance(memory, Record) or "*" in str(memory.related_files):
        return True
    return bool(SIGN_OF_A_CLAIM.search(f"{memory.title} {memory.content}"))


def _compare(subjects: Subjects, memories: list[Memory], ref: str, report: Report) -> None:
    comparison, branch, edits = subjects.comparison, None, {}
    try:
        if ref:
            branch = Branch(comparison, ref)
            report.files, edits = branch.files, branch.edits()
    except MemError as error:
        report.obstacle = str(error)
    each = list(map(subjects.subject, memories))
    if any(not s.is_verified and s.claims.names for s in each) and (reason := caveat(subjects)):
        report.notes.append(reason)
    lost_names = _lost_names(each, edits)
    for memory, subject, all_marks in zip(memories, each, comparison.marks(each)):
        marks = subjects.unaccepted(memory, all_marks)
        own = [mark for mark in marks if branch and mark.commit in branch.commits]
        listed = {cited_path(path).rstrip("/") for path in memory.related_files if "*" not in path}
        if older := [m for m in marks if m.is_stale and m not in own and m.claim not in listed]:
            report.outdated.append((memory, older))
        touched = _touched(memory, subject, comparison, branch, lost_names) if branch else []
        if own or touched:
            report.affected.append(Affected(memory, touched, own))
        try:
            if edits and isinstance(memory, Record):
                report.mistakes += _mistakes(memory, edits)
        except MemError as error:
            report.notes.append(f"the check of {memory.id} was skipped: {error}")


def _lost_names(subjects: list[Subject], edits: dict[str, Edit]) -> dict[str, set[str]]:
    """The quoted names in each file's removed lines. A plain word is in every change."""
    quoted = (name for subject in subjects for name in subject.claims.names)
    wanted = names.Names(filter(SHAPED_LIKE_CODE.search, quoted))
    removed = {path: "\n".join(edit.removed) for path, edit in edits.items() if names.is_code(path)}
    return {
        path: found for path, text in removed.items() if (found := wanted.in_text(text.encode()))
    }


def _touched(
    memory: Memory,
    subject: Subject,
    comparison: Comparison,
    branch: Branch,
    lost: dict[str, set[str]],
) -> list[str]:
    files = set(map(comparison.from_root, comparison.paths_in(subject, branch.tree).values()))
    files.update(path for path in lost if not lost[path].isdisjoint(subject.claims.names))
    if isinstance(memory, Record) and memory.related_files:
        files.update(path for path in branch.files if checks.covers(memory, path))
    return sorted((files & branch.files) - {comparison.from_root(subject.file)})


def _mistakes(record: Record, edits: dict[str, Edit]) -> Iterator[tuple[Record, str, int]]:
    check = checks.usable_check(record)
    for path, edit in edits.items() if check.get("on") == "added_text" else ():
        is_the_projects = not path.startswith(("../", OUR_OWN_CODE))
        if edit.added and is_the_projects and checks.covers(record, path):
            # A line that no pattern expects parts the hunks, so that no match spans two of them.
            numbers = sorted({*edit.added, *(number + 1 for number in edit.added)})
            text = "\n".join(edit.added.get(number, "\0") for number in numbers)
            failing = (numbers[line] for line in checks.failing_lines(check, text))
            yield from ((record, path, number) for number in failing if number in edit.added)
