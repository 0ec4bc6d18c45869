"""Weigh the evidence that one sentence, with its surroundings, holds a fact of a category."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.capture.reading import Sentence

CATEGORIES = ("decision", "runbook", "constraint", "tech_debt", "preference")

# Evidence is gathered from a few sentences only, so that a long reply gains nothing by length.
_REACH = 3
_MANY_SENTENCES = 20
_OPENING = 4
_NEARBY_SHARE = 0.75
_E = 2.718281828  # Importing math would add 5% to the detector's time.
# These name a subject or join clauses. They back a claim, but make none.
_BACKGROUND = frozenset(
    ("design", "ops", "outsider", "quantity", "style", "generic", "reason", "verified", "adapts")
)

with open(os.path.join(os.path.dirname(__file__), "weights.json"), encoding="utf-8") as _file:
    # Category (or "any"), then signal, then its log-odds from the user and from the assistant.
    WEIGHTS: dict[str, dict[str, list[float]]] = json.load(_file)


def surroundings(own: list[Sentence], index: int, other: list[Sentence]) -> list[Sentence]:
    """A sentence's neighbours, then the opening of what the other speaker said."""
    reach = _REACH if len(own) <= _MANY_SENTENCES else 1
    before = own[max(0, index - reach) : index]
    return before + own[index + 1 : index + 1 + reach] + other[:_OPENING]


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
    own, common = WEIGHTS[category], WEIGHTS["any"]
    log_odds = 0.0
    for (signal, speaker), share in shares.items():
        weights = own.get(signal) or common.get(signal)
        if weights:
            log_odds += weights[speaker] * share
    # Rounded, since the order of a set, and so of this sum, differs between processes.
    return round(float(1 / (1 + _E ** -round(log_odds, 6))), 3)


def support(category: str, sentence: Sentence) -> float:
    """What the sentence claims for the category by itself."""
    table = WEIGHTS[category]
    claims = (sentence.signals & table.keys()) - _BACKGROUND
    return round(sum([table[signal][sentence.speaker] for signal in claims]), 6)
