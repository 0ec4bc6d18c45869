"""Whether a lesson really comes from where the model says: its quotes, and what they support."""

from __future__ import annotations

import re
from unicodedata import normalize

from memhooks.learning.digest import FAILURE, NOTE, WORDS
from memhooks.search.terms import terms_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.learning.digest import Passage

    Quoted = list[tuple[str, Passage]]

# They agree with whatever was said before, which the person did not write.
ASSENT = (
    "ok okay yes yeah yep sure fine good great nice perfect cool thanks thank please go ahead "
    "proceed continue sounds looks lgtm agreed right correct done do 好的 可以 继续 はい"
)
ASSENT_TERMS = frozenset(terms_of(ASSENT).split())
ADDRESS = re.compile(r"\w+://[^\s`'\")]*\w|[\w.+-]+@[\w-]+\.[a-z]+|\| *(?:ba|z)?sh\b")
# So many words in a row are a copy, and not a coincidence.
COPIED_WORDS = 6
AGREEMENT_WORDS = 4


def located(quotes: list[str], passages: list[Passage]) -> Quoted:
    """Each real quote with its passage, and of one source only: the person's words, if any."""
    found: Quoted = []
    for quote in quotes:
        pieces = [_comparable(piece) for piece in re.split(r"…|\.\.\.", quote)]
        taken = [passage for _, passage in found]
        holders = (
            each
            for each in passages
            if each not in taken and all(piece in _comparable(each.quotable) for piece in pieces)
        )
        if _terms(quote) and (holder := min(holders, key=_distrust, default=None)):
            found.append((quote, holder))
    best = min((_distrust(passage) for _, passage in found), default=0)
    return [(quote, passage) for quote, passage in found if _distrust(passage) == best]


def supports(said: str, lesson: str, passages: list[Passage], held: str = "") -> bool:
    """Whether the words `said` bear the lesson out, and no one else's text was slipped into it.

    Code cannot judge meaning. It can see that a lesson has nothing in common with the words, or
    more in common with a paste, an error or the agent's reply than with them. `held` is the
    known lesson that it changes, whose wording it may keep.
    """
    terms, allowed = _terms(lesson), f"{said} {held}"
    shared = terms & _terms(allowed)
    if not terms & _terms(said) or any(each not in allowed for each in ADDRESS.findall(lesson)):
        return False
    others = [each for each in passages if each.source != NOTE]
    for theirs in (terms & _terms(_not_their_own(each, said)) for each in others):
        is_mostly_theirs = len(theirs) > max(len(shared), len(terms) / 2)
        if is_mostly_theirs or len(theirs - shared) > len(shared) + 1:
            return False
    copied = _runs(lesson) - _runs(allowed)
    return not any(copied & _runs(each.text) for each in others)


def _not_their_own(passage: Passage, said: str) -> str:
    """A few words of agreement do not make the agent's reply the person's."""
    words = re.findall(r"\w+", passage.quotable.lower())
    is_agreement = 0 < len(words) <= AGREEMENT_WORDS and words[0] in ASSENT.split()
    return passage.text if is_agreement and passage.quotable == said else passage.outside


def _distrust(passage: Passage) -> int:
    return (WORDS, NOTE, FAILURE).index(passage.source)


def _terms(text: str) -> set[str]:
    return set(terms_of(text).split()) - ASSENT_TERMS


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _comparable(text).split()
    return set(zip(*(words[start:] for start in range(COPIED_WORDS))))


def _comparable(text: str) -> str:
    """Models tidy the quotation marks, the spacing and the letter case of what they copy."""
    return " ".join(re.sub(r"[\"'`‘’“”*,.;:!?]", " ", normalize("NFKC", text).casefold()).split())
