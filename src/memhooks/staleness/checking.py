"""Bringing the marks up to date. Only what a change can have affected is checked again."""

from __future__ import annotations

import json
import posixpath
import time
from contextlib import suppress

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.staleness import names, refresh
from memhooks.staleness.comparison import Comparison
from memhooks.staleness.history import History
from memhooks.staleness.marks import Mark, Marks, cache_path, read_cache
from memhooks.staleness.subjects import Subjects, claims_of, in_batches
from memhooks.staleness.tree import with_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store

# Raise it when the rules or the rows change: everything is then checked again.
FORMAT = 3
SHALLOW = (
    "this clone is shallow, so older changes to the code are not seen. "
    "`git fetch --unshallow` brings them."
)


def recent_marks(store: Store) -> Marks:
    """The last check's marks, unless HEAD has moved or a record was saved since."""
    marks = Marks.load(store.project)
    return marks if marks.stamp == refresh.stamp(store.project) else current_marks(store)


def current_marks(store: Store) -> Marks:
    """If git fails, that goes to the store's problems, and only the disk is looked at."""
    project = store.project
    saved: dict[str, Any] = {"stamp": refresh.stamp(project)}
    start = time.monotonic()
    if head := Git(project.root).ask("rev-parse", "-q", "--verify", "HEAD"):
        try:
            saved |= _check(store, History(project.checkout.top, head))
        except MemError as error:
            store.problems.append(f"memories were not checked against the code: {error}")
    _save(store, "marks.json", {**saved, "seconds": time.monotonic() - start})
    return Marks(project, saved)


def _check(store: Store, history: History) -> dict[str, Any]:
    subjects, comparison = (
        Subjects(store, history),
        Comparison(history, store.project.checkout.prefix),
    )
    valid_for = [FORMAT, refresh.depth(store.project)]
    last = read_cache(store.project, "checked.json")
    # a memory's file: (its basis, its marks as rows, accepted ones too, the time of its commit)
    earlier: dict[str, list[Any]] = (
        last.get("results", {}) if last.get("valid_for") == valid_for else {}
    )
    results: dict[str, list[Any]] = {}
    marked, dated = {}, {}
    for memories in in_batches(store):
        bases = {memory.path: subjects.basis(memory) for memory in memories}
        kept = [each for each in memories if earlier.get(each.path, [""])[0] == bases[each.path]]
        if last.get("head") != history.head:
            # What a mark names may have moved again, or its commit may have been rebased.
            unmarked = [memory for memory in kept if not earlier[memory.path][1]]
            kept = unmarked and _unaffected(unmarked, history, last["head"])
        results.update((memory.path, earlier.pop(memory.path)) for memory in kept)
        due = [memory for memory in memories if memory.path not in results]
        for memory, marks in zip(due, comparison.marks(list(map(subjects.subject, due)))):
            seconds = comparison.written_at.get(subjects.file_of(memory))
            results[memory.path] = [bases[memory.path], [mark.as_row() for mark in marks], seconds]
        for memory in memories:
            _, rows, seconds = results[memory.path]
            if marks := subjects.unaccepted(memory, [Mark(*row) for row in rows]):
                marked[memory.path] = (memory.version, [mark.as_row() for mark in marks])
            if memory.is_document and seconds:
                dated[memory.path] = (memory.version, seconds)
    _save(store, "checked.json", {"head": history.head, "valid_for": valid_for, "results": results})
    moves = subjects.staged_moves.items()
    moving = {comparison.from_root(old): comparison.from_root(new) for old, new in moves}
    return {"marked": marked, "dated": dated, "moving": moving}


def _unaffected(memories: list[Memory], history: History, last_head: str) -> list[Memory]:
    """Those with no claim on a path or a name that has come or gone since the last check."""
    try:
        [changes] = history.differences([(last_head, history.head)])
    except (MemError, ValueError):
        return []  # That commit is no longer in the repository.
    claims = [claims_of(memory) for memory in memories]
    code = [change for change in changes if names.is_code(change.path or change.old_path)]
    wanted = names.Names(name for each in claims for name in each.names)
    found = wanted.by_blob(history.pieces, (blob for c in code for blob in (c.old_blob, c.blob)))
    touched = {n for c in code for n in found.get(c.old_blob, set()) ^ found.get(c.blob, set())}
    paths = (c.path or c.old_path for c in changes if not (c.path and c.old_path))
    endings = {posixpath.basename(each) for path in paths for each in with_folders(path)}
    return [
        memory
        for memory, each in zip(memories, claims)
        if touched.isdisjoint(each.names)
        and endings.isdisjoint(posixpath.basename(path.rstrip("/")) for path in each.paths)
    ]


def _save(store: Store, name: str, value: dict[str, Any]) -> None:
    with suppress(OSError):  # In a read-only git folder, each command checks anew.
        files.write_text(cache_path(store.project, name), json.dumps(value), durable=False)
