"""The kinds of finding: how each is worded, and the commands that settle it."""

from __future__ import annotations

from typing import NamedTuple


class Kind(NamedTuple):
    heading: str
    reason: str
    # The first is the advice. In a pair, {id} is the one to go and {other} the one to stay.
    choices: dict[str, str]


CHANGE = {"edit": "mem edit {id}", "drop": "mem retire {id}"}
PAIR = {
    "drop": "mem retire {id} --by {other}",
    "keep both": "mem confirm {id} {other}",
    "other one goes": "mem retire {other} --by {id}",
}
ONE_OR_BOTH = "Retire one, or `mem confirm` both if both hold."
# The most urgent comes first.
KINDS = {
    "conflict": Kind(
        "In a merge conflict",
        "Git could not merge two versions of it.",
        {"resolve": "mem resolve {id}"},
    ),
    "rivals": Kind(
        "Replace the same record", "It and {other} replace the same record. " + ONE_OR_BOTH, PAIR
    ),
    "contradiction": Kind(
        "Seem to contradict each other", "It seems to contradict {other}. " + ONE_OR_BOTH, PAIR
    ),
    "stale": Kind(
        "No longer match the code",
        "{marks}. Confirm it if it still holds. If not, replace it with "
        "`mem add --supersedes {id}`, or retire it with `mem retire {id}`.",
        {"confirm": "mem confirm {id}", "replace": "mem add --supersedes {id}", **CHANGE},
    ),
    "moved": Kind(
        "Cite files that have moved",
        "{marks}. Confirming it takes over the new paths.",
        {"confirm": "mem confirm {id}", **CHANGE},
    ),
    "duplicate": Kind("Say the same", "It says the same as {other}, which can stay.", PAIR),
    "unreviewed": Kind(
        "Learned or captured, and not yet reviewed",
        "{learned} Keep it, share it or retire it.",
        {"keep": "mem promote {id}", "share": "mem share {id}", **CHANGE},
    ),
    "overridden": Kind(
        "Have a check that is often overridden",
        "Its check was overridden in several of your sessions. Narrow it, or retire it.",
        CHANGE,
    ),
    "overflow": Kind(
        "Do not fit among the records that apply always",
        "The budget for `always` overflows, so it is left out. Give it a file or a command.",
        CHANGE,
    ),
    "alike": Kind(
        "Are much alike",
        "It is much like {other}, but may say or cover more. " + ONE_OR_BOTH,
        {"keep both": PAIR["keep both"], **PAIR},
    ),
    "expired": Kind(
        "Expired", "It has expired, and is no longer recalled.", {"archive": "mem archive {id}"}
    ),
    "retired": Kind(
        "Retired",
        "It is retired, and can be brought back until `mem gc` runs.",
        {"restore": "mem restore {id}"},
    ),
}
FOR_THE_TEAM = Kind(
    "",
    "{learned} It would help the team: share it, keep it for yourself, or retire it.",
    {"share": "mem share {id}", **KINDS["unreviewed"].choices},
)
SUPERSEDED = Kind("", "It was superseded by {successor}.", {"show": "mem show {id}"})
OF_A_DOCUMENT = Kind(
    "", "{marks}. Confirm it if it still holds. If not, edit it.", {"confirm": "mem confirm {id}"}
)
