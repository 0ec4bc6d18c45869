"""Saying that a memory still holds."""

from __future__ import annotations

from typing import Any

from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.records import lifecycle
from memhooks.records.document_file import DocumentFile
from memhooks.records.stale_marks import NAME, RENAMED, Mark
from memhooks.records.store import Store
from memhooks.staleness.checking import current_marks
from memhooks.staleness.claims import Claims, cited_path
from memhooks.staleness.confirmations import Confirmations
from memhooks.staleness.verifying import verification


def confirm(store: Store, memory_id: str) -> dict[str, Any]:
    """Returns the memory's `id`, the `path` that was written, and the marks that were `cleared`."""
    memory = store.find_memory(memory_id)
    if memory.status != "active":
        raise MemError(f"{memory.id} is {memory.status}. Only an active memory can be confirmed.")
    checked = current_marks(store)
    marks = checked.all(memory)
    if checked.has_failed and marks:
        raise MemError(checked.caveat)
    if isinstance(memory, DocumentFile):
        path = Confirmations(store.project).add(memory, marks, Git(store.project.root).tip())
    else:
        with store.lock():
            record = store.find(memory.id)
            paths = _paths_today(record.related_files, marks)
            claims = Claims.of_fields({**record.data, "related_files": paths})
            if not checked.has_failed:
                record.change(verified=verification(store.project, claims))
            lifecycle.confirm(store, record, paths)
        path = record.path
    current_marks(store)
    return {"id": memory.id, "path": path, "cleared": [mark.as_dict() for mark in marks]}


def _paths_today(related_files: list[str], marks: list[Mark]) -> list[str]:
    """Without what was deleted, and with the new path of each moved file that the record cites."""
    changed = {mark.claim.rstrip("/"): mark for mark in marks if mark.kind != NAME}
    fixed_parts = [cited_path(listed).rstrip("/") for listed in related_files]
    paths = []
    for listed, fixed in zip(related_files, fixed_parts):
        if fixed not in changed:
            paths.append(listed)
        elif changed[fixed].kind == RENAMED:
            paths.append(changed[fixed].now + listed.replace("\\", "/").partition(fixed)[2])
    paths += (m.now for old, m in changed.items() if m.kind == RENAMED and old not in fixed_parts)
    return list(dict.fromkeys(paths))
