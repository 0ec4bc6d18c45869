"""Opens the index file and reads from it."""

from __future__ import annotations

import os
import sqlite3

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

MEMORY = ":memory:"
# Raise it when the tables or the terms of a text change: older indexes then rebuild themselves.
FORMAT = 1
_LOCK_WAIT_SECONDS = 5.0
# These bound the cost of fetching candidates, whatever the size of the store or of the query.
_MOST_PROBES = 32
_MOST_POSTINGS = 2000


class OutdatedError(sqlite3.DatabaseError):
    """The file was made by another version, or for the other way of matching."""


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
        self.connection = sqlite3.connect(path, _LOCK_WAIT_SECONDS, isolation_level=None)
        try:
            self.has_fts = self._prepare(use_fts)
        except BaseException:
            self.connection.close()
            raise

    def _prepare(self, use_fts: bool) -> bool:
        (version,) = self.connection.execute("PRAGMA user_version").fetchone()
        if version == version_number(use_fts):
            return use_fts
        from . import schema

        return schema.create(self.connection, use_fts)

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
            query = f"SELECT term, documents FROM terms WHERE term IN ({_slots(batch)})"
            found.update(self.connection.execute(query, batch))
        return found

    def candidates(
        self, weights: dict[str, float], limit: int, skip_groups: Collection[str] = ()
    ) -> list[Entry]:
        """The active documents that best match any of the terms, by a first rough ranking."""
        if not weights:
            return []
        parameters: list[object]
        if self.has_fts:
            scored = """SELECT rowid AS id, -bm25(matches, 2, 2, 1) AS score FROM matches
                WHERE matches MATCH ?"""
            parameters = [match_expression(weights)]
        else:
            keywords = " + ".join(["(instr(text, ?) > 0) * ?"] * len(weights))
            # LIMIT -1 keeps SQLite from building the text again for each term.
            scored = f"""SELECT id, {keywords} AS score FROM
                (SELECT id, ' ' || title || ' ' || tags || ' ' || body || ' ' AS text
                FROM texts LIMIT -1) LIMIT -1"""
            parameters = [value for term in weights for value in (f" {term} ", weights[term])]
        query = f"""SELECT path, name, best.stamp, weight, title, tags, body FROM
            (SELECT id, folder, name, stamp, weight FROM ({scored}) CROSS JOIN files USING (id)
                WHERE score > 0 AND group_name NOT IN ({_slots(skip_groups)})
                ORDER BY score * weight DESC, name LIMIT ?) AS best
            CROSS JOIN texts USING (id) CROSS JOIN folders ON folders.id = folder"""
        parameters += [*map(as_blob, skip_groups), min(limit, 2**31)]
        return [Entry(*row) for row in self.connection.execute(query, parameters)]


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


def version_number(has_fts: bool) -> int:
    return 2 * FORMAT + has_fts


def as_blob(text: str) -> bytes:
    """JSON can hold lone surrogates, which SQLite refuses as text."""
    return text.encode(errors="surrogatepass")


def _slots(values: Collection[str]) -> str:
    return ",".join("?" * len(values))
