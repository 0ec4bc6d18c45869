"""Finds near duplicates among many documents, with no index file."""

from __future__ import annotations

from collections import Counter
from itertools import chain

from .similarity import NEAR_DUPLICATE, overlap
from .terms import fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .document import Document

# Asking for several shared terms, not one, spares nearly all full comparisons.
_WITNESSES = 4


def near_duplicates(documents: list[Document]) -> list[tuple[int, int]]:
    """Pairs of positions, (original, later copy), among the active documents.

    A copy is paired with the earliest original only, so n copies give n pairs and not n squared.
    """
    term_sets = [
        set(" ".join(fields_of(document)).split()) if document.active else set()
        for document in documents
    ]
    frequencies = Counter(chain.from_iterable(term_sets))
    rarity_rank = {term: at for at, (term, _) in enumerate(reversed(frequencies.most_common()))}
    originals_by_term: dict[str, list[int]] = {}
    pairs = []
    for position, terms in enumerate(term_sets):
        # Near duplicates share at least this many terms, so they must meet among their rarest.
        least_shared = max(int(len(terms) * NEAR_DUPLICATE / (2 - NEAR_DUPLICATE)), 1)
        rare = sorted(terms, key=rarity_rank.__getitem__)[: len(terms) - least_shared + _WITNESSES]
        postings = [originals_by_term.setdefault(term, []) for term in rare]
        needed = min(_WITNESSES, least_shared)
        met = Counter(chain.from_iterable(postings))
        for other in sorted([other for other, times in met.items() if times >= needed]):
            if overlap(terms, term_sets[other]) >= NEAR_DUPLICATE:
                pairs.append((other, position))
                break
        else:
            for originals in postings:
                originals.append(position)
    return pairs
