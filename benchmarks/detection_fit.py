"""Fit the detector's weights: python benchmarks/detection_fit.py CLONES

CLONES holds the repositories in detection_data/real/repositories.tsv. Only tuning data is used, and
the same data gives the same weights.json.
"""

from __future__ import annotations

import argparse
import json
import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from detection_conversations import conversations
from detection_sets import SETS, fingerprint, real_facts, written
from memhooks.detection import reading, scoring
from memhooks.detection.exchange import Exchange

WEIGHTS = Path(scoring.__file__).with_name("weights.json")
EPOCHS = 24
STEP = 0.05
# What is left of each weight after an epoch. Words get less trust than signals.
SIGNAL_DECAY, WORD_DECAY = 0.985, 0.95
MIN_WORD_EXCHANGES = 12
MIN_WEIGHT = 0.08
# A wrong capture from a real turn costs more than a missed one. In a turn of work the weights
# cause none, but such turns still show what routine sounds like.
TALK_NOISE_WEIGHT, WORK_NOISE_WEIGHT = 4.0, 0.3
# The sets of plainly stated facts, which a user would most expect to be captured.
PLAIN_SETS, PLAIN_WEIGHT = ("tuning_13", "tuning_14"), 2.5


@dataclass
class Option:
    """A candidate, as the fit needs it."""

    category: str
    features: list[str]
    words: list[str]
    word_share: float
    sentences: set[str]
    excerpt: str
    is_plain: bool
    is_doubtful: bool

    def log_odds(self, weights: dict[str, float]) -> float:
        get = weights.__getitem__
        return sum(map(get, self.features)) + self.word_share * sum(map(get, self.words))


@dataclass
class Example:
    """An exchange. If it holds a fact, one of `right` should fire; none of `wrong` should."""

    source: str
    right: list[Option]
    wrong: list[Option]
    weight: float


def options(exchange: Exchange) -> list[Option]:
    prompt = reading.read(exchange.prompt, reading.USER)
    reply = reading.read(exchange.reply, reading.ASSISTANT)
    found = scoring.candidates(prompt, reply, reading.circumstances(exchange, prompt, reply))
    return [
        Option(
            each.category,
            sorted(each.features),
            sorted(each.words),
            each.word_share,
            {fingerprint(sentence.text) for sentence in each.passage},
            " ".join(sentence.text for sentence in each.passage),
            each.is_plain,
            each.is_doubtful,
        )
        for each in found
    ]


def real_examples(turns: dict[tuple[str, int], Exchange]) -> list[Example]:
    labels, examples = real_facts(), []
    for place, turn in turns.items():
        facts, found = {fact["sentence"] for fact in labels.get(place, [])}, options(turn)
        right = [option for option in found if option.sentences & facts]
        # The weights have no say over a fact that is said plainly.
        wrong = [each for each in found if not (each.sentences & facts or each.is_plain)]
        source = f"{place[0]}#{place[1]}"
        weight = WORK_NOISE_WEIGHT if all(each.is_doubtful for each in wrong) else TALK_NOISE_WEIGHT
        examples += [Example(source, right, [], 1), Example(source, [], wrong, weight)]
    return examples


def written_examples() -> list[Example]:
    examples = []
    for path in sorted(SETS.glob("tuning*.jsonl")):
        weight = PLAIN_WEIGHT if path.stem in PLAIN_SETS else 1
        for row, exchange in written(path):
            found, label = options(exchange), row["label"]
            right = [option for option in found if option.category == label]
            wrong = [option for option in found if option.category != label]
            if right or not label:
                examples.append(Example(path.stem, right, wrong, weight))
    return examples


def fit(examples: list[Example]) -> dict[str, float]:
    """Logistic regression in which an exchange scores as its best candidate does."""
    examples = [example for example in examples if example.right or example.wrong]
    counts = Counter(
        word
        for example in examples
        for word in {word for option in example.right + example.wrong for word in option.words}
    )
    common = {word for word, count in counts.items() if count >= MIN_WORD_EXCHANGES}
    weights: dict[str, float] = defaultdict(float)
    for epoch in range(EPOCHS):
        step = STEP * (1 - 0.9 * epoch / EPOCHS)
        random.Random(epoch).shuffle(examples)
        for example in examples:
            for option, error in _errors(example, weights):
                change = step * example.weight * error
                for feature in option.features:
                    weights[feature] = _with_its_sign(feature, weights[feature] + change)
                for word in common.intersection(option.words):
                    weights[word] += change * option.word_share
        for name in weights:
            weights[name] *= (WORD_DECAY if name[1] == ":" else SIGNAL_DECAY) ** (step / STEP)
    return {name: round(w, 1) for name, w in weights.items() if abs(w) >= MIN_WEIGHT}


def _errors(example: Example, weights: dict[str, float]) -> list[tuple[Option, float]]:
    def best(among: list[Option]) -> tuple[Option, float]:
        option = max(among, key=lambda option: option.log_odds(weights))
        return option, 1 / (1 + math.exp(-option.log_odds(weights)))

    if not example.right:
        wrong, score = best(example.wrong)
        return [(wrong, -score)]
    right, score = best(example.right)
    errors = [(right, 1 - score)]
    if example.wrong:
        # The fact is there, so another category is at fault only if it comes out on top.
        rival, rival_score = best(example.wrong)
        if rival_score > score:
            errors += [(rival, -0.3), (right, 0.3)]
    return errors


def _with_its_sign(feature: str, weight: float) -> float:
    """A category's own signal never counts against it, whatever a few examples suggest."""
    is_own_signal = feature.count(".") == 3
    return max(weight, 0) if is_own_signal else weight


def tuning_examples(clones: Path) -> list[Example]:
    return real_examples(conversations(clones, held_out=False)) + written_examples()


def write(weights: dict[str, float]) -> None:
    groups = {
        weight: " ".join(sorted(name for name in weights if weights[name] == weight))
        for weight in sorted(set(weights.values()))
    }
    WEIGHTS.write_text(json.dumps(groups, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    write(fit(tuning_examples(parser.parse_args().clones)))
