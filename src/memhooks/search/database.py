"""Opens the index file and reads from it."""

from __future__ import annotations

import os
import sqlite3

from . import schema

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

MEMORY = ":memory:"
_LOCK_WAIT_SECONDS = 5.0
# These bound the cost of fetching candidates, whatever the size of the store or of the query.
_MOST_PROBES = 32
_MOST_POSTINGS = 1000


class Entry:
    """An indexed document; its three fields are terms joined by spaces."""

    __slots__ = ("body", "folder", "name", "path", "stamp", "tags", "title", "weight")

    def __init__(
        self,
        folder: bytes,
        name: bytes,
        stamp: str,
        weight: float,
        title: str,
        tags: str,
        body: str,
    ) -> None:
        self.folder = os.fsdecode(folder)
        self.name = os.path.basename(os.fsdecode(name))
        self.path = os.path.join(self.folder, self.name)
        self.stamp = stamp
        self.weight = weight
        self.title = title
        self.tags = tags
        self.body = body


class Database:
    def __init__(self, path: str, use_fts: bool) -> None:
        self.connection = sqlite3.connect(path, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
        try:
            self.has_fts = schema.prepare(self.connection, use_fts)
        except BaseException:
            self.connection.close()
            raise

    def folder_stamps(self) -> dict[str, str]:
        rows = self.connection.execute("SELECT path, stamp FROM folders")
        return {os.fsdecode(path): stamp for path, stamp in rows}

    def totals(self) -> tuple[int, float]:
        """The number of active documents, and their mean length."""
        query = "SELECT total(documents), total(length) FROM groups"
        documents, length = self.connection.execute(query).fetchone()
        return int(documents), max(length / max(documents, 1), 1.0)

    def count(self, group: str) -> int:
        query = "SELECT total(documents) FROM groups WHERE name = ?"
        return int(self.connection.execute(query, [as_blob(group)]).fetchone()[0])

    def with_key(self, key: str) -> list[tuple[str, str]]:
        """The folder and name of each file whose document has this key."""
        query = """SELECT path, name FROM files JOIN folders ON folders.id = folder
            WHERE key = ? ORDER BY path, name"""
        rows = self.connection.execute(query, [as_blob(key)])
        return [(os.fsdecode(path), os.path.basename(os.fsdecode(name))) for path, name in rows]

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        """How many active documents hold each term; a term that none holds is left out."""
        found: dict[str, int] = {}
        wanted = list(terms)
        for start in range(0, len(wanted), 900):  # older SQLite takes 999 parameters
            batch = wanted[start : start + 900]
            query = (
                f"SELECT term, documents FROM terms WHERE term IN ({','.join('?' * len(batch))})"
            )
            found.update(self.connection.execute(query, batch))
        return found

    def candidates(
        self, weights: dict[str, float], limit: int, skip_groups: Collection[str] = ()
    ) -> list[Entry]:
        """The active documents that best match any of the terms, by a first rough ranking."""
        if not weights:
            return []
        # Skipped documents may take the first places, so look that much further.
        depth = min(limit + sum(map(self.count, skip_groups)), 2**31)
        ids = self._by_bm25(weights, depth) if self.has_fts else self._by_keywords(weights, depth)
        query = """SELECT path, name, files.stamp, weight, title, tags, body, group_name FROM files
            JOIN texts USING (id) JOIN folders ON folders.id = folder WHERE files.id = ?"""
        skipped = set(map(as_blob, skip_groups))
        entries: list[Entry] = []
        for file_id in ids:
            rows = self.connection.execute(query, [file_id])
            entries += [Entry(*row) for *row, group in rows if group not in skipped]
            if len(entries) == limit:
                break
        return entries

    def _by_bm25(self, terms: Collection[str], limit: int) -> list[int]:
        query = """SELECT rowid FROM matches WHERE matches MATCH ?
            ORDER BY bm25(matches, 2, 2, 1) LIMIT ?"""
        return [row[0] for row in self.connection.execute(query, [match_expression(terms), limit])]

    def _by_keywords(self, weights: dict[str, float], limit: int) -> list[int]:
        wanted = set(weights)
        scores = {}
        query = "SELECT id, title || ' ' || tags, body FROM texts"
        for file_id, heading, body in self.connection.execute(query):
            found = [*wanted.intersection(heading.split()), *wanted.intersection(body.split())]
            if found:
                scores[file_id] = sum(sorted(weights[term] for term in found))
        return sorted(scores, key=lambda file_id: -scores[file_id])[:limit]

    def snapshot(self) -> sqlite3.Connection:
        """A context in which all reads see one state, whoever else is writing."""
        self.connection.execute("BEGIN")
        return self.connection


def rarest(frequencies: dict[str, int], cheap: bool = True) -> list[str]:
    """The terms worth fetching candidates by. Commoner ones add much cost and little evidence."""
    chosen: list[str] = []
    postings = 0
    for term in sorted(frequencies, key=lambda term: (frequencies[term], term))[:_MOST_PROBES]:
        postings += frequencies[term]
        if cheap and chosen and postings > _MOST_POSTINGS:
            break
        chosen.append(term)
    return chosen


def match_expression(terms: Collection[str]) -> str:
    """The only place where text becomes FTS syntax: any of the terms, each a quoted string."""
    return " OR ".join('"' + term.replace('"', '""') + '"' for term in terms)


def as_blob(text: str) -> bytes:
    """JSON can hold lone surrogates, which SQLite refuses as text."""
    return text.encode(errors="surrogatepass")
