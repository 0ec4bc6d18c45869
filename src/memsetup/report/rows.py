"""A record or a document, as the page gets it. Everything in a row is masked."""

import os
from typing import Any

from memhooks.core.project import Project
from memhooks.recall.by_prompt import still_holds
from memhooks.records.document_file import DocumentFile
from memhooks.records.record import Record, texts
from memhooks.records.stale_marks import NAME, Marks
from memhooks.staleness import provenance
from memhooks.staleness.claims import Claims
from memhooks.text.secrets import mask, mask_all
from memhooks.text.wording import one_line
from memsetup.report.history import history_of

GIST_LIMIT = 220
# Only known fields are shown: a hand edit can put anything, under any name, beside them.
SHOWN_FIELDS = (
    *("category", "title", "tags", "created_at", "updated_at", "content", "related_files"),
    *("commands", "confidence", "origin", "supersedes", "superseded_by"),
    *("retired_reason", "archived_reason"),
)


def row_of(
    project: Project,
    memory: Record | DocumentFile,
    marks: Marks,
    origin: dict[str, str] | None,
    recalls: int,
) -> dict[str, Any]:
    is_own = memory.status == "active" and not memory.source
    found = marks.all(memory) if is_own else []
    text = memory.text if isinstance(memory, DocumentFile) else "\n".join(texts(memory.content))
    named = (path for path in Claims(text).paths if _is_in_the_code(project, path))
    marked = (mark.now or mark.claim for mark in found if mark.kind != NAME)
    moved = {mark.claim for mark in found if mark.now}
    places = [path for path in (*memory.related_files, *named, *marked) if path not in moved]
    row = {
        **(_of_record(project, memory) if isinstance(memory, Record) else _of_document(memory)),
        "id": memory.id,
        "file": "" if memory.private or memory.source else mask(project.shown(memory.path)),
        "state": _state_of(project, memory),
        "private": memory.private,
        "source": memory.source,
        "stale": [mask(mark.text) for mark in found if mark.is_stale],
        "moved": [mask(mark.text) for mark in found if not mark.is_stale],
        "gone": [mask(m.now or m.claim) for m in found if m.is_stale and m.kind != NAME],
        "places": list(dict.fromkeys(map(_as_place, places))) if is_own else [],
        "in_git": origin and mask(provenance.sentence(origin)),
        "recalls": recalls,
    }
    return {key: value for key, value in row.items() if value}


def _of_record(project: Project, record: Record) -> dict[str, Any]:
    # Masked before it is cut: half a secret no longer has its shape.
    masked = Record(record.path, mask_all(record.data), record.private)
    row = masked.values(SHOWN_FIELDS)
    end = record.end(project.settings) if record.status == "active" else None
    return row | {
        "gist": one_line(mask(one_line(masked.gist())), GIST_LIMIT),
        "confidence": None if row["confidence"] is None else f"{row['confidence']:.0%}",
        "history": history_of(masked.changes),
        "unreviewed": record.status == "active" and record.unreviewed,
        "ends_at": end,
    }


def _of_document(document: DocumentFile) -> dict[str, Any]:
    return {
        "is_document": True,
        "category": "document",
        "title": document.title,
        "tags": document.tags,
        "created_at": document.updated_at,
        "updated_at": document.updated_at,
        "gist": one_line(document.gist(), GIST_LIMIT),
        "content": {"status": document.stated_status or None, "text": document.text},
        "superseded_by": document.superseded_by,
    }


def _state_of(project: Project, memory: Record | DocumentFile) -> str:
    """ "active" for what holds today; otherwise the reason why it does not, in a word."""
    if memory.superseded_by:
        return "superseded"
    if memory.status != "active":
        return memory.status
    if memory.is_expired(project.settings):
        return "expired"
    if still_holds(memory):
        return "active"
    if isinstance(memory, DocumentFile):
        return memory.stated_status
    return str(memory.content.get("status", "lifted")).replace("wont_fix", "won't fix")


def _is_in_the_code(project: Project, path: str) -> bool:
    is_inside = not os.path.isabs(path) and ".." not in path.split("/")
    return is_inside and os.path.lexists(os.path.join(project.root, path))


def _as_place(path: str) -> str:
    return mask(path.strip().replace("\\", "/").removeprefix("./").strip("/"))
