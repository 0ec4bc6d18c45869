"""Ranks candidates with BM25, and holds back those that share too little with the query."""

from __future__ import annotations

from math import log

from .results import Hit, Result
from .terms import terms_of
from .vocabulary import is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from .database import Database


def search(
    database: Database, text: str, limit: int, skip_groups: Collection[str], gate: bool
) -> Result:
    terms = list(dict.fromkeys(terms_of(text[:2000] + " " + text[2000:][-2000:]).split()))
    frequencies = database.frequencies(terms)
    documents, mean_length = database.totals()
    weights = {
        term: log((documents + 20) / (frequencies.get(term, 0) + 0.5))
        * (0.4 if is_everyday(term) else 1)
        for term in terms
    }
    known = {term: weights[term] for term in sorted(frequencies, key=frequencies.__getitem__)[:32]}
    hits = []
    for entry in database.candidates(known, limit + 30, skip_groups):
        words = f"{entry.title} {entry.title} {entry.tags} {entry.body}".split()
        matched = [term for term in known if term in words]
        norm = 0.5 + 0.7 * len(words) / mean_length
        score = sum(weights[t] * words.count(t) / (words.count(t) + norm) for t in matched)
        if not gate or sum(weights[term] for term in matched) >= 0.3 * sum(weights.values()):
            hits.append(Hit(entry, score * entry.weight, matched))
    hits.sort(key=lambda hit: -hit.score)
    return Result(hits[:limit], lambda: ["Terms: " + ", ".join(terms)])
