"""Bringing the marks up to date. Only what a change can have affected is checked again."""

from __future__ import annotations

import json
import os
import posixpath
import time
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from memhooks.core import files
from memhooks.core.git import GitError
from memhooks.records import stale_marks
from memhooks.records.document_file import DocumentFile
from memhooks.records.stale_marks import NAME, Mark, Marks, cache_path, key_of, read_cache
from memhooks.staleness import names, refresh
from memhooks.staleness.subjects import Subjects, claims_today
from memhooks.staleness.tree import joined, with_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from memhooks.core.project import Project
    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store

# Raise it when the rules or the rows change: everything is then checked again.
FORMAT = 4
# A batch shares its git processes, and a huge store still fits in little memory.
BATCH = 2000
SHALLOW = (
    "this clone is shallow, so older changes to the code may be missed. "
    "`git fetch --unshallow` brings them."
)
PARTIAL = "this clone is partial, so a name that has left the code may be missed."


class Result(NamedTuple):
    """What a check found for one memory, and what that depends on."""

    # Changes whenever the memory must be checked again, though the code is the same.
    basis: str
    names: list[str]
    file_names: list[str]
    # Its marks, also those that a confirmation has accepted.
    rows: list[list[str]]
    # For a document: the time of the commit that wrote it.
    seconds: float


def current_memories(store: Store, from_index: bool = False) -> Iterator[Memory]:
    documents = store.read_memories(store.library().paths()) if from_index else store.documents()
    return filter(claims_today, chain(store.each_record(), documents))


def recent_marks(store: Store) -> Marks:
    """The last check's marks, unless HEAD has moved or a record was saved since."""
    marks = Marks.load(store.project)
    if refresh.is_current(store.project, marks):
        return marks
    # After the first time the index is there, and spares parsing each document at each commit.
    return current_marks(store, from_index=bool(marks.stamp))


def current_marks(store: Store, from_index: bool = False) -> Marks:
    """If git fails, the last check's marks stay, with a caveat."""
    project, start = store.project, time.monotonic()
    saved: dict[str, Any] = {"stamp": refresh.stamp(project)}
    try:
        if project.checkout.own and (subjects := Subjects(project)).history.head:
            store.problems += subjects.confirmations.problems
            saved |= _check(subjects, current_memories(store, from_index))
    except GitError as error:
        failure = {"caveat": f"memories were not checked against the code: {error}", "failed": True}
        saved = read_cache(project, "marks.json") | saved | failure
    _save(project, "marks.json", {**saved, "seconds": time.monotonic() - start})
    return Marks(project, saved)


def caveat(subjects: Subjects) -> str:
    """Why this clone cannot show every mark."""
    packs = os.path.join(subjects.project.checkout.common, "objects", "pack")
    is_partial = files.listing(packs, ".promisor") or subjects.history.available
    return SHALLOW if subjects.history.is_shallow else PARTIAL if is_partial else ""


def _check(subjects: Subjects, memories: Iterator[Memory]) -> dict[str, Any]:
    project, history = subjects.project, subjects.history
    valid_for = [FORMAT, refresh.depth(project)]
    last = read_cache(project, "checked.json")
    earlier = _still_valid(subjects, last) if last.get("valid_for") == valid_for else {}
    results, marked, dated, missing = {}, {}, {}, set()
    may_be_sparse = stale_marks.may_be_sparse(project)
    while batch := {key_of(project, memory): memory for memory in islice(memories, BATCH)}:
        known = (key for key in batch if key in earlier)
        valid = {key for key in known if earlier[key].basis == _basis(subjects, batch[key])}
        due = {key: memory for key, memory in batch.items() if key not in valid}
        earlier.update(zip(due, _results(subjects, list(due.values()))))
        for key, memory in batch.items():
            results[key] = result = earlier[key]
            if marks := subjects.unaccepted(memory, [Mark(*row) for row in result.rows]):
                marked[key] = (memory.version, [mark.as_row() for mark in marks])
            if result.seconds:
                dated[key] = (memory.version, result.seconds)
            if may_be_sparse:
                missing.update(stale_marks.missing_files(project, memory))
    checked = {"head": history.head, "valid_for": valid_for, "results": results}
    _save(project, "checked.json", checked)
    return {"marked": marked, "dated": dated, **_working_tree(subjects, missing)}


def _working_tree(subjects: Subjects, missing: set[str]) -> dict[str, Any]:
    """What git knows about the files that are not on the disk."""
    comparison, from_root = subjects.comparison, subjects.comparison.from_root
    moves = ((old, new) for old, new in subjects.history.uncommitted.items() if old != new)
    return {
        "leaving": {from_root(old): new and from_root(new) for old, new in moves},
        "untracked": [p for p in missing if joined(comparison.prefix, p) not in comparison.now],
        "caveat": caveat(subjects),
    }


def _basis(subjects: Subjects, memory: Memory) -> str:
    confirmed = subjects.confirmations.moments(memory) if isinstance(memory, DocumentFile) else ()
    return f"{memory.version} {subjects.is_committed(memory)} {len(confirmed)}"


def _results(subjects: Subjects, memories: list[Memory]) -> Iterator[Result]:
    comparison, history = subjects.comparison, subjects.history
    each = list(map(subjects.subject, memories))
    for memory, subject, marks in zip(memories, each, comparison.marks(each)):
        paths = [*subject.claims.paths, *(mark.now for mark in marks if mark.now)]
        file_names = [posixpath.basename(path.rstrip("/")) for path in paths]
        commit = ""
        if memory.is_document and subject.is_committed:
            # The oldest commit of a shallow clone only seems to have written it.
            commit = comparison.log.writer(subject.file)
            commit = commit or ("" if history.is_shallow else comparison.oldest_commit)
        seconds = history.commits[commit].seconds if commit else 0
        rows = [mark.as_row() for mark in marks]
        yield Result(_basis(subjects, memory), subject.claims.names, file_names, rows, seconds)


def _still_valid(subjects: Subjects, last: dict[str, Any]) -> dict[str, Result]:
    """The last check's results, less those that the commits since can have changed."""
    history, comparison = subjects.history, subjects.comparison
    results = {key: Result(*row) for key, row in last["results"].items()}
    if last["head"] == history.head:
        return results
    try:
        [changes] = history.differences([(last["head"], history.head)])
        dropped_commits = history.only_in(last["head"], history.head)
    except (GitError, ValueError):
        return {}  # That commit is no longer in the repository.
    quoted = names.Names(name for result in results.values() for name in result.names)
    before, after = quoted.before_and_after(history, changes)
    gone_names = names.absent(before - after, names.committed_code(history, history.files))
    removed = {path for c in changes if not c.path for path in with_folders(c.old_path)}
    gone_files = {posixpath.basename(path) for path in removed if path not in comparison.now}
    added = {path for c in changes if not c.old_path for path in with_folders(c.path)}
    added_files = set(map(posixpath.basename, added))

    def is_undone(mark: Mark) -> bool:
        if mark.kind == NAME:
            return mark.claim in after or mark.commit in dropped_commits
        is_back = any(posixpath.basename(path) in added_files for path in (mark.claim, mark.now))
        return is_back or mark.commit in dropped_commits

    return {
        key: result
        for key, result in results.items()
        if gone_names.isdisjoint(result.names)
        and gone_files.isdisjoint(result.file_names)
        and not any(is_undone(Mark(*row)) for row in result.rows)
    }


def _save(project: Project, name: str, value: dict[str, Any]) -> None:
    with suppress(OSError):  # In a read-only git folder, each command checks anew.
        files.write_text(cache_path(project, name), json.dumps(value), durable=False)
