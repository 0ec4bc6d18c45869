"""A record or a document, as the page gets it. Everything in a row is masked."""

import os
from typing import Any

from memhooks.api import (
    NAME,
    Claims,
    DocumentFile,
    Mark,
    Project,
    Record,
    as_indexed,
    occasions,
    pointers_of,
    secrets,
    wording,
)
from memsetup.memory.report.history import history_of
from memsetup.memory.report.markdown import as_html

GIST_LIMIT = 220
# Only known fields are shown: a hand edit can put anything, under any name, beside them.
SHOWN_FIELDS = (
    *("category", "title", "tags", "created_at", "updated_at", "related_files"),
    *("commands", "origin", "supersedes", "retired_reason", "archived_reason"),
)
FILE_POINTERS = ("path", "glob", "text", "module")


def row_of(project: Project, memory: Record | DocumentFile, marks: list[Mark]) -> dict[str, Any]:
    state = _state_of(project, memory)
    if isinstance(memory, Record):
        # Masked before it is cut: half a secret no longer has its shape.
        if any(secrets.find_all(memory.data)):
            memory = Record(
                memory.path, secrets.mask_all(memory.data), memory.private, memory.source
            )
        row, parts = _of_record(project, memory, state), [memory.document()]
    else:
        whole = as_indexed(memory.page)
        row, parts = _of_document(memory), [whole, *whole.entries.values()]
    if memory.status == "active" and state != "expired":
        pointers = {each[1:] for part in parts for each in pointers_of(part, "")}
        row["pointers"] = sorted(each for each in pointers if each[0] in FILE_POINTERS)
        row["places"] = [] if memory.source else _places(project, memory, marks)
    return row | {
        "id": memory.id,
        "file": "" if memory.private or memory.source else project.shown(memory.path),
        "state": state,
        "private": memory.private,
        "source": memory.source,
        "stale": [secrets.mask(mark.text) for mark in marks if mark.is_stale],
        "moved": [secrets.mask(mark.text) for mark in marks if not mark.is_stale],
        "gone": [secrets.mask(m.now or m.claim) for m in marks if m.is_stale and m.kind != NAME],
    }


def _of_record(project: Project, record: Record, state: str) -> dict[str, Any]:
    # The badge tells whether it holds, and its own words for that may be out of date.
    told = ("active",) if state == "active" else ("active", "status")
    # Taking out an invisible character may bring a secret to light.
    gist, confidence = record.gist(), record.data.get("confidence")
    is_lesson = record.is_lesson or bool(record.always or record.tools or record.check)
    return record.values(SHOWN_FIELDS) | {
        "content": {key: value for key, value in record.content.items() if key not in told},
        "gist": wording.one_line(
            gist if gist.isprintable() else secrets.mask(wording.one_line(gist)), GIST_LIMIT
        ),
        "confidence": None if confidence is None else f"{confidence:.0%}",
        "superseded_by": record.successor,
        "history": history_of(record.changes),
        "unreviewed": record.status == "active" and record.unreviewed,
        "ends_at": record.end(project.settings) if record.status == "active" else None,
        "is_lesson": is_lesson,
        "comes_up": is_lesson and occasions(record),
        "times_said": record.is_lesson and record.times_said,
        "evidence": [
            {key: str(each.get(key) or "") for key in ("quote", "at")}
            for each in (record.evidence if record.private else [])
        ],
    }


def _of_document(document: DocumentFile) -> dict[str, Any]:
    is_plain = document.status_is_named and not (document.successor and document.is_in_force)
    return {
        "is_document": True,
        "is_adr": document.category == "adr",
        "category": "document",
        "title": document.title,
        "tags": document.tags,
        "created_at": document.updated_at,
        "updated_at": document.updated_at,
        "gist": wording.one_line(document.gist(), GIST_LIMIT),
        "remark": "" if is_plain else wording.one_line(document.stated_status, 100),
        "html": as_html(document.text, document.file),
        "superseded_by": document.superseded_by,
    }


def _state_of(project: Project, memory: Record | DocumentFile) -> str:
    """The word "active" for what holds today; otherwise the reason why it does not."""
    if isinstance(memory, DocumentFile):
        if memory.is_outdated:
            return memory.named_status or "ended"
        is_undecided = memory.status_is_named and not memory.is_in_force
        return memory.named_status if is_undecided else "active"
    if memory.status != "active":
        return "superseded" if memory.successor else memory.status
    if memory.is_expired(project.settings):
        return "expired"
    status = str(memory.content.get("status", "lifted")).replace("wont_fix", "won't fix")
    return "active" if not memory.is_outdated and status != "proposed" else status


def _places(project: Project, memory: Record | DocumentFile, marks: list[Mark]) -> list[str]:
    """The files, folders and patterns that it cites, by the paths that they have today."""
    claims = Claims.of(memory)
    named = (p for p in claims.paths if p not in claims.listed and _is_a_file(project, p))
    marked = (mark.now or mark.claim for mark in marks if mark.kind != NAME)
    moved = {mark.claim for mark in marks if mark.now}
    places = (path for path in (*memory.related_files, *named) if path not in moved)
    spelled = (path.strip().replace("\\", "/").removeprefix("./").strip("/") for path in places)
    return list(dict.fromkeys([*spelled, *map(secrets.mask, marked)]))


def _is_a_file(project: Project, path: str) -> bool:
    is_inside = not os.path.isabs(path) and ".." not in path.split("/")
    return is_inside and os.path.isfile(os.path.join(project.root, path))
