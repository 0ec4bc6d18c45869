"""Opens the index file and reads from it."""

from __future__ import annotations

import os

from memhooks.core import files

from . import schema
from .document import split_line
from .driver import sqlite3

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

MEMORY = ":memory:"
# The Markdown files lie anywhere, so they are stored by their whole paths in this one "folder".
DOCUMENTS = ""
# UTF-8 has no such byte.
PASSAGE_END = b"\xff"
_LOCK_WAIT_SECONDS = 5.0
_MOST_POINTERS = 200
_MOST_KEYS = 900


class Entry:
    """An indexed document; its three fields are terms joined by spaces."""

    def __init__(
        self,
        number: int,
        folder: bytes,
        name: bytes,
        line: int,
        stamp: str,
        group: bytes,
        weight: float,
        title: str,
        tags: str,
        body: str,
    ) -> None:
        self.id = number
        self.folder = os.fsdecode(folder)
        self.file = _path(folder, name, 0)
        self.path = _path(folder, name, line)
        self.name = os.path.basename(self.path)
        self.kind = kind_of(self.folder)
        self.stamp = stamp
        self.group = as_text(group)
        self.weight = weight
        self.title = title
        self.tags = tags
        self.body = body

    def passage_scores(self, weights: dict[str, float]) -> list[float]:
        """What the terms in the body weigh, and then those in each passage."""
        spaced = [(f" {term} ", weight) for term, weight in weights.items()]
        return [
            sum([weight for term, weight in spaced if term in passage])
            for passage in f" {self.body} ".split("\n")
        ]


class Database:
    def __init__(self, path: str, use_fts: bool, copy_of: Database | None = None) -> None:
        self.connection = sqlite3.connect(path, isolation_level=None)
        try:
            self.limit_waiting()
            if copy_of:
                with copy_of.snapshot():
                    copy_of.size()  # Takes the read lock, for which a backup would wait for ever.
                    copy_of.connection.backup(self.connection)
            self.has_fts = schema.prepare(self.connection, use_fts)
        except BaseException:
            self.connection.close()
            raise

    def limit_waiting(self) -> None:
        """A wait for a lock gets a part of the time that is left, as more may follow."""
        seconds = min(files.seconds_left() / 3, _LOCK_WAIT_SECONDS)
        self.connection.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")

    def size(self) -> int:
        """About how many files are indexed."""
        return int(self.connection.execute("SELECT total(documents) FROM groups").fetchone()[0])

    def folder_stamps(self) -> dict[str, str]:
        rows = self.connection.execute("SELECT path, stamp FROM folders")
        return {os.fsdecode(path): os.fsdecode(stamp) for path, stamp in rows}

    def file_stamps(self, folder: str) -> Iterator[tuple[str, str]]:
        """A page at a time, so that no writer waits for the reader of a large folder."""
        query = """SELECT name, stamp FROM files WHERE name > ? AND line = 0
            AND folder = (SELECT id FROM folders WHERE path = ?) ORDER BY name LIMIT 2000"""
        last = b""
        while rows := self.connection.execute(query, [last, os.fsencode(folder)]).fetchall():
            yield from ((os.fsdecode(name), stamp) for name, stamp in rows)
            last = rows[-1][0]

    def count(self, group: str) -> int:
        query = "SELECT total(documents) FROM groups WHERE name = ?"
        return int(self.connection.execute(query, [as_blob(group)]).fetchone()[0])

    def with_key(self, key: str | None) -> list[tuple[str, str]]:
        """The folder and path of each file whose document has this key; a bad file has None."""
        query = """SELECT path, name, line FROM files JOIN folders ON folders.id = folder
            WHERE key IS ? ORDER BY path, name, line"""
        rows = self.connection.execute(query, [None if key is None else as_blob(key)])
        return [(os.fsdecode(folder), _path(folder, *name)) for folder, *name in rows]

    def in_group(self, group: str, limit: int) -> list[tuple[str, str]]:
        """The folder and path of a group's active documents, the last changed first."""
        query = """SELECT path, name, line FROM files JOIN folders ON folders.id = folder
            WHERE is_active = 1 AND group_name = ? ORDER BY modified DESC, name LIMIT ?"""
        rows = self.connection.execute(query, [as_blob(group), min(limit, 2**31)])
        return [(os.fsdecode(folder), _path(folder, *name)) for folder, *name in rows]

    def inactive(self, limit: int, skip_groups: Collection[str]) -> list[tuple[str, str]]:
        """The folder and path of the inactive documents of full weight, the last changed first."""
        query = f"""SELECT path, name, line FROM files JOIN folders ON folders.id = folder
            WHERE is_active = 0 AND weight >= 1
            AND group_name NOT IN ({",".join("?" * len(skip_groups))})
            ORDER BY modified DESC, name LIMIT ?"""
        rows = self.connection.execute(query, [*map(as_blob, skip_groups), min(limit, 2**31)])
        return [(os.fsdecode(folder), _path(folder, *name)) for folder, *name in rows]

    def pointers(self, key: str, kind: str) -> list[tuple[int, str]]:
        """The id and target of the pointers under a key; of very many, the newest."""
        query = (
            "SELECT id, target FROM pointers WHERE key = ? AND kind = ? ORDER BY id DESC LIMIT ?"
        )
        rows = self.connection.execute(query, [as_blob(key), kind, _MOST_POINTERS])
        return [(number, as_text(target)) for number, target in rows]

    def pointers_of_kind(self, kind: str) -> list[tuple[int, str]]:
        """It reads the whole table, so it is not for a hook."""
        rows = self.connection.execute("SELECT id, target FROM pointers WHERE kind = ?", [kind])
        return [(number, as_text(target)) for number, target in rows]

    def all_pointers(self, keys: Collection[str], kind: str) -> list[tuple[int, str]]:
        """The id and target of each pointer under any of the first few hundred keys."""
        blobs = list(map(as_blob, keys))[:_MOST_KEYS]
        marks = ",".join("?" * len(blobs))
        query = f"SELECT id, target FROM pointers WHERE key IN ({marks}) AND kind = ?"
        rows = self.connection.execute(query, [*blobs, kind])
        return [(number, as_text(target)) for number, target in rows]

    def linked_from(self, entry: Entry) -> list[int]:
        """The ids of the documents to which an entry links."""
        query = """SELECT note.id FROM pointers link JOIN pointers note USING (key)
            WHERE link.id = ? AND link.kind = 'link' AND note.kind = 'note' LIMIT ?"""
        return [row[0] for row in self.connection.execute(query, [entry.id, _MOST_POINTERS])]

    def passages(self, entry: Entry) -> list[bytes]:
        query = "SELECT passages FROM cards WHERE id = ?"
        (joined,) = self.connection.execute(query, [entry.id]).fetchone()
        return bytes(joined).split(PASSAGE_END)

    def cards(self, paths: Collection[str]) -> dict[str, str]:
        query = """SELECT card FROM files JOIN cards USING (id)
            WHERE folder = (SELECT id FROM folders WHERE path = x'') AND name = ? AND line = ?"""
        return {
            path: as_text(card)
            for path, (file, line) in zip(paths, map(split_line, paths))
            for (card,) in self.connection.execute(query, [os.fsencode(file), line]).fetchall()
        }

    def entries(self, ids: Iterable[int], skip_groups: Collection[str] = ()) -> Iterator[Entry]:
        query = """SELECT files.id, path, name, line, files.stamp, group_name, weight, title, tags,
            body FROM files JOIN texts USING (id) JOIN folders ON folders.id = folder
            WHERE files.id = ?"""
        for file_id in ids:
            for row in self.connection.execute(query, [file_id]).fetchall():
                if as_text(row[5]) not in skip_groups:
                    yield Entry(*row)

    def snapshot(self) -> sqlite3.Connection:
        """A context in which all reads see one state, whoever else is writing."""
        self.connection.execute("BEGIN")
        return self.connection


def kind_of(folder: str) -> str:
    """The corpus to which a folder's files belong."""
    return "documents" if folder == DOCUMENTS else "records"


def as_blob(text: str) -> bytes:
    """JSON can hold lone surrogates, which SQLite refuses as text."""
    return text.encode(errors="surrogatepass")


def as_text(blob: bytes) -> str:
    return str(blob, "utf-8", "surrogatepass")


def _path(folder: bytes, name: bytes, line: int) -> str:
    """A record's name leads nowhere but into its folder, whatever the index file says."""
    file = os.fsdecode(os.path.join(folder, os.path.basename(name)) if folder else name)
    return f"{file}:{line}" if line else file
