"""How alike two documents are: the share of their terms that they have in common (Dice)."""

from __future__ import annotations

from .corpus import corpora, rarest
from .results import Hit
from .terms import fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from .corpus import Corpus
    from .database import Database, Entry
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
    hits = []
    for corpus in corpora(database):
        probes = _probes(corpus, title, terms)
        for entry in corpus.candidates(probes, limit + _SPARE_CANDIDATES, skip_groups):
            other = max(_parts(entry), key=lambda part: overlap(terms, part))
            titles = overlap(title, set(entry.title.split()))
            score = max(overlap(terms, other), _TITLE_ALONE * titles)
            if score >= _LEAST_SIMILARITY:
                hits.append(Hit(entry, score, sorted(terms & other)))
    hits.sort(key=lambda hit: (-hit.score, hit.path))
    return [hit.add_passage(database, dict.fromkeys(hit.matched, 1.0)) for hit in hits[:limit]]


def _probes(corpus: Corpus, title: set[str], terms: set[str]) -> dict[str, float]:
    """The title gets its own, or the rare words of a long body would crowd it out."""
    frequencies = corpus.frequencies(terms)
    return {
        term: 1 / frequencies[term]
        for wanted in (title, terms)
        for term in rarest({term: frequencies[term] for term in wanted if term in frequencies})
    }


def _parts(entry: Entry) -> list[set[str]]:
    """A record may repeat a whole memory, or one passage of a long document."""
    texts = {entry.body, *entry.body.split("\n")}
    return [set(f"{entry.title} {entry.tags} {text}".split()) for text in sorted(texts)]


def overlap(first: set[Any], second: Collection[object]) -> float:
    return 2 * len(first.intersection(second)) / max(len(first) + len(second), 1)
