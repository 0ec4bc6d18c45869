"""Whether a line restates a superseded record, judged by its words."""

from __future__ import annotations

from memhooks.records.record import texts
from memhooks.records.stances import TURNED_DOWN
from memhooks.search.terms import pieces, words_of
from memhooks.search.vocabulary import is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.records.record import Record

SHARE_OF_TITLE = 0.6
SHARE_OF_LINE = 0.5


def chosen_terms(text: str) -> set[str]:
    """Without what the text turns down."""
    return _terms(TURNED_DOWN.sub(" ", text))


class Change:
    """The words that tell a record from its successor."""

    def __init__(self, old: Record, new: Record) -> None:
        before, after = (chosen_terms(f"{each.title}. {each.statement()}") for each in (old, new))
        self._title = _telling(chosen_terms(old.title))
        self._everything = before | _terms(" ".join(texts(old.content)))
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


def _terms(text: str) -> set[str]:
    """One for each word: the parts of a compound would outvote its neighbours."""
    return {piece[0] for word in words_of(text) for piece in pieces(word)}


def _telling(terms: set[str]) -> set[str]:
    return {term for term in terms if term.isdigit() or not is_everyday(term)} or terms
