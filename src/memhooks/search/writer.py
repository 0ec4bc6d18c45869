"""Changes the index's rows, keeping its tables in step with each other."""

from __future__ import annotations

import os
from collections import Counter

from .database import PASSAGE_END, as_blob, kind_of
from .pointers import pointers_of
from .schema import begin_writing
from .stamps import stamp_to_keep
from .terms import fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .database import Database
    from .document import Document, Load


class Row:
    """A document as it is stored. Working this out is slow, so it is done with no lock held."""

    # A bad file has no labels, and only an active document has fields.
    labels: tuple[bytes, bytes, float] | tuple[None, None, None] = (None, None, None)
    fields: tuple[str, str, str] | None = None

    def __init__(self, document: Document | None, link_name: str) -> None:
        if document:
            self.labels = (as_blob(document.key), as_blob(document.group), document.weight)
        if document and document.active:
            self.fields = fields_of(document)
            self.card = as_blob(document.card)
            self.passages = PASSAGE_END.join(map(as_blob, document.passages))
            self.pointers = pointers_of(document, link_name)


class File:
    """A file's `rows` by their lines: 0 for the whole, and one more for each entry."""

    def __init__(self, folder: str, name: str, status: os.stat_result, load: Load) -> None:
        self.name = name
        # Taken before the read that it vouches for, so a change in between shows later.
        self.stamp = stamp_to_keep(status)
        self.modified = status.st_mtime
        path = os.path.join(folder, name)
        try:
            document = load(path)
        except Exception as error:
            # Left as it is, the caller's fault could be taken for damage to the index.
            raise RuntimeError(f"could not index {path}: {error!r}") from error
        entries = document.entries if document else {}
        self.rows = {line: Row(entry, "") for line, entry in entries.items()}
        self.rows[0] = Row(document, "" if folder else name)


class Writer:
    """One transaction on the files of one folder, used as a context manager."""

    def __init__(self, database: Database, folder: str) -> None:
        self._database = database
        self._connection = database.connection
        self._execute = database.connection.execute
        self._folder = os.fsencode(folder)
        self._kind = kind_of(folder)
        self._terms, self._matches = f"{self._kind}_terms", f"{self._kind}_matches"
        self._term_changes: Counter[str] = Counter()
        self._document_changes: Counter[bytes] = Counter()
        self._length_changes: Counter[bytes] = Counter()

    def __enter__(self) -> Writer:
        self._database.limit_waiting()
        begin_writing(self._connection)
        try:
            self._execute("INSERT OR IGNORE INTO folders VALUES (NULL, ?, x'')", [self._folder])
            query = "SELECT id FROM folders WHERE path = ?"
            (self._folder_id,) = self._execute(query, [self._folder]).fetchone()
        except BaseException:
            self._connection.rollback()  # A read-only file refuses only the first change.
            raise
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            if error_type is None:
                self._write_counts()
                self._connection.commit()
        finally:
            self._connection.rollback()

    def stamp_folder(self, stamp: str) -> None:
        self._execute(
            "UPDATE folders SET stamp = ? WHERE id = ?", [os.fsencode(stamp), self._folder_id]
        )

    def forget_folder(self) -> None:
        self._execute(
            "DELETE FROM folders WHERE id = :id AND id NOT IN (SELECT folder FROM files)",
            {"id": self._folder_id},
        )

    def replace(self, files: dict[str, File | None]) -> None:
        """Store each name's file; None stands for one that is gone."""
        self._remove(files)
        for file in filter(None, files.values()):
            for line, row in file.rows.items():
                self._add(file, line, row)

    def _add(self, file: File, line: int, row: Row) -> None:
        values = (self._folder_id, os.fsencode(file.name), file.stamp, *row.labels, file.modified)
        query = "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        file_id = self._execute(query, [*values, row.fields is not None, line]).lastrowid
        group = row.labels[1]
        if row.fields is None or group is None:
            return
        self._execute("INSERT INTO texts VALUES (?,?,?,?,?)", [file_id, self._kind, *row.fields])
        if self._database.has_fts:
            self._execute(
                f"INSERT INTO {self._matches} (rowid, title, tags, body) VALUES (?, ?, ?, ?)",
                [file_id, *row.fields],
            )
        if row.card or row.passages:
            self._execute("INSERT INTO cards VALUES (?, ?, ?)", [file_id, row.card, row.passages])
        for key, kind, target in row.pointers:
            pointer = (as_blob(key), file_id, kind, as_blob(target))
            self._execute("INSERT INTO pointers VALUES (?, ?, ?, ?)", pointer)
        terms = " ".join(row.fields).split()
        self._term_changes.update(set(terms))
        self._document_changes[group] += 1
        self._length_changes[group] += len(terms)

    def _remove(self, names: Iterable[str]) -> None:
        query = """SELECT id, group_name, title, tags, body FROM files LEFT JOIN texts USING (id)
            WHERE folder = ? AND name = ?"""
        found = (self._execute(query, [self._folder_id, os.fsencode(name)]) for name in names)
        # In order of id, since FTS5 flushes whenever an id goes backwards.
        for file_id, group, *fields in sorted(row for rows in found for row in rows):
            for table in ("files", "texts", "cards", "pointers"):
                self._execute(f"DELETE FROM {table} WHERE id = ?", [file_id])
            if fields[0] is None:
                continue
            if self._database.has_fts:
                self._execute(
                    f"""INSERT INTO {self._matches} ({self._matches}, rowid, title, tags, body)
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
            f"""REPLACE INTO {self._terms} VALUES (:term,
            :change + coalesce((SELECT documents FROM {self._terms} WHERE term = :term), 0))""",
            ({"term": term, "change": change} for term, change in changes),
        )
        self._connection.executemany(
            f"DELETE FROM {self._terms} WHERE term = ? AND documents <= 0",
            ([term] for term, change in changes if change < 0),
        )
        for group, change in self._document_changes.items():
            self._execute("INSERT OR IGNORE INTO groups VALUES (?, ?, 0, 0)", [group, self._kind])
            self._execute(
                """UPDATE groups SET documents = documents + ?, length = length + ?
                WHERE name = ? AND kind = ?""",
                [change, self._length_changes[group], group, self._kind],
            )
