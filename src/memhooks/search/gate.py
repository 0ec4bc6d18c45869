"""Decides whether a prompt is about a document, or shares some words with it by chance.

BM25 cannot tell, as its scale moves with the store and the prompt. Evidence counts words instead.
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
# How fast a prompt's other words weaken what it shares. At 1, no chatty prompt would pass.
_DILUTION = 0.3
_THRESHOLD_FOR_ONE_DOCUMENT = 0.45
# More documents give more chances of a coincidence.
_THRESHOLD_GROWTH = 0.055
_MOST_DOCUMENTS_WITH_A_RARE_TERM = 3
_LONG_STEM = 8


class Gate:
    def __init__(self, query: Query, documents: int) -> None:
        self._query = query
        self._specific = [term for term in query.terms.values() if not term.is_everyday]
        # A word that no document holds counts twice: it is the best sign of another subject.
        size = sum(_worth(term) * (1 if term.forms else 2) for term in query.terms.values())
        self._dilution: float = (1 + size) ** _DILUTION
        self.threshold = _THRESHOLD_FOR_ONE_DOCUMENT + _THRESHOLD_GROWTH * log(max(documents, 1))

    def reason_to_pass(self, match: Match) -> str | None:
        exact = [term for term, form in match.forms.items() if form == term.text]
        if self._specific and len(exact) == len(self._query.terms):
            return "holds every term"
        for term in exact:
            if self._suffices_alone(term):
                return f"holds the rare term {term.word}"
        return "has enough evidence" if self.evidence(match) >= self.threshold else None

    def evidence(self, match: Match) -> float:
        words = sum(
            _worth(term)
            * (1 if form == term.text else _HALF)
            * (1 if form in match.heading else _HALF)
            for term, form in match.forms.items()
        )
        return (words + _HALF * (match.title_coverage + self._best_phrase(match))) / self._dilution

    def _suffices_alone(self, term: Term) -> bool:
        is_long_subject = self._specific == [term] and len(term.text) >= _LONG_STEM
        is_rare = term.frequency <= _MOST_DOCUMENTS_WITH_A_RARE_TERM
        return is_rare and (term.is_identifier or is_long_subject)

    def _best_phrase(self, match: Match) -> float:
        """The worth of two terms that stand side by side in both prompt and document."""
        worths = {term.text: _worth(term) for term in match.forms}
        return max(
            (
                max(worths[first], worths[second])
                for first, second in self._query.phrases
                if first in worths and second in worths and f" {first} {second} " in match.text
            ),
            default=0.0,
        )


def _worth(term: Term) -> float:
    return _EVERYDAY_WORTH if term.is_everyday else 1.0
