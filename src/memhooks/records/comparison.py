"""Whether two memories say the same, or the opposite, judged by their words.

In doubt they are not the same: a double costs less than a loss. A person has the last word.
"""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from memhooks.records.from_text import content_from_text
from memhooks.records.record import Record, texts
from memhooks.records.stances import DENIAL, TURNED_DOWN, Contradictions, subject_terms
from memhooks.search.stemmer import stem
from memhooks.search.terms import fields_of, pieces, terms_of, words_of
from memhooks.search.vocabulary import is_everyday

SAME, OPPOSED, DIFFERENT = "same", "opposed", "different"
SAME_FACT_SHARE = 0.9
# How a fact was announced is no part of it.
ANNOUNCING = frozenset(
    terms_of(
        "decided decision chose agreed go use need instead rather always never prefer avoid stop"
    ).split()
)
# One of these in place of the other turns a sentence round, and so does a word with such a prefix.
ANTONYMS = (
    "before/after above/below more/less on/off first/last allow/deny allow/block accept/reject "
    "include/exclude required/optional mandatory/optional add/remove show/hide public/private "
    "ascending/descending increase/decrease minimum/maximum true/false"
)
OPPOSITES = [tuple(map(stem, pair.split("/"))) for pair in ANTONYMS.split()]
NEGATING_PREFIXES = ("un", "non", "dis", "in", "im", "a")
CLAIM_LIMIT = 1000
# Of two records that share most of their words, so much of one's statement must be in the other.
DUPLICATE_SHARE = 0.7
# A line of prose is about a record if it has so much of its title, or is so much made of its words.
SHARE_OF_TITLE, SHARE_OF_LINE = 0.6, 0.5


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
    # A reversal has the words of what it reverses, so the terms alone do not show it.
    one, other = _Claim(new), _Claim(old)
    return OPPOSED if one.goes_against(other) or other.goes_against(one) else SAME


def share_in(record: Record, text: str) -> float:
    """The share of the text's terms that the record has too."""
    terms = _terms(DENIAL.sub(" ", text.lower()))
    terms = terms - ANNOUNCING or terms
    return len(terms & _all_terms(record)) / max(len(terms), 1)


def has_replaced_word(new: Record, old: Record) -> bool:
    """Whether one has a word of its own where the other has another, as in "mobile" and "web".

    That may be a synonym or a different fact, and the words do not tell which.
    """
    ours, theirs = (terms_of(each.statement()[:CLAIM_LIMIT]).split() for each in (new, old))
    known_to_old, known_to_new = _all_terms(old) | ANNOUNCING, _all_terms(new) | ANNOUNCING
    return any(
        not (known_to_old.issuperset(ours[start:end]) or known_to_new.issuperset(theirs[at:to]))
        for _, start, end, at, to in SequenceMatcher(None, ours, theirs).get_opcodes()
    )


def both_hold(*pair: Record) -> bool:
    """Whether a person confirmed each when the other was there."""
    created = max(each.seconds("created_at") or 0 for each in pair)
    return all(each.is_confirmed and created <= (each.seconds("updated_at") or 0) for each in pair)


class Change:
    """The words that tell a record from its successor."""

    def __init__(self, old: Record, new: Record) -> None:
        before, after = (chosen_terms(f"{each.title}. {each.statement()}") for each in (old, new))
        self._title = _telling(chosen_terms(old.title))
        self._everything = before | _whole_words(" ".join(texts(old.content)))
        # A title names the choice as a rule. Elsewhere, words also differ by chance.
        new_title = chosen_terms(new.title)
        self._dropped = self._title - after or self._title - new_title or _telling(before - after)
        self._added = _telling(new_title - before) or _telling(after - before)

    def is_missed_by(self, terms: set[str]) -> bool:
        """Whether a line with these terms is on the old record's subject, and on its side."""
        if len(terms & self._dropped) <= len(terms & self._added):
            return False
        terms = _telling(terms)
        shared = terms & self._everything
        has_title = len(terms & self._title) >= max(2, SHARE_OF_TITLE * len(self._title))
        is_mostly_shared = len(shared) >= max(2, SHARE_OF_LINE * len(terms))
        return has_title or is_mostly_shared or shared == terms


def chosen_terms(text: str) -> set[str]:
    """Without what the text turns down."""
    return _whole_words(TURNED_DOWN.sub(" ", text))


def _whole_words(text: str) -> set[str]:
    """One term for each word: the parts of a compound would outvote its neighbours."""
    return {piece[0] for word in words_of(text) for piece in pieces(word)}


def _telling(terms: set[str]) -> set[str]:
    return {term for term in terms if term.isdigit() or not is_everyday(term)} or terms


def _as_record(given: Record | str) -> Record:
    if isinstance(given, Record):
        return given
    content = content_from_text("preference", given)
    data = {"id": "", "category": "preference", "title": given, "tags": [], "content": content}
    return Record("", data, private=True)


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
        own, theirs = (set(map(stem, a.words - b.words)) for a, b in ((self, other), (other, self)))
        negated = {start + word for word in own if len(word) > 3 for start in NEGATING_PREFIXES}
        return (
            any(each & other.chosen and not each & also_refused for each in self.refusals)
            or any(one in own and opposite in theirs for one, opposite in OPPOSITES)
            or not negated.isdisjoint(theirs)
            or self._has_swapped_two_words(other)
        )

    def _has_swapped_two_words(self, other: _Claim) -> bool:
        """As in "lint before you test" and "test before you lint", in any language."""
        shared = filter(terms_of, self.words & other.words)
        moves = {(self.before[word], other.before[word]) for word in shared}
        return any(here != there and (there, here) in moves for here, there in moves)


def _sorted(listed: re.Match[str]) -> str:
    return " ".join(sorted(re.findall(r"\w+", listed[0])))


def _all_terms(record: Record) -> set[str]:
    return set(" ".join(fields_of(record.document())).split())


def _terms(text: str) -> set[str]:
    return set(terms_of(text).split())
