"""Finds near duplicates among many documents, with no index file, in linear time."""

from __future__ import annotations

from array import array
from bisect import bisect
from collections import Counter, defaultdict
from itertools import chain, count

from .similarity import NEAR_DUPLICATE, overlap
from .terms import terms_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .document import Document

# Asking for several shared terms, not one, spares nearly all full comparisons.
_WITNESSES = 8
# Within a block every copy is found. To keep the work linear, an original in an earlier block is
# found only if it has the same terms, or was the first to hold one of the copy's rarest.
_BLOCK = 12_000
_RAREST = 6


def near_duplicates(documents: Iterable[Document]) -> list[tuple[int, int]]:
    """Pairs of positions, (original, later copy), among the active documents.

    A copy is paired with one original only, so n copies give n pairs and not n squared.
    """
    term_lists = _numbered_terms(documents)
    frequencies = Counter(chain.from_iterable(term_lists))
    rarest_first = sorted(frequencies, key=frequencies.__getitem__)
    ranks = {term: rank for rank, term in enumerate(rarest_first)}
    unshared = bisect(sorted(frequencies.values()), 1)
    # By a term, and by the hash of all of a document's terms.
    first_holders: dict[int, int] = {}
    pairs = []
    for position, terms in enumerate(term_lists):
        if position % _BLOCK == 0:
            block = _Block(position)
        # Near duplicates share at least this many terms, so they must meet among their rarest.
        least_shared = max(int(len(terms) * NEAR_DUPLICATE / (2 - NEAR_DUPLICATE)), 1)
        ranked = sorted(map(ranks.__getitem__, terms))
        rare = ranked[bisect(ranked, unshared - 1) : len(terms) - least_shared + _WITNESSES]
        keys = [hash(tuple(ranked)), *rare[:_RAREST]] if len(term_lists) > _BLOCK else []
        earlier = [at for key in keys if (at := first_holders.get(key, position)) < block.start]
        for other in chain(earlier, block.holding(rare, min(_WITNESSES, least_shared))):
            if overlap(set(terms), term_lists[other]) >= NEAR_DUPLICATE:
                pairs.append((other, position))
                break
        else:
            block.add(position, rare)
            for key in keys:
                first_holders.setdefault(key, position)
    return pairs


class _Block:
    """The originals from `start` on. A set of them is a number with a bit for each."""

    def __init__(self, start: int) -> None:
        self.start = start
        self._holders: dict[int, int] = defaultdict(int)

    def add(self, position: int, terms: list[int]) -> None:
        bit = 1 << position - self.start
        for term in terms:
            self._holders[term] |= bit

    def holding(self, terms: list[int], least: int) -> Iterator[int]:
        """The positions of those that hold at least so many of the terms, the earliest first."""
        # Each one's count in binary, which starts so that it reaches eight at `least`.
        ones, twos, fours = (-((_WITNESSES - least) >> digit & 1) for digit in range(3))
        found = 0
        for holders in filter(None, map(self._holders.get, terms)):
            ones, carry = ones ^ holders, ones & holders
            if carry:
                twos, carry = twos ^ carry, twos & carry
                if carry:
                    fours, found = fours ^ carry, found | fours & carry
        while found:
            lowest = found & -found
            found ^= lowest
            yield self.start + lowest.bit_length() - 1


def _numbered_terms(documents: Iterable[Document]) -> list[array[int]]:
    """Each document's terms as numbers, which take a twentieth of the room of a set."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    terms = (terms_of(_text(document)).split() for document in documents)
    return [array("I", set(map(numbers.__getitem__, each))) for each in terms]


def _text(document: Document) -> str:
    parts = [document.title, *document.tags, document.body, *document.files, *document.commands]
    return " ".join(parts) if document.active else ""
