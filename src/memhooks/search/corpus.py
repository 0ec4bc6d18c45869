"""Records and Markdown files are counted and ranked apart, as two corpora.

A hundred long documents hold nearly every word, and would blur what is rare among short records.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from .database import Database, Entry

# These bound the cost of fetching candidates, whatever the size of the store or of the query.
_MOST_PROBES = 32
_MOST_POSTINGS = 1000


class Corpus:
    """The active memories of one `kind`, "records" or "documents", as they are at this moment."""

    def __init__(self, database: Database, kind: str) -> None:
        self.database = database
        self.kind = kind
        self._execute = database.connection.execute
        query = "SELECT total(documents), total(length) FROM groups WHERE kind = ?"
        size, length = self._execute(query, [kind]).fetchone()
        self.size = int(size)
        self.mean_length: float = max(length / max(size, 1), 1.0)

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        """How many memories hold each term; a term that none holds is left out."""
        found: dict[str, int] = {}
        wanted = list(terms)
        for start in range(0, len(wanted), 900):  # older SQLite takes 999 parameters
            batch = wanted[start : start + 900]
            marks = ",".join("?" * len(batch))
            query = f"SELECT term, documents FROM {self.kind}_terms WHERE term IN ({marks})"
            found.update(self._execute(query, batch))
        return found

    def candidates(
        self, weights: dict[str, float], limit: int, skip_groups: Collection[str] = ()
    ) -> list[Entry]:
        """The memories that best match any of the terms, by a first rough ranking."""
        if not weights:
            return []
        # Skipped memories may take the first places, so look that much further.
        depth = min(limit + sum(map(self.database.count, skip_groups)), 2**31)
        ranking = self._by_bm25 if self.database.has_fts else self._by_keywords
        entries = self.database.entries(ranking(weights, depth), skip_groups)
        return [entry for _, entry in zip(range(limit), entries)]

    def _by_bm25(self, weights: dict[str, float], limit: int) -> list[int]:
        table = f"{self.kind}_matches"
        query = f"SELECT rowid FROM {table}(?) ORDER BY bm25({table}, 2, 2, 1) LIMIT ?"
        return [row[0] for row in self._execute(query, [_match_expression(weights), limit])]

    def _by_keywords(self, weights: dict[str, float], limit: int) -> list[int]:
        wanted = set(weights)
        scores = {}
        query = "SELECT id, title || ' ' || tags, body FROM texts WHERE kind = ?"
        for file_id, heading, body in self._execute(query, [self.kind]):
            found = [*wanted.intersection(heading.split()), *wanted.intersection(body.split())]
            if found:
                scores[file_id] = sum(sorted(weights[term] for term in found))
        return sorted(scores, key=lambda file_id: -scores[file_id])[:limit]


def corpora(database: Database) -> list[Corpus]:
    """Those that hold anything."""
    query = "SELECT DISTINCT kind FROM groups WHERE documents ORDER BY kind DESC"
    return [Corpus(database, kind) for (kind,) in database.connection.execute(query).fetchall()]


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


def _match_expression(terms: Collection[str]) -> str:
    """The only place where text becomes FTS syntax: any of the terms, each a quoted string."""
    return " OR ".join('"' + term.replace('"', '""') + '"' for term in terms)
