"""That a document still holds, kept in `_memory/confirmed/` because the document is not ours.

Each confirmation is a new file that never changes, so no two branches can conflict. It names the
document's text, not a commit, so it outlives a move, a rebase and a squash, and ends with an edit.
"""

from __future__ import annotations

import hashlib
import os
from typing import Any

from memhooks.core import files, schema
from memhooks.core.errors import MemError
from memhooks.core.project import Project
from memhooks.records.document_file import DocumentFile
from memhooks.records.stale_marks import Mark
from memhooks.staleness.comparison import Moment
from memhooks.text.wording import seconds_of, slug, timestamp

FOLDER = "confirmed"
FILE_LIMIT = 1_000_000
TEXT = {"type": "string"}
FORMAT = {
    "type": "object",
    "required": ["text_hash", "confirmed_at", "commit", "accepted"],
    "properties": {
        **dict.fromkeys(("document", "text_hash", "confirmed_at", "commit"), TEXT),
        "accepted": {
            "type": "array",
            "items": {
                "type": "object",
                "required": ["kind", "claim"],
                "properties": dict.fromkeys(("kind", "claim", "now"), TEXT),
            },
        },
    },
}


class Confirmations:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.problems: list[str] = []
        self._by_text: dict[str, list[dict[str, Any]]] = {}
        for folder in (project.memory(FOLDER), *project.personal_paths(FOLDER)):
            for path in files.listing(folder, ".json"):
                try:
                    entry = _read(path)
                    self._by_text.setdefault(entry["text_hash"], []).append(entry)
                except (OSError, MemError) as error:
                    self.problems.append(str(error))

    def moments(self, document: DocumentFile) -> tuple[Moment, ...]:
        entries = self._of(document)
        return tuple(Moment(e["commit"], seconds_of(e["confirmed_at"]) or 0) for e in entries)

    def accepted(self, document: DocumentFile) -> set[tuple[str, str, str]]:
        """The marks that someone has seen and accepted, as (kind, claim, now)."""
        rows = (row for entry in self._of(document) for row in entry["accepted"])
        return {(row["kind"], row["claim"], row.get("now", "")) for row in rows}

    def add(self, document: DocumentFile, marks: list[Mark], commit: str) -> str:
        """Returns the new file's path. A personal document's confirmation is personal too."""
        entry = {
            "document": document.id,
            "text_hash": _text_hash(document),
            "confirmed_at": timestamp(),
            "commit": commit,
            "accepted": [{"kind": m.kind, "claim": m.claim, "now": m.now} for m in marks],
        }
        text = files.pretty(entry)
        name = f"{slug(files.stem(document.file), 40)}-{_hash(text)[:8]}.json"
        place = self.project.personal_path if document.private else self.project.memory
        files.write_text(place(FOLDER, name), text)
        return os.path.normpath(place(FOLDER, name))

    def _of(self, document: DocumentFile) -> list[dict[str, Any]]:
        return self._by_text.get(_text_hash(document), []) if self._by_text else []


def _read(path: str) -> dict[str, Any]:
    entry = files.read_object(path, FILE_LIMIT)
    if faults := schema.faults(entry, FORMAT):
        raise MemError(f"{path}: {'; '.join(faults[:5])}")
    return entry


def _text_hash(document: DocumentFile) -> str:
    """Of the file itself, as masking may differ between versions. Spacing does not count."""
    with open(document.file, "rb") as file:
        words = file.read(files.TEXT_LIMIT).decode("utf-8-sig", "replace").split()
    return _hash(" ".join(words))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
