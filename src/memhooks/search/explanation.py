"""Says in plain lines why a search gave what it gave."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .gate import Gate
    from .match import Match
    from .query import Query, Term

_MOST_LISTED = 30


def explanation(
    query: Query, gate: Gate, matches: list[Match], reasons: dict[Match, str], shown: list[Match]
) -> list[str]:
    terms = query.terms.values()
    lists = {
        "Terms used": [_described(term) for term in terms if term.forms],
        "In no record": [term.word for term in terms if not term.forms],
        "Dropped as filler": query.filler,
    }
    lines = ["Only the start and the end of this long query were read."] if query.is_cut else []
    lines += [f"{label}: {_listed(items)}" for label, items in lists.items() if items]
    if not matches:
        return [*lines, "No active record holds any term."]
    for match in matches:
        evidence = gate.evidence(match)
        if match in shown:
            verdict = f"passed, {reasons[match]}"
        elif match in reasons:
            verdict = "held back, over the limit"
        elif gate.reason_to_pass(match):
            verdict = "held back, ranks too low"
        else:
            verdict = "held back, too little evidence"
        lines.append(
            f"{_printable(match.entry.name)}: {verdict} (score {match.score:.2f}; evidence "
            f"{evidence:.2f}, needs {gate.threshold:.2f}; matched {_listed(match.words())})"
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
