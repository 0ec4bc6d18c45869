"""Compares the index with the files, changing neither."""

from __future__ import annotations

import os
from collections import Counter

from .database import as_blob
from .sync import read, record_files
from .terms import fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .database import Database
    from .document import Document
    from .sync import Load


def differences(database: Database, folders: list[str], load: Load) -> list[str]:
    query = """SELECT path, name, key, group_name, weight, title, tags, body
        FROM files JOIN folders ON folders.id = folder LEFT JOIN texts ON texts.id = files.id"""
    with database.snapshot():
        indexed = {
            os.fsdecode(os.path.join(folder, name)): tuple(row)
            for folder, name, *row in database.connection.execute(query)
        }
        found = [] if _is_sound(database) else ["the index is damaged"]
    for folder in folders:
        for name in sorted(record_files(folder)):
            path = os.path.join(folder, name)
            if path not in indexed:
                found.append(f"{path}: not in the index")
            elif indexed.pop(path) != _row(read(load, folder, name)):
                found.append(f"{path}: changed since it was indexed")
    return found + [f"{path}: in the index, but gone" for path in sorted(indexed)]


def _row(document: Document | None) -> tuple[object, ...]:
    if document is None:
        return (None,) * 6
    fields = fields_of(document) if document.active else (None,) * 3
    return (as_blob(document.key), as_blob(document.group), document.weight, *fields)


def _is_sound(database: Database) -> bool:
    execute = database.connection.execute
    frequencies: Counter[str] = Counter()
    texts = execute("SELECT title || ' ' || tags || ' ' || body FROM texts").fetchall()
    for (text,) in texts:
        frequencies.update(set(text.split()))
    return (
        execute("PRAGMA quick_check").fetchall() == [("ok",)]
        and dict(execute("SELECT term, documents FROM terms")) == dict(frequencies)
        and database.totals()[0] == len(texts)
    )
