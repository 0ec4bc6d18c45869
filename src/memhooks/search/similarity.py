"""How alike two documents are: the share of their terms that they have in common (Dice)."""

from __future__ import annotations

from .database import rarest
from .results import Hit
from .terms import fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from .database import Database
    from .document import Document

NEAR_DUPLICATE = 0.8
_LEAST_SIMILARITY = 0.35
# A like title marks a record that the new one may replace, but alone never a duplicate.
_TITLE_ALONE = 0.7
_SPARE_CANDIDATES = 30


def similar(
    database: Database, document: Document, limit: int, skip_groups: Collection[str]
) -> list[Hit]:
    if limit <= 0:
        return []
    fields = fields_of(document)
    title = set(fields[0].split())
    terms = set(" ".join(fields).split())
    frequencies = database.frequencies(terms)
    # The title gets its own probe, or the rare words of a long body would crowd it out.
    probes = {
        term: 1 / frequencies[term]
        for wanted in (title, terms)
        for term in rarest({term: frequencies[term] for term in wanted if term in frequencies})
    }
    hits = []
    for entry in database.candidates(probes, limit + _SPARE_CANDIDATES, skip_groups):
        other = set(f"{entry.title} {entry.tags} {entry.body}".split())
        score = max(overlap(terms, other), _TITLE_ALONE * overlap(title, set(entry.title.split())))
        if score >= _LEAST_SIMILARITY:
            hits.append(Hit(entry, score, sorted(terms & other)))
    hits.sort(key=lambda hit: (-hit.score, hit.path))
    return [hit.add_card(database, dict.fromkeys(hit.matched, 1.0)) for hit in hits[:limit]]


def overlap(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)
