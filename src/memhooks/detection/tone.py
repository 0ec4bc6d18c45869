"""Judge from everyday words whether an exchange reads like news or like an errand.

Cues cannot list every way to state a fact. Words such as "every", "until" and "would", against
"what's", "added" and "here", still tell the two apart. The benchmark learns words.json.
"""

from __future__ import annotations

import os

from memhooks.core.resources import read_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.reading import Sentence

PATH = os.path.join(os.path.dirname(__file__), "words.json")

_SPEAKER_MARKS = ("u:", "a:")
_PUNCTUATION = ".,;:!?()*"
_MAX_LOG_ODDS = 3.0

# Words are grouped by weight, which loads faster than a number for each.
_WEIGHTS: dict[str, float] = {}
for _weight, _words in read_json("detection/words.json").items():
    _WEIGHTS.update(dict.fromkeys(_words.split(), float(_weight)))


def features(sentences: list[Sentence]) -> set[str]:
    """Each word with its speaker, and once more, after a `^`, if it opens a sentence."""
    found = set()
    for sentence in sentences:
        mark = _SPEAKER_MARKS[sentence.speaker]
        words = [word.strip(_PUNCTUATION) for word in sentence.text.lower().split()]
        found.update([mark + word.replace("’", "'") for word in words])
        found.add(mark + "^" + words[0])
    return found


def scale(feature_count: int) -> float:
    """Keeps the sum from growing with the length of the exchange."""
    return float(4 / (feature_count + 8) ** 0.5)


def log_odds(sentences: list[Sentence]) -> float:
    found = features(sentences)
    total = scale(len(found)) * sum([_WEIGHTS.get(feature, 0.0) for feature in found])
    return max(-_MAX_LOG_ODDS, min(_MAX_LOG_ODDS, total))
