"""Changes the index's rows, keeping its tables in step with each other."""

from __future__ import annotations

import os
from collections import Counter

from .database import as_blob
from .schema import begin_writing
from .stamps import UNSETTLED
from .terms import fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .database import Database
    from .document import Document


class Writer:
    """One transaction, used as a context manager."""

    def __init__(self, database: Database) -> None:
        self._connection = database.connection
        self._execute = database.connection.execute
        self._has_fts = database.has_fts
        self._term_changes: Counter[str] = Counter()
        self._document_changes: Counter[bytes] = Counter()
        self._length_changes: Counter[bytes] = Counter()

    def __enter__(self) -> Writer:
        begin_writing(self._connection)
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            if error_type is None:
                self._write_counts()
                self._connection.commit()
        finally:
            self._connection.rollback()

    def folder_id(self, folder: str) -> int:
        path = os.fsencode(folder)
        self._execute("INSERT OR IGNORE INTO folders VALUES (NULL, ?, ?)", [path, UNSETTLED])
        return int(self._execute("SELECT id FROM folders WHERE path = ?", [path]).fetchone()[0])

    def stamp_folder(self, folder_id: int, stamp: str) -> None:
        self._execute("UPDATE folders SET stamp = ? WHERE id = ?", [stamp, folder_id])

    def remove_folder(self, folder: str) -> None:
        folder_id = self.folder_id(folder)
        query = "SELECT name FROM files WHERE folder = ? ORDER BY id"
        for (name,) in self._execute(query, [folder_id]).fetchall():
            self.remove(folder_id, os.fsdecode(name))
        self._execute("DELETE FROM folders WHERE id = ?", [folder_id])

    def add(self, folder_id: int, name: str, stamp: str, document: Document | None) -> None:
        insert = "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        file = (folder_id, os.fsencode(name), stamp)
        if document is None:
            self._execute(insert, (*file, None, None, None))
            return
        group = as_blob(document.group)
        cursor = self._execute(insert, (*file, as_blob(document.key), group, document.weight))
        if document.active:
            fields = fields_of(document)
            row = (cursor.lastrowid, *fields)
            self._execute("INSERT INTO texts VALUES (?, ?, ?, ?)", row)
            if self._has_fts:
                self._execute(
                    "INSERT INTO matches (rowid, title, tags, body) VALUES (?,?,?,?)", row
                )
            terms = " ".join(fields).split()
            self._term_changes.update(set(terms))
            self._document_changes[group] += 1
            self._length_changes[group] += len(terms)

    def remove(self, folder_id: int, name: str) -> None:
        query = """SELECT id, group_name, title, tags, body FROM files LEFT JOIN texts USING (id)
            WHERE folder = ? AND name = ?"""
        rows = self._execute(query, [folder_id, os.fsencode(name)]).fetchall()
        for file_id, group, *fields in rows:
            self._execute("DELETE FROM files WHERE id = ?", [file_id])
            if fields[0] is None:
                continue
            self._execute("DELETE FROM texts WHERE id = ?", [file_id])
            if self._has_fts:
                self._execute(
                    """INSERT INTO matches (matches, rowid, title, tags, body)
                    VALUES ('delete', ?, ?, ?, ?)""",
                    [file_id, *fields],
                )
            terms = " ".join(fields).split()
            self._term_changes.subtract(set(terms))
            self._document_changes[group] -= 1
            self._length_changes[group] -= len(terms)

    def _write_counts(self) -> None:
        # No upsert: the SQLite of some supported systems is older than that syntax.
        changes = sorted(change for change in self._term_changes.items() if change[1])
        self._connection.executemany(
            """REPLACE INTO terms VALUES
            (:term, :change + coalesce((SELECT documents FROM terms WHERE term = :term), 0))""",
            ({"term": term, "change": change} for term, change in changes),
        )
        self._connection.executemany(
            "DELETE FROM terms WHERE term = ? AND documents <= 0",
            ([term] for term, change in changes if change < 0),
        )
        for group, change in self._document_changes.items():
            self._execute("INSERT OR IGNORE INTO groups VALUES (?, 0, 0)", [group])
            self._execute(
                "UPDATE groups SET documents = documents + ?, length = length + ? WHERE name = ?",
                [change, self._length_changes[group], group],
            )
