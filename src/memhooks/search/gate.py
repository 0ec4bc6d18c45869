"""Decides whether a prompt is about a memory, or shares some words with it by chance.

BM25 cannot tell, as its scale moves with the store and the prompt. So the signs of a true match
are weighed against the chances of a coincidence. A long document holds most words somewhere, so
only those that meet in one passage count in full.
"""

from __future__ import annotations

from math import log

from .vocabulary import SPECIFIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .match import Match
    from .query import Query, Term

_LOOSE_FORM_WORTH = 0.5
# A word that no memory holds is often a typing error, so it counts as less than the rarest.
_UNKNOWN_RARITY = 0.75
# A memory of up to this many terms is about all of them.
_SHORT = 60
_MOST_MEMORIES_WITH_A_RARE_TERM = 3
_LONG_STEM = 8
# More than one word in a body gives, however small the store is.
_LEAST_EVIDENCE = 4.5
# In a longer prompt, such as a pasted log, some rare name matches by chance, but seldom a code.
_MOST_TERMS_BESIDE_A_NAME = 40


class Gate:
    def __init__(self, query: Query) -> None:
        self._query = query
        self._specific = [term for term in query.terms.values() if not term.is_everyday]
        # In an order such as "deploy it", the one specific word is a verb, and names no subject.
        self._subjects = self._specific if query.is_question else []
        self._size = sum(
            term.worth * (query.rarity(term.frequency) if term.frequency else _UNKNOWN_RARITY)
            for term in query.terms.values()
        )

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
        is_specific = any(term.worth >= SPECIFIC for term in self._subjects)
        if is_specific and all(_is_about(term, match) for term in self._subjects):
            return "is about what was asked"
        return "has enough evidence" if self.evidence(match) >= self.threshold(match) else None

    def threshold(self, match: Match) -> float:
        tuning = self._query.tuning
        return max(
            _LEAST_EVIDENCE,
            tuning.threshold
            + tuning.growth_with_prompt * log(1 + self._size / 5)
            + tuning.growth_with_size * log(max(self._query.corpus.size, 1))
            + tuning.growth_with_length * log(max(match.length / _SHORT, 1)),
        )

    def evidence(self, match: Match) -> float:
        query, tuning = self._query, self._query.tuning
        worths = {
            term: term.worth * (1 if form == term.text else _LOOSE_FORM_WORTH)
            for term, form in match.forms.items()
        }
        weights = {t: worths[t] * query.rarity(t.forms[form]) for t, form in match.forms.items()}
        in_heading = {term for term, form in match.forms.items() if form in match.heading}
        in_body = {form: worths[t] for t, form in match.forms.items() if t not in in_heading}
        shared = sum(map(worths.__getitem__, in_heading)) + max(match.entry.passage_scores(in_body))
        specific = sum(worth for term, worth in worths.items() if term.worth >= SPECIFIC)
        if not (specific or in_heading):
            return 0
        phrases = sorted(weights[first] + weights[second] for first, second in match.phrases)
        return (
            tuning.for_shared_words * min(shared, 2)
            + tuning.for_specific_words * min(specific, shared, 2)
            + tuning.for_the_heading * log(1 + sum(map(weights.__getitem__, in_heading)))
            + tuning.for_the_title * match.title_coverage
            + tuning.for_phrases * log(1 + sum(phrases[-2:]))
        )

    def _suffices_alone(self, term: Term, match: Match) -> bool:
        if term.frequency > _MOST_MEMORIES_WITH_A_RARE_TERM or term.worth < 1:
            return False
        if term.is_identifier:
            return not term.text.isalpha() or len(self._query.terms) <= _MOST_TERMS_BESIDE_A_NAME
        return self._specific == [term] and len(term.text) >= _LONG_STEM and match.length <= _SHORT


def _exact(match: Match) -> list[Term]:
    return [term for term, form in match.forms.items() if form == term.text]


def _is_about(term: Term, match: Match) -> bool:
    """Whether a long memory has the term in its title, or is one of few that dwell on it."""
    if match.length <= _SHORT or term not in match.forms:
        return False
    form = match.forms[term]
    is_rare = term.forms[form] <= _MOST_MEMORIES_WITH_A_RARE_TERM
    return form in match.title or (is_rare and match.entry.body.split().count(form) > 1)
