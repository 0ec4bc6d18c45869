"""Finds near duplicates among many documents, with no index file, in linear time."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from itertools import chain, count

from .similarity import NEAR_DUPLICATE, overlap
from .terms import fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .document import Document

# A few terms more than must meet, so that a copy stands out among the candidates.
_SPARE_TERMS = 4
# A small set is compared in full. In a large one, each document gets a bounded share of the work:
# a copy is then found if it has the same terms as its original, or shares a rare one.
_COMPARISONS_IN_ALL = 100_000
_LEAST_COMPARISONS = 5
_CANDIDATES_A_COMPARISON = 6


def near_duplicates(documents: Iterable[Document]) -> list[tuple[int, int]]:
    """Pairs of positions, (original, later copy), among the active documents.

    A copy is paired with one original only, so n copies give n pairs and not n squared.
    """
    term_lists = _numbered_terms(documents)
    frequencies = Counter(chain.from_iterable(term_lists))
    originals_by_term: dict[int, list[int]] = {}
    originals_by_hash: dict[int, int] = {}
    comparisons = max(_COMPARISONS_IN_ALL // (len(term_lists) or 1), _LEAST_COMPARISONS)
    pairs = []
    for position, terms in enumerate(term_lists):
        # Near duplicates share at least this many terms, so they must meet among their rarest.
        least_shared = max(int(len(terms) * NEAR_DUPLICATE / (2 - NEAR_DUPLICATE)), 1)
        rare = sorted(terms, key=frequencies.__getitem__)[
            : len(terms) - least_shared + _SPARE_TERMS
        ]
        postings = [originals_by_term.setdefault(term, []) for term in rare]
        met = Counter(chain.from_iterable(postings))
        likely = sorted(other for other, _ in met.most_common(comparisons))
        twin = originals_by_hash.setdefault(hash(tuple(terms)), position)
        own = set(terms)
        for other in [*likely, twin]:
            if other != position and overlap(own, set(term_lists[other])) >= NEAR_DUPLICATE:
                pairs.append((other, position))
                break
        else:
            for originals in postings:
                if len(originals) < comparisons * _CANDIDATES_A_COMPARISON:
                    originals.append(position)
    return pairs


def _numbered_terms(documents: Iterable[Document]) -> list[array[int]]:
    """Each document's terms as sorted numbers, which take a twentieth of the room of a set."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    texts = (" ".join(fields_of(document)) if document.active else "" for document in documents)
    terms = (dict.fromkeys(text.split()) for text in texts)
    return [array("I", sorted(map(numbers.__getitem__, each))) for each in terms]
