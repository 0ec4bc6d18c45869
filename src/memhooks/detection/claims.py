"""Which of the signals in cues.json speak for which category."""

from __future__ import annotations


def _signals(names: str) -> frozenset[str]:
    return frozenset(names.split())


# A sentence is considered for a category only if it has one of these.
CLAIMS = {
    "decision": _signals("chosen choice_word decided course rejected contrast weighed"),
    "runbook": _signals("symptom cause remedy recurrence procedure gotcha security speedup"),
    "constraint": _signals(
        "limit limit_word outside_limit memo breaking unable obligation authority enforced "
        "fixed_fact"
    ),
    "tech_debt": _signals("debt named_debt stopgap later proper flaw pressure"),
    "preference": _signals("standing absolute taste convention forbids directive rule pattern"),
}
# These name a subject or join clauses. They back a claim, but make none.
BACKING = {
    "decision": _signals("reason design standing"),
    "runbook": _signals("verified ops reason recovered slowness"),
    "constraint": _signals("outsider quantity reason absolute adapts gotcha"),
    "tech_debt": _signals("security slowness"),
    "preference": _signals("generic style contrast"),
}
# A fact said in so many words: "we decided", "never", "from now on", "remember that".
OUTRIGHT = _signals("chosen rule standing memo named_debt")
