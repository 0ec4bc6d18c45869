"""Whether a line restates a superseded record, judged by its words."""

from __future__ import annotations

import re

from memhooks.records.record import GIST_FIELDS, texts
from memhooks.search.terms import pieces, words_of
from memhooks.search.vocabulary import is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.records.record import Record

# Up to the clause's end, or the next phrase: "Postgres instead of SQLite for jobs" keeps "jobs".
TURNED_DOWN = re.compile(
    r"(?i)\b(?:instead of|rather than|in place of|no longer|not|never|don't|stop|over|off|away from"
    r"|from(?= \S+ to )|replac(?:es?|ed|ing)(?! (?:by|with))"
    r"|drop(?:s|ped)?|remov(?:es?|ed)|reject(?:s|ed)?)\b"
    r"(?:(?! (?:for|in|to|with|as|because|since|and) |[,;:(]|\.(?:\s|$)).){1,60}"
)
SHARE_OF_TITLE = 0.6
SHARE_OF_LINE = 0.5


def chosen_terms(text: str) -> set[str]:
    """Without what the text turns down."""
    return _terms(TURNED_DOWN.sub(" ", text))


class Change:
    """The words that tell a record from its successor."""

    def __init__(self, old: Record, new: Record) -> None:
        before, after = (chosen_terms(f"{each.title}. {_statement(each)}") for each in (old, new))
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


def _statement(record: Record) -> str:
    """What the record holds, without its reasons."""
    field = next(iter(GIST_FIELDS[record.category]))
    return ". ".join(texts(record.content.get(field)))


def _terms(text: str) -> set[str]:
    """One for each word: the parts of a compound would outvote its neighbours."""
    return {piece[0] for word in words_of(text) for piece in pieces(word)}


def _telling(terms: set[str]) -> set[str]:
    return {term for term in terms if term.isdigit() or not is_everyday(term)} or terms
