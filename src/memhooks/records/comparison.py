"""Whether two memories say the same, or the opposite, judged by their words.

In doubt they are not the same: a double costs less than a loss. A person has the last word.
"""

from __future__ import annotations

import re
from itertools import groupby

from memhooks.records.from_text import content_from_text
from memhooks.records.record import Record, texts
from memhooks.records.stances import DENIAL, TURNED_DOWN, stances_of, subject_terms
from memhooks.search.terms import fields_of, terms_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

SAME, OPPOSED, DIFFERENT = "same", "opposed", "different"
SAME_FACT_SHARE = 0.9
# How a fact was announced is no part of it.
ANNOUNCING = frozenset(
    terms_of(
        "decided decision chose agreed go use need instead rather always never prefer avoid stop"
    ).split()
)
# Words that the index leaves out, although they turn a sentence round.
OPPOSITES = [("before", "after"), ("above", "below"), ("more", "less"), ("on", "off")]
# Each stance is compared with this many before it, which keeps the time linear.
NEIGHBOURS = 20
CLAIM_LIMIT = 1000
# Of two records that share most of their words, so much of one's statement must be in the other.
DUPLICATE_SHARE = 0.7


def relation(new: Record | str, old: Record | str, least_share: float = SAME_FACT_SHARE) -> str:
    """SAME if `old` says all that `new` says, OPPOSED if it reverses or contradicts it."""
    new, old = _as_record(new), _as_record(old)
    both = Contradictions()
    both.add(0, old)
    both.add(1, new)
    if any(both.pairs()):
        return OPPOSED
    if share_in(old, new.statement()) < least_share:
        return DIFFERENT
    return OPPOSED if _is_reversed(new, old) else SAME


def share_in(record: Record, text: str) -> float:
    """The share of the text's terms that the record has too."""
    terms = _terms(DENIAL.sub(" ", text.lower()))
    terms = terms - ANNOUNCING or terms
    held = " ".join(fields_of(record.document())).split()
    return len(terms.intersection(held)) / max(len(terms), 1)


class Contradictions:
    """`add` each record under a key of the caller's, then ask for the `pairs`.

    Two stances clash if they give one subject different values, and the scope of one includes
    that of the other.
    """

    def __init__(self) -> None:
        # One text a stance: tuples of sets would take five times the room.
        self._rows: list[str] = []

    def add(self, key: int, record: Record) -> None:
        self._rows += {
            f"{subject}\t{key:09}\t{value}\t{' '.join(sorted(scope))}"
            for subject, value, scope in stances_of(record)
        }

    def pairs(self) -> Iterator[tuple[int, int]]:
        """(earlier key, later key). A pair can come more than once."""
        self._rows.sort()
        rows = (row.split("\t") for row in self._rows)
        for _, group in groupby(rows, key=lambda row: row[0]):
            earlier: list[tuple[str, set[str], set[str]]] = []
            for _, key, value, scope in group:
                values, terms = set(value.split()), set(scope.split())
                for other, other_values, other_terms in earlier:
                    differs = other != key and not _nested(values, other_values)
                    if differs and _nested(terms, other_terms):
                        yield int(other), int(key)
                        break
                earlier = [(key, values, terms), *earlier[: NEIGHBOURS - 1]]


def _nested(first: set[str], second: set[str]) -> bool:
    return first <= second or second <= first


def _as_record(given: Record | str) -> Record:
    if isinstance(given, Record):
        return given
    content = content_from_text("preference", given)
    data = {"id": "", "category": "preference", "title": given, "tags": [], "content": content}
    return Record("", data, private=True)


def _is_reversed(first: Record, second: Record) -> bool:
    """A reversal has the words of what it reverses, so the terms alone do not show it."""
    one, other = _Claim(first), _Claim(second)
    return one.goes_against(other) or other.goes_against(one)


class _Claim:
    """What a record chooses, and what it turns down."""

    def __init__(self, record: Record) -> None:
        said = ". ".join(dict.fromkeys([record.statement(), record.title]))
        text = re.sub(r"`|\b(?:the|an?) ", "", said[:CLAIM_LIMIT].lower())
        text = re.sub(r"\b(to \w+) (from \w+)", r"\2 \1", text)
        self.chosen = _terms(TURNED_DOWN.sub(" ", text))
        options = [each["option"] for each in record.content.get("alternatives") or ()]
        phrases = [*TURNED_DOWN.findall(text), *texts(options)]
        self.refusals = [(subject_terms(each) or _terms(each)) - self.chosen for each in phrases]
        # The members of a list may change places, so they are put in order.
        words = re.findall(
            r"\w+", re.sub(r"\w+(?:(?:,? and|,? or|,) \w+)+\b(?! \w)", _sorted, text)
        )
        self.words = set(words)
        # The word before each word, where that first occurs.
        self.before = dict(zip(reversed(words), reversed(["", *words[:-1]])))

    def goes_against(self, other: _Claim) -> bool:
        also_refused = set().union(*other.refusals)
        own, theirs = self.words - other.words, other.words - self.words
        return (
            any(each & other.chosen and not each & also_refused for each in self.refusals)
            or any(one in own and opposite in theirs for one, opposite in OPPOSITES)
            or self._has_swapped_two_words(other)
        )

    def _has_swapped_two_words(self, other: _Claim) -> bool:
        """As in "lint before you test" and "test before you lint", in any language."""
        shared = filter(terms_of, self.words & other.words)
        moves = {(self.before[word], other.before[word]) for word in shared}
        return any(here != there and (there, here) in moves for here, there in moves)


def _sorted(listed: re.Match[str]) -> str:
    return " ".join(sorted(re.findall(r"\w+", listed[0])))


def _terms(text: str) -> set[str]:
    return set(terms_of(text).split())
