"""One search: fetch candidates, rank them, and keep those that the gate lets through."""

from __future__ import annotations

from .corpus import corpora, rarest
from .gate import Gate
from .match import Match
from .query import Query
from .results import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Sequence

    from .database import Database
    from .query import Term
    from .ties import Tie

_MOST_LINKS = 10
# Only the best few may open the gate: further down, a pass is likelier to be chance.
_JUDGED = 5
# Once a prompt is known to be on topic, whatever ranks near the best pass is worth showing too.
_CLOSE_SHARE = 0.5
_LATEST_FILES = 20
_TOUCHED_BONUS = 0.3
_MOST_LISTED = 30


def search(
    database: Database,
    text: str,
    limit: int,
    skip_groups: Collection[str],
    gated: bool,
    files: Sequence[str],
) -> Result:
    limit = max(limit, 0)
    ties: dict[int, Tie] = {}
    if files:
        from .ties import ties_to

        ties = ties_to(database, files[-_LATEST_FILES:])
    rankings = [
        Ranking(Query(text, corpus), limit, skip_groups, gated, ties)
        for corpus in corpora(database)
    ]
    shown = _merged(rankings)[:limit]
    if gated and shown and len(shown) < limit:
        shown += rankings[-1].linked_from(shown, skip_groups)[: limit - len(shown)]

    terms = (term for ranking in rankings for term in ranking.query.terms.values())
    known = dict.fromkeys(term.word for term in terms if term.frequency)
    return Result(
        [match.as_hit() for match in shown], lambda: _explanation(rankings, shown), list(known)
    )


class Ranking:
    """One corpus's `matches`, the best first, and the `reasons` why some of them pass."""

    def __init__(
        self,
        query: Query,
        limit: int,
        skip_groups: Collection[str],
        gated: bool,
        ties: dict[int, Tie],
    ) -> None:
        self.query = query
        self.gate = Gate(query)
        # The same pool for any small limit, so that a lower limit only shortens the answer.
        pool = max(limit, _JUDGED) + query.tuning.spare_candidates
        entries = query.corpus.candidates(_probes(query, gated), pool, skip_groups)
        self.matches = [Match(entry, query) for entry in entries]
        for match in self.matches:
            if match.entry.id in ties:
                match.score *= 1 + _TOUCHED_BONUS * min(ties[match.entry.id].strength, 1)
        self.matches.sort(key=best_first)
        passes = self._passes() if gated else ((m, "matches a term") for m in self.matches)
        self.reasons = dict(passed for _, passed in zip(range(limit), passes))

    def linked_from(self, shown: list[Match], skip_groups: Collection[str]) -> list[Match]:
        """The documents to which the shown ones link, as their authors saw them as related."""
        database = self.query.corpus.database
        links = [number for match in shown for number in database.linked_from(match.entry)]
        known = {match.entry.id for match in shown}
        new = [number for number in dict.fromkeys(links) if number not in known]
        entries = database.entries(new[:_MOST_LINKS], skip_groups)
        linked = [Match(entry, self.query) for entry in entries]
        self.reasons.update(dict.fromkeys(linked, "linked from one that passed"))
        return sorted(linked, key=lambda match: (-links.count(match.entry.id), best_first(match)))

    def _passes(self) -> Iterator[tuple[Match, str]]:
        gate, judged = self.gate, self.matches[:_JUDGED]
        best = next(filter(gate.reason_to_be_on_topic, judged), None)
        if not (best or any(map(gate.reason_to_pass, judged))):
            return
        for match in self.matches:
            if reason := gate.reason_to_pass(match):
                yield match, reason
            elif best and match.score >= _CLOSE_SHARE * best.score:
                yield match, "ranks close to one that passed"


def best_first(match: Match) -> tuple[float, str]:
    return -match.score, match.entry.path


def _probes(query: Query, gated: bool) -> dict[str, float]:
    """The forms to fetch candidates by, with their weights."""
    frequencies = {form: terms[0].forms[form] for form, terms in query.by_form.items()}
    # An identifier can pass alone, so a long prompt's other rare words must not displace it.
    identifiers = {
        term.text: term.frequency
        for term in query.terms.values()
        if term.is_identifier and term.frequency
    }
    forms = rarest(frequencies, cheap=gated) + rarest(identifiers, cheap=gated)
    return {form: query.by_form[form][0].weights[form] for form in forms}


def _merged(rankings: list[Ranking]) -> list[Match]:
    """Scores compare only within a corpus, so each is scaled by how clearly its best one passes."""
    places = {}
    for ranking in rankings:
        if best := next(iter(ranking.reasons), None):
            margin = ranking.gate.evidence(best) / ranking.gate.threshold(best) * best.entry.weight
            places.update({m: margin * m.score / (best.score or 1) for m in ranking.reasons})
    return sorted(places, key=lambda match: -places[match])


def _explanation(rankings: list[Ranking], shown: list[Match]) -> list[str]:
    """Plain lines that say why a search gave what it gave."""
    lines = []
    for ranking in rankings:
        if len(rankings) > 1:
            lines.append(f"Among the {ranking.query.corpus.kind}:")
        lines += _of_ranking(ranking, shown)
    return lines or ["No active record holds any term."]


def _of_ranking(ranking: Ranking, shown: list[Match]) -> list[str]:
    query, gate, reasons = ranking.query, ranking.gate, ranking.reasons
    noun = query.corpus.kind.removesuffix("s")
    matches = [match for match in shown if match in reasons]
    listed = {match.entry.id for match in matches}
    matches += [match for match in ranking.matches if match.entry.id not in listed][:_JUDGED]
    terms = query.terms.values()
    lists = {
        "Terms used": [_described(term) for term in terms if term.forms],
        f"In no {noun}": [term.word for term in terms if not term.forms],
        "Dropped as filler": query.filler,
    }
    lines = ["Only the start and the end of this long query were read."] if query.is_cut else []
    lines += [f"{label}: {_listed(items)}" for label, items in lists.items() if items]
    if not matches:
        return [*lines, f"No active {noun} holds any term."]
    for match in matches:
        evidence = gate.evidence(match)
        if match in shown:
            verdict = f"passed, {reasons[match]}"
        elif match in reasons or (reasons and gate.reason_to_pass(match)):
            verdict = "held back, over the limit"
        elif gate.reason_to_pass(match):
            verdict = "held back, ranks too low"
        else:
            verdict = "held back, too little evidence"
        lines.append(
            f"{_printable(match.entry.name)}: {verdict} (score {match.score:.2f}; evidence "
            f"{evidence:.2f}, needs {gate.threshold(match):.2f}; matched {_listed(match.words())})"
        )
    return lines


def _described(term: Term) -> str:
    notes = [f"in {term.frequency}"] if term.frequency else []
    notes += [f"as {form} in {count}" for form, count in term.forms.items() if form != term.text]
    if term.is_everyday or term.is_identifier:
        notes.append("everyday" if term.is_everyday else "identifier")
    return f"{term.word} ({'; '.join(notes)})"


def _listed(items: list[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return _printable(", ".join(items[:_MOST_LISTED])) + (f" and {rest} more" if rest > 0 else "")


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text)
