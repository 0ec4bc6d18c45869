"""Weigh the evidence that one sentence, with its surroundings, holds a fact of a category."""

from __future__ import annotations

import json
import math
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.capture.reading import Sentence

# A sentence can carry a category's fact only if it has one of these signals itself.
ANCHORS = {
    "decision": frozenset(("decided", "course", "rejected")),
    "runbook": frozenset(("cause", "remedy", "recurrence", "procedure", "gotcha")),
    "constraint": frozenset(("limit", "unable", "obligation", "authority", "enforced")),
    "tech_debt": frozenset(("debt", "stopgap", "later", "proper")),
    "preference": frozenset(("standing", "absolute", "taste", "convention", "directive")),
}

# Evidence is gathered from a few sentences only, so that a long reply gains nothing by length.
_REACH = 3
_OPENING = 4
_NEARBY_SHARE = 0.75

with open(os.path.join(os.path.dirname(__file__), "weights.json"), encoding="utf-8") as _file:
    # Category (or "any"), then signal, then its log-odds from the user and from the assistant.
    WEIGHTS: dict[str, dict[str, list[float]]] = json.load(_file)


def surroundings(own: list[Sentence], index: int, other: list[Sentence]) -> list[Sentence]:
    """A sentence's neighbours, then the opening of what the other speaker said."""
    before = own[max(0, index - _REACH) : index]
    return before + own[index + 1 : index + 1 + _REACH] + other[:_OPENING]


def evidence(
    anchor: Sentence, nearby: list[Sentence], circumstances: set[str]
) -> dict[tuple[str, int], float]:
    """How fully each (signal, speaker) counts. Saying a thing twice adds nothing."""
    shares = {
        (signal, sentence.speaker): _NEARBY_SHARE
        for sentence in nearby
        for signal in sentence.signals
    }
    for signal in (*anchor.signals, *circumstances, "base"):
        shares[signal, anchor.speaker] = 1.0
    return shares


def score(category: str, shares: dict[tuple[str, int], float]) -> float:
    log_odds = math.fsum(
        table[signal][speaker] * share
        for table in (WEIGHTS[category], WEIGHTS["any"])
        for (signal, speaker), share in shares.items()
        if signal in table
    )
    return 1 / (1 + math.exp(-log_odds))


def support(category: str, sentence: Sentence) -> float:
    """What the sentence says for the category by itself."""
    table = WEIGHTS[category]
    return math.fsum(table[name][sentence.speaker] for name in sentence.signals if name in table)
