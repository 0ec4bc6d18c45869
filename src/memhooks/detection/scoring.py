"""Weigh the evidence that one sentence, with its surroundings, holds a fact of a category."""

from __future__ import annotations

from memhooks.core.resources import read_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.reading import Sentence

CATEGORIES = ("decision", "runbook", "constraint", "tech_debt", "preference")

# Evidence is gathered from a few sentences only, so that a long reply gains nothing by length.
_REACH = 3
_MANY_SENTENCES = 20
_OPENING = 4
_NEARBY_SHARE = 0.75
_TONE_WEIGHT = 1.2
_E = 2.718281828  # Importing math would add 5% to the detector's time.
_OUTRIGHT = frozenset(("chosen", "rule", "standing", "memo"))
_OUTRIGHT_SUPPORT = 2.3
_OUTRIGHT_MIN_TONE = -0.3
_ERRANDS = frozenset(("task", "chore", "report", "feature", "passing", "narration"))
# These name a subject or join clauses. They back a claim, but make none.
_BACKGROUND = frozenset(
    ("design", "ops", "outsider", "quantity", "style", "generic", "reason", "verified", "adapts")
)

# Category (or "any"), then signal, then its log-odds from the user and from the assistant.
WEIGHTS: dict[str, dict[str, list[float]]] = read_json("detection/weights.json")


def surroundings(own: list[Sentence], index: int, other: list[Sentence]) -> list[Sentence]:
    """A sentence's neighbours, then the opening of what the other speaker said."""
    reach = _REACH if len(own) <= _MANY_SENTENCES else 1
    before = own[max(0, index - reach) : index]
    return before + own[index + 1 : index + 1 + reach] + other[:_OPENING]


def evidence(
    category: str, anchor: Sentence, nearby: list[Sentence], circumstances: set[str]
) -> dict[tuple[str, int], float]:
    """How fully each (signal, speaker) counts. Saying a thing twice adds nothing."""
    # "We decided on X. Now update the README." is no less a decision for the errand.
    ignored = _ERRANDS if anchor.signals & _OUTRIGHT else frozenset()
    shares = {
        (signal, sentence.speaker): _NEARBY_SHARE
        for sentence in nearby
        for signal in sentence.signals - ignored
    }
    for signal in (*anchor.signals, *circumstances, "base"):
        shares[signal, anchor.speaker] = 1.0
    table = WEIGHTS[category]
    claims = sum(
        signal in table and signal not in _BACKGROUND and table[signal][speaker] > 0
        for signal, speaker in shares
    )
    if claims < 2:
        shares["lone_claim", anchor.speaker] = 1.0
    return shares


def score(category: str, shares: dict[tuple[str, int], float], tone: float) -> float:
    own, common = WEIGHTS[category], WEIGHTS["any"]
    log_odds = _TONE_WEIGHT * tone
    for (signal, speaker), share in shares.items():
        weights = own.get(signal) or common.get(signal)
        if weights:
            log_odds += weights[speaker] * share
    # Rounded, since the order of a set, and so of this sum, differs between processes.
    return round(float(1 / (1 + _E ** -round(log_odds, 6))), 3)


def tone_for(category: str, anchor: Sentence, tone: float) -> float:
    """A fact said outright stands, however routine the words around it."""
    is_outright = support(category, anchor) >= _OUTRIGHT_SUPPORT
    return max(tone, _OUTRIGHT_MIN_TONE) if is_outright else tone


def support(category: str, sentence: Sentence) -> float:
    """What the sentence claims for the category by itself."""
    table = WEIGHTS[category]
    claims = (sentence.signals & table.keys()) - _BACKGROUND
    return round(sum([table[signal][sentence.speaker] for signal in claims]), 6)
