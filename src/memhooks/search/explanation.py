"""Says in plain lines why a search gave what it gave."""

from __future__ import annotations

from .ranking import JUDGED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .match import Match
    from .query import Term
    from .ranking import Ranking

_MOST_LISTED = 30


def explanation(rankings: list[Ranking], shown: list[Match]) -> list[str]:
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
    matches += [match for match in ranking.matches if match.entry.id not in listed][:JUDGED]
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
