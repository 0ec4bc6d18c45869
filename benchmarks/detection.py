"""Measure the detector: python benchmarks/detection.py [--misses] [--data DIR] [--learn]"""

from __future__ import annotations

import argparse
import json
import math
import random
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path

HOOKS = Path(__file__).resolve().parents[1] / "src"
sys.path.insert(0, str(HOOKS))

from memhooks.detection import reading, tone  # noqa: E402
from memhooks.detection.detector import THRESHOLD, Finding, detect  # noqa: E402
from memhooks.detection.exchange import Exchange, ToolCall  # noqa: E402
from memhooks.features.capture import stream  # noqa: E402
from memhooks.hosts.claude import TOOL_KINDS, ClaudeCode  # noqa: E402

SETS = Path(__file__).with_name("detection_data")
USUAL_REPLY_CHARS = 600
MIN_WEIGHT = 0.15  # Fainter words cost load time and change little.
COLD_START = """
import __future__, json, os, re, sys, time
sys.path.insert(0, sys.argv[1])
import memhooks.capture
start = time.perf_counter()
from memhooks.features.capture import stream
from memhooks.detection.detector import detect
from memhooks.hosts.claude import TOOL_KINDS, ClaudeCode  # noqa: E402
from memhooks.detection.exchange import Exchange
detect(Exchange(sys.argv[2], sys.argv[3], []))
print(time.perf_counter() - start)
"""


def labelled(path: Path) -> list[tuple[dict, Exchange]]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return [
        (
            row,
            Exchange(
                row["prompt"],
                row["reply"],
                [
                    ToolCall(TOOL_KINDS.get(c.pop("name"), "other"), **c)
                    for c in row.get("calls", [])
                ],
            ),
        )
        for row in rows
    ]


def fired(exchange: Exchange) -> Finding | None:
    return next((found for found in detect(exchange).findings if found.score >= THRESHOLD), None)


def report_set(path: Path, show_misses: bool) -> None:
    pairs = labelled(path)
    results = [(row, fired(exchange)) for row, exchange in pairs if "urgent" not in row]
    urgent = [
        set(row["urgent"]) <= set(detect(exchange).urgent)
        for row, exchange in pairs
        if "urgent" in row
    ]
    hits = [(row, found) for row, found in results if found and row["label"]]
    implicit = [bool(found) for row, found in results if row["kind"] == "implicit"]
    precision = len(hits) / max(1, sum(bool(found) for _, found in results))
    recall = len(hits) / sum(bool(row["label"]) for row, _ in results)
    agreed = sum(row["label"] == found.category for row, found in hits) / max(1, len(hits))
    print(
        f"{path.stem:13} n={len(results)}  precision {precision:.2f}  recall {recall:.2f}"
        f"  without keyword {statistics.mean(implicit):.2f}  right category {agreed:.2f}"
        + (f"  all urgent patterns {sum(urgent)} of {len(urgent)}" if urgent else "")
    )
    for row, found in results:
        if show_misses and bool(found) != bool(row["label"]):
            verdict = f"false {found.category}" if found else f"missed {row['label']}"
            print(f"  {verdict}: {row['prompt']!r} -> {row['reply']!r}")


def transcript_exchanges(path: Path) -> list[Exchange]:
    messages, _ = ClaudeCode().read_messages(str(path), 0, sys.maxsize)
    return stream.exchanges_of(messages)


def report_transcripts(folder: Path, show_findings: bool) -> None:
    paths = sorted(folder.glob("*.jsonl"))
    results = [fired(exchange) for path in paths for exchange in transcript_exchanges(path)]
    findings = [found for found in results if found]
    print(f"transcripts: fires on {len(findings)} of {len(results)} exchanges")
    for found in findings if show_findings else ():
        print(f"  {found.category} {found.score}: {found.excerpt}")


def report_cold_start() -> None:
    rows = [row for row, _ in labelled(SETS / "tuning_1.jsonl")]
    reply = " ".join(row["reply"] for row in rows)[:USUAL_REPLY_CHARS]
    command = [sys.executable, "-IS", "-c", COLD_START, str(HOOKS), rows[0]["prompt"], reply]
    times = [float(subprocess.check_output(command)) * 1000 for _ in range(41)]
    print(
        "import, load and one exchange in a fresh process: "
        f"best {min(times):.1f} ms, median {statistics.median(times):.1f} ms"
    )


def learn_words(paths: list[Path]) -> dict[str, float]:
    """Logistic regression on the words that at least five exchanges share."""
    examples = []
    for row, exchange in (pair for path in paths for pair in labelled(path)):
        prompt = reading.read(exchange.prompt, reading.USER)
        reply = reading.read(exchange.reply, reading.ASSISTANT)
        examples.append((bool(row["label"]), sorted(tone.features(prompt + reply))))
    counts = Counter(feature for _, features in examples for feature in features)
    weights = {feature: 0.0 for feature in sorted(counts) if counts[feature] >= 5}
    for epoch in range(40):
        random.Random(epoch).shuffle(examples)
        for is_fact, features in examples:
            known = [feature for feature in features if feature in weights]
            scale = tone.scale(len(features))
            error = is_fact - 1 / (1 + math.exp(-scale * sum(weights[name] for name in known)))
            for feature in known:
                weights[feature] += 0.03 * error * scale
        weights = {feature: 0.97 * weight for feature, weight in weights.items()}
    return {name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= MIN_WEIGHT}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder that holds transcripts/*.jsonl")
    parser.add_argument("--misses", action="store_true", help="list errors on the tuning sets")
    parser.add_argument("--learn", action="store_true", help="rewrite words.json and exit")
    arguments = parser.parse_args()
    if arguments.learn:
        words = learn_words(sorted(SETS.glob("tuning*.jsonl")))
        groups = {
            weight: " ".join(word for word in words if words[word] == weight)
            for weight in sorted(set(words.values()))
        }
        Path(tone.PATH).write_text(json.dumps(groups, indent=0) + "\n", encoding="utf-8")
        return
    for path in sorted(SETS.glob("*.jsonl")):
        report_set(path, arguments.misses and path.stem.startswith("tuning"))
    if arguments.data:
        report_transcripts(arguments.data / "transcripts", arguments.misses)
    report_cold_start()


if __name__ == "__main__":
    main()
