"""Compares the index with the files, changing neither."""

from __future__ import annotations

import os
from collections import Counter

from .database import DOCUMENTS, as_blob
from .rows import Row
from .schema import KINDS
from .sync import record_names, regular_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .database import Database
    from .rows import Load


def differences(
    database: Database, folders: list[str], documents: list[str], load: Load
) -> list[str]:
    query = """SELECT files.id, path, name, key, group_name, weight, title, tags, body,
        coalesce(card, x''), coalesce(passages, x'') FROM files JOIN folders ON folders.id = folder
        LEFT JOIN texts ON texts.id = files.id LEFT JOIN cards ON cards.id = files.id"""
    execute = database.connection.execute
    pointers = "SELECT key, kind, target FROM pointers WHERE id = ?"
    with database.snapshot():
        indexed = {
            os.fsdecode(os.path.join(folder, name)): hash(
                (*row, frozenset(execute(pointers, [number])))
            )
            for number, folder, name, *row in execute(query)
        }
        found = [] if _is_sound(database) else ["the index is damaged"]
    names = {folder: sorted(record_names(folder)) for folder in folders} | {DOCUMENTS: documents}
    for folder in names:
        for name in names[folder]:
            path = os.path.join(folder, name)
            if not (status := regular_file(path)):
                continue
            if path not in indexed:
                found.append(f"{path}: not in the index")
            elif indexed.pop(path) != hash(_columns(Row(folder, name, status, load))):
                found.append(f"{path}: changed since it was indexed")
    return found + [f"{path}: in the index, but gone" for path in sorted(indexed)]


def _columns(row: Row) -> tuple[object, ...]:
    if row.fields is None:
        return (*row.labels, None, None, None, b"", b"", frozenset())
    pointers = ((as_blob(key), kind, as_blob(target)) for key, kind, target in row.pointers)
    return (*row.labels, *row.fields, row.card, row.passages, frozenset(pointers))


def _is_sound(database: Database) -> bool:
    execute = database.connection.execute
    return (
        execute("PRAGMA quick_check").fetchall() == [("ok",)]
        and all(_has_true_frequencies(database, kind) for kind in KINDS)
        and [(database.size(),)] == execute("SELECT count(*) FROM texts").fetchall()
    )


def _has_true_frequencies(database: Database, kind: str) -> bool:
    execute = database.connection.execute
    frequencies: Counter[str] = Counter()
    for fields in execute("SELECT title, tags, body FROM texts WHERE kind = ?", [kind]):
        frequencies.update(set(" ".join(fields).split()))
    return dict(execute(f"SELECT term, documents FROM {kind}_terms")) == dict(frequencies)
