"""Decides whether a prompt is about a memory, or shares some words with it by chance.

BM25 cannot tell, as its scale moves with the store and the prompt. Evidence counts words instead.
A long document holds most words somewhere, so only those that meet in one passage count.
"""

from __future__ import annotations

from math import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .match import Match
    from .query import Query, Term

_EVERYDAY_WORTH = 0.3
# What a weaker sign counts for: a word in the body only, a loose form, a phrase, a whole title.
_HALF = 0.5
# A memory of up to this many terms is about all of them.
_SHORT = 60
_MOST_MEMORIES_WITH_A_RARE_TERM = 3
_LONG_STEM = 8


class Gate:
    def __init__(self, query: Query) -> None:
        self._query = query
        self._specific = [term for term in query.terms.values() if not term.is_everyday]
        # In an order such as "deploy it", the one specific word is a verb, and names no subject.
        self._subjects = self._specific if query.is_question else []
        # A word that no memory holds counts twice: it is the best sign of another subject.
        size = sum(_worth(term) * (1 if term.forms else 2) for term in query.terms.values())
        self._dilution: float = (1 + size) ** query.tuning.dilution

    def reason_to_pass(self, match: Match) -> str | None:
        rare = (term for term in _exact(match) if self._suffices_alone(term, match))
        reasons = (f"holds the rare term {term.word}" for term in rare)
        return self.reason_to_be_on_topic(match) or next(reasons, None)

    def reason_to_be_on_topic(self, match: Match) -> str | None:
        """Why the prompt as a whole is about the memory, and not just one word of it."""
        terms = self._query.terms
        names_a_subject = self._subjects or (self._specific and len(terms) > 1)
        if names_a_subject and len(_exact(match)) == len(terms) and match.length <= _SHORT:
            return "holds every term"
        if self._subjects and all(_is_about(term, match) for term in self._subjects):
            return "is about what was asked"
        return "has enough evidence" if self.evidence(match) >= self.threshold(match) else None

    def threshold(self, match: Match) -> float:
        tuning = self._query.tuning
        return (
            tuning.threshold
            + tuning.growth_with_size * log(max(self._query.corpus.size, 1))
            + tuning.growth_with_length * log(max(match.length / _SHORT, 1))
        )

    def evidence(self, match: Match) -> float:
        in_heading = 0.0
        in_body: dict[str, float] = {}
        for term, form in match.forms.items():
            worth = _worth(term) * (1 if form == term.text else _HALF)
            if form in match.heading:
                in_heading += worth
            else:
                in_body[form] = in_body.get(form, 0) + worth
        passage = max(match.entry.passage_scores(in_body))
        phrase = max((max(map(_worth, pair)) for pair in match.phrases), default=0.0)
        return (in_heading + _HALF * (passage + match.title_coverage + phrase)) / self._dilution

    def _suffices_alone(self, term: Term, match: Match) -> bool:
        is_long_subject = self._specific == [term] and len(term.text) >= _LONG_STEM
        is_rare = term.frequency <= _MOST_MEMORIES_WITH_A_RARE_TERM
        return is_rare and (term.is_identifier or (is_long_subject and match.length <= _SHORT))


def _exact(match: Match) -> list[Term]:
    return [term for term, form in match.forms.items() if form == term.text]


def _is_about(term: Term, match: Match) -> bool:
    """Whether a long memory has the term in its title, or is one of few that dwell on it."""
    if match.length <= _SHORT or term not in match.forms:
        return False
    form = match.forms[term]
    is_rare = term.forms[form] <= _MOST_MEMORIES_WITH_A_RARE_TERM
    return form in match.title or (is_rare and match.entry.body.split().count(form) > 1)


def _worth(term: Term) -> float:
    return _EVERYDAY_WORTH if term.is_everyday else 1.0
