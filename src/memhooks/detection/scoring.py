"""Weigh the evidence that a sentence, with its surroundings, states a fact of a category.

The score is a logistic regression. benchmarks/detection_fit.py writes its weights.
"""

from __future__ import annotations

from memhooks.core.resources import read_json
from memhooks.detection import excerpts, verdict
from memhooks.detection.claims import BACKING, CLAIMS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.reading import Sentence

# Evidence is gathered from a few sentences only, so that a long reply gains nothing by length.
_REACH = 2
_OPENING = 3
_SPEAKERS = ("user", "reply")
_PUNCTUATION = ".,;:!?()*"
_E = 2.718281828  # Importing math would add 5% to the detector's time.
# A question, a plan of work and a heading state nothing.
_NO_STATEMENT = frozenset(("question", "narration", "lead_in"))
_NOT_WEIGHED = frozenset(("working", "relayed"))

_weights: dict[str, float] = {}


class Candidate:
    """A sentence that may state a fact, and the passage that would be quoted for it."""

    __slots__ = ("category", "features", "is_doubtful", "is_plain", "passage", "words")

    def __init__(
        self,
        category: str,
        anchor: Sentence,
        own: list[Sentence],
        other: list[Sentence],
        circumstances: set[str],
    ) -> None:
        self.category = category
        self.passage = excerpts.passage(category, anchor, own, other, "working" in circumstances)
        self.is_plain = verdict.is_plain(category, anchor, self.passage, circumstances)
        self.is_doubtful = verdict.is_doubtful(anchor, circumstances)
        before = own[max(0, anchor.position - _REACH) : anchor.position]
        after = own[anchor.position + 1 : anchor.position + 1 + _REACH]
        places = {
            "says": anchor.signals | circumstances - _NOT_WEIGHED | self._wholeness(),
            "near": _signals_of(before + after) - anchor.signals,
            "other": _signals_of(other[:_OPENING]),
        }
        speaker, relevant = _SPEAKERS[anchor.speaker], CLAIMS[category] | BACKING[category]
        self.features = [f"{category}.{speaker}"]
        for place, signals in places.items():
            self.features += [f"{speaker}.{place}.{signal}" for signal in signals - relevant]
            self.features += [f"{category}.{speaker}.{place}.{s}" for s in signals & relevant]
        self.words = _words_of(self.passage)

    def _wholeness(self) -> set[str]:
        claims = _signals_of(self.passage) & CLAIMS[self.category]
        marks = {
            "dangling": excerpts.points_back(self.passage[0]),
            "lone_claim": len(claims) < 2,
            "brief": sum([len(sentence.text) for sentence in self.passage]) < 40,
        }
        return {mark for mark, is_there in marks.items() if is_there}

    @property
    def word_share(self) -> float:
        """How much each word counts, so that their sum does not grow with the passage."""
        return float(3 / (len(self.words) + 8) ** 0.5)

    def score(self) -> float:
        weights = _weights or _load()
        log_odds = sum([weights.get(feature, 0.0) for feature in self.features])
        log_odds += self.word_share * sum([weights.get(word, 0.0) for word in self.words])
        # Rounded, since the order of a set, and so of these sums, differs between processes.
        chance = float(1 / (1 + _E ** -round(log_odds, 6)))
        return round(verdict.settled(chance, self.is_plain, self.is_doubtful), 3)


def candidates(
    prompt: list[Sentence], reply: list[Sentence], circumstances: set[str]
) -> list[Candidate]:
    return [
        Candidate(category, sentence, own, other, circumstances)
        for own, other in ((prompt, reply), (reply, prompt))
        for sentence in own
        # One word, such as the "B" that picks an option, can back a fact but not state one.
        if " " in sentence.text and sentence.signals.isdisjoint(_NO_STATEMENT)
        for category, claims in CLAIMS.items()
        if not claims.isdisjoint(sentence.signals)
    ]


def _signals_of(sentences: list[Sentence]) -> set[str]:
    return {signal for sentence in sentences for signal in sentence.signals}


def _words_of(sentences: list[Sentence]) -> set[str]:
    """Cues cannot list every way to state a fact. Words such as "every" and "until" still tell."""
    found = set()
    for sentence in sentences:
        mark = _SPEAKERS[sentence.speaker][0] + ":"
        words = [word.strip(_PUNCTUATION) for word in sentence.text.lower().split()]
        found.update([mark + word.replace("’", "'") for word in words])
        found.add(mark + "^" + words[0])
    return found


def _load() -> dict[str, float]:
    """The file groups the features by weight, which loads faster than a number for each."""
    for weight, features in read_json("detection/weights.json").items():
        _weights.update(dict.fromkeys(features.split(), float(weight)))
    return _weights
