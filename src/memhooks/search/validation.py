"""Compares an index with one that was just built from the same files."""

from __future__ import annotations

import os

from .schema import KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .database import Database


def differences(database: Database, fresh: Database) -> list[str]:
    with database.snapshot():
        old, new = _files(database), _files(fresh)
        is_sound = database.connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
        is_sound &= old != new or _counts(database) == _counts(fresh)
    found = [] if is_sound else ["the index is damaged"]
    for path in sorted(path for path in new if old.get(path) != new[path]):
        found.append(
            f"{path}: {'changed since it was indexed' if path in old else 'not in the index'}"
        )
    return found + [f"{path}: in the index, but gone" for path in sorted(old.keys() - new.keys())]


def _files(database: Database) -> dict[str, int]:
    """A hash of all that is stored for each file."""
    query = """SELECT files.id, path, name, line, key, group_name, weight, title, tags, body, card,
        passages FROM files JOIN folders ON folders.id = folder
        LEFT JOIN texts ON texts.id = files.id LEFT JOIN cards ON cards.id = files.id"""
    execute = database.connection.execute
    hashes: dict[str, int] = {}
    for number, folder, name, *row in execute(query):
        pointers = execute("SELECT key, kind, target FROM pointers WHERE id = ?", [number])
        path = os.fsdecode(os.path.join(folder, name))
        hashes[path] = hashes.get(path, 0) + hash((*row, frozenset(pointers)))
    return hashes


def _counts(database: Database) -> list[object]:
    tables = [*(f"{kind}_terms" for kind in KINDS), "groups WHERE documents"]
    return [database.connection.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
