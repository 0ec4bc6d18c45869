"""What one memory has in common with a query."""

from __future__ import annotations

from .results import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .database import Entry
    from .query import Query, Term

_HEADING_WEIGHT = 2


class Match:
    """`forms` maps each matched term to its form in the memory; `heading` is title and tags."""

    def __init__(self, entry: Entry, query: Query) -> None:
        self.entry = entry
        self.query = query
        tuning = query.tuning
        title = self.title = entry.title.split()
        heading = self.heading = title + entry.tags.split()
        body = entry.body.split()
        self.length = len(heading) + len(body)
        excess = self.length / query.corpus.mean_length - 1
        damping = tuning.saturation * (1 + tuning.length_normalisation * excess)
        found = list(filter(query.by_form.__contains__, heading * _HEADING_WEIGHT + body))
        self.forms: dict[Term, str] = {}
        scores: dict[Term, float] = {}
        for form in sorted(set(found)):
            times = found.count(form)
            for term in query.by_form[form]:
                score = term.weights[form] * times / (times + damping)
                if score > scores.get(term, 0):
                    scores[term] = score
                    self.forms[term] = form
        self.weights = {form: term.weights[form] for term, form in self.forms.items()}
        self.title_coverage = sum(term in self.weights for term in title) / max(len(title), 1)
        self.phrases = self._phrases()
        phrases = sum(min(self.weights[a.text], self.weights[b.text]) for a, b in self.phrases)
        shared = sum(scores.values()) + tuning.phrase_bonus * phrases
        bonus = 1 + tuning.title_bonus * self.title_coverage
        self.score = shared * (tuning.saturation + 1) * bonus * entry.weight

    def as_hit(self) -> Hit:
        hit = Hit(self.entry, self.score, self.words())
        return hit.add_passage(self.query.corpus.database, self.weights)

    def words(self) -> list[str]:
        """The matched terms as the query spelt them, in lower case."""
        return sorted(term.word.lower() for term in self.forms)

    def _phrases(self) -> list[tuple[Term, Term]]:
        """The pairs of terms that stand side by side in both the query and the memory."""
        exact = {form: term for term, form in self.forms.items() if form == term.text}
        text = f" {self.entry.title} | {self.entry.tags} | {self.entry.body} "
        return [
            (exact[first], exact[second])
            for first, second in self.query.phrases
            if first in exact and second in exact and f" {first} {second} " in text
        ]
