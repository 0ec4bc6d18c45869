"""What one document has in common with a query."""

from __future__ import annotations

from math import log

from .results import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .database import Database, Entry
    from .query import Query, Term

_SATURATION = 1.2  # BM25's k1
_LENGTH_NORMALISATION = 0.75  # BM25's b
_HEADING_WEIGHT = 2
_LOOSE_FORM_WEIGHT = 0.6
_EVERYDAY_WEIGHT = 0.8
_IDENTIFIER_WEIGHT = 1.5
_TITLE_COVERAGE_BONUS = 0.5
# Imagined documents that hold no term. Without them, every word of a one-record store is "common".
_PRIOR_DOCUMENTS = 10


class Match:
    """`forms` maps each matched term to its form in the document; `heading` is title and tags."""

    def __init__(self, entry: Entry, query: Query, documents: int, mean_length: float) -> None:
        self.entry = entry
        self.text = f" {entry.title} | {entry.tags} | {entry.body} "
        title = entry.title.split()
        heading = self.heading = title + entry.tags.split()
        body = entry.body.split()
        relative_length = (len(heading) + len(body)) / mean_length
        damping = _SATURATION * (1 + _LENGTH_NORMALISATION * (relative_length - 1))
        self.forms: dict[Term, str] = {}
        scores: dict[Term, float] = {}
        for form in sorted(query.by_form.keys() & {*heading, *body}):
            times = _HEADING_WEIGHT * heading.count(form) + body.count(form)
            for term in query.by_form[form]:
                score = weight_of(term, form, documents) * times / (times + damping)
                if score > scores.get(term, 0):
                    scores[term] = score
                    self.forms[term] = form
        self.weights = {form: weight_of(term, form, documents) for term, form in self.forms.items()}
        matched = set(self.forms.values())
        self.title_coverage = sum(term in matched for term in title) / max(len(title), 1)
        bonus = 1 + _TITLE_COVERAGE_BONUS * self.title_coverage
        self.score = sum(scores.values()) * (_SATURATION + 1) * bonus * entry.weight

    def as_hit(self, database: Database) -> Hit:
        return Hit(self.entry, self.score, self.words()).add_card(database, self.weights)

    def words(self) -> list[str]:
        """The matched terms as the query spelt them, in lower case."""
        return sorted(term.word.lower() for term in self.forms)


def weight_of(term: Term, form: str, documents: int) -> float:
    """Inverse document frequency. A loose form is never taken as rarer than its term."""
    frequency = max(term.frequency, term.forms[form])
    weight = log((max(documents, frequency) + _PRIOR_DOCUMENTS) / (frequency + 0.5))
    if form != term.text:
        weight *= _LOOSE_FORM_WEIGHT
    elif term.is_identifier:
        weight *= _IDENTIFIER_WEIGHT
    return weight * _EVERYDAY_WEIGHT if term.is_everyday else weight
