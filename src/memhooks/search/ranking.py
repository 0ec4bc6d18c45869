"""One search: fetch candidates, rank them, and keep those that the gate lets through."""

from __future__ import annotations

from .database import rarest
from .gate import Gate
from .match import Match, weight_of
from .query import Query
from .results import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from .database import Database

_SPARE_CANDIDATES = 20
# Only the best few may open the gate: further down, a pass is likelier to be chance.
_JUDGED = 5
# Once a prompt is known to be on topic, whatever ranks near the best pass is worth showing too.
_CLOSE_SHARE = 0.5


def search(
    database: Database,
    text: str,
    limit: int,
    skip_groups: Collection[str],
    gated: bool,
    files: Sequence[str],
) -> Result:
    limit = max(limit, 0)
    query = Query(text, database)
    documents, mean_length = database.totals()
    # The same pool for any small limit, so that a lower limit only shortens the answer.
    pool = max(limit, _JUDGED) + _SPARE_CANDIDATES
    entries = database.candidates(_probes(query, documents, gated), pool, skip_groups)
    matches = [Match(entry, query, documents, mean_length) for entry in entries]
    if files:
        from .ties import ties_to

        ties = ties_to(database, files[-20:])
        for match in matches:
            if match.entry.id in ties:
                match.score *= 1 + 0.3 * min(ties[match.entry.id].strength, 1)
    matches.sort(key=lambda match: (-match.score, match.entry.path))
    gate = Gate(query, documents)
    reasons = _passes(matches, gate) if gated else dict.fromkeys(matches, "matches a term")
    shown = [match for match in matches if match in reasons][:limit]

    def explain() -> list[str]:
        from .explanation import explanation

        return explanation(query, gate, matches[: max(limit, _JUDGED) + 3], reasons, shown)

    known = [term.word for term in query.terms.values() if term.frequency]
    return Result([match.as_hit(database) for match in shown], explain, known)


def _probes(query: Query, documents: int, gated: bool) -> dict[str, float]:
    """The forms to fetch candidates by, with their weights."""
    frequencies = {form: terms[0].forms[form] for form, terms in query.by_form.items()}
    # An identifier can pass alone, so a long prompt's other rare words must not displace it.
    identifiers = {
        term.text: term.frequency
        for term in query.terms.values()
        if term.is_identifier and term.frequency
    }
    forms = rarest(frequencies, cheap=gated) + rarest(identifiers, cheap=gated)
    return {form: weight_of(query.by_form[form][0], form, documents) for form in forms}


def _passes(matches: list[Match], gate: Gate) -> dict[Match, str]:
    """The matches that pass, each with its reason."""
    best = next((match for match in matches[:_JUDGED] if gate.reason_to_pass(match)), None)
    if best is None:
        return {}
    reasons = {}
    for match in matches:
        is_close = match.score >= _CLOSE_SHARE * best.score
        reason = gate.reason_to_pass(match) or (is_close and "ranks close to one that passed")
        if reason:
            reasons[match] = reason
    return reasons
