"""Which of the signals in cues.json speak for which category."""

from __future__ import annotations


def _signals(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _groups(rows: str) -> list[frozenset[str]]:
    return [_signals(row) for row in rows.split(",")]


# A fact said in so many words: "we decided", "from now on", "X does not support".
PLAIN = {
    "decision": _signals("plain_decision"),
    "runbook": _signals("plain_flaw plain_fix plain_steps"),
    "constraint": _signals("plain_limit outside_limit plain_memo"),
    "tech_debt": _signals("plain_debt"),
    "preference": _signals("plain_rule plain_pattern"),
}
# Together, these signals make a user's sentence as plain: "hard-code it for now, fix it later".
PLAIN_TOGETHER = {
    "decision": _groups("chosen design, chosen reason, course design contrast reason"),
    "runbook": _groups("security declares, speedup declares ops, speedup verified"),
    "constraint": _groups(
        "authority unable, authority obligation declares, authority obligation quantity,"
        "limit outsider quantity, enforced outsider quantity,"
        "fyi limit, fyi unable, fyi quantity, fyi declares"
    ),
    "tech_debt": _groups(
        "debt later, debt proper, debt flaw, stopgap later proper, stopgap later team"
    ),
    "preference": _groups("convention absolute declares, convention pattern declares"),
}
# The same for a short reply of the assistant's.
TOLD_TOGETHER = {
    "decision": _groups("chosen rejected reason, chosen weighed reason, chosen contrast reason"),
    "runbook": _groups("cause remedy ops, cause remedy plain_fix, cause recovered"),
    "constraint": _groups("outside_limit quantity"),
    "tech_debt": _groups("debt later proper"),
    "preference": _groups("plain_pattern reason"),
}
_IMPLIED = {
    "decision": _signals("chosen choice_word decided course rejected contrast weighed"),
    "runbook": _signals("symptom cause remedy recurrence procedure gotcha security speedup"),
    "constraint": _signals(
        "limit limit_word memo breaking unable obligation authority enforced fixed_fact fyi"
    ),
    "tech_debt": _signals("debt named_debt stopgap later proper flaw pressure"),
    "preference": _signals("standing absolute taste convention forbids directive rule pattern"),
}
# A sentence is considered for a category only if it has one of these.
CLAIMS = {category: PLAIN[category] | _IMPLIED[category] for category in PLAIN}
# These name a subject or join clauses. They back a claim, but make none.
BACKING = {
    "decision": _signals("reason design standing"),
    "runbook": _signals("verified ops reason recovered slowness"),
    "constraint": _signals("outsider quantity reason absolute adapts gotcha"),
    "tech_debt": _signals("security slowness"),
    "preference": _signals("generic style contrast"),
}
# A sentence with one of these has a point of its own, so it joins no other category's passage.
OUTRIGHT = _signals("chosen rule standing memo named_debt").union(*PLAIN.values())
