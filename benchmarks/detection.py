"""Measure the detector: python benchmarks/detection.py [--misses] [--data DIR]"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HOOKS = Path(__file__).resolve().parents[1] / "template/.claude/hooks"
sys.path.insert(0, str(HOOKS))

from memhooks.capture.detector import THRESHOLD, Finding, detect  # noqa: E402
from memhooks.capture.exchange import Exchange, ToolCall  # noqa: E402

SETS = Path(__file__).with_name("detection_data")
COLD_START = """
import json, os, re, sys, time
sys.path.insert(0, sys.argv[1])
start = time.perf_counter()
from memhooks.capture.detector import detect
from memhooks.capture.exchange import Exchange
detect(Exchange(sys.argv[2], sys.argv[3], []))
print(time.perf_counter() - start)
"""


def labelled(path: Path) -> list[tuple[dict, Exchange]]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return [
        (row, Exchange(row["prompt"], row["reply"], [ToolCall(**c) for c in row.get("calls", [])]))
        for row in rows
    ]


def fired(exchange: Exchange) -> Finding | None:
    return next((found for found in detect(exchange).findings if found.score >= THRESHOLD), None)


def report_set(path: Path, show_misses: bool) -> None:
    results = [(row, fired(exchange)) for row, exchange in labelled(path)]
    hits = [(row, found) for row, found in results if found and row["label"]]
    implicit = [bool(found) for row, found in results if row["kind"] == "implicit"]
    precision = len(hits) / max(1, sum(bool(found) for _, found in results))
    recall = len(hits) / sum(bool(row["label"]) for row, _ in results)
    agreed = sum(row["label"] == found.category for row, found in hits) / max(1, len(hits))
    print(
        f"{path.stem:10} n={len(results)}  precision {precision:.2f}  recall {recall:.2f}"
        f"  without keyword {statistics.mean(implicit):.2f}  right category {agreed:.2f}"
    )
    for row, found in results:
        if show_misses and bool(found) != bool(row["label"]):
            verdict = f"false {found.category}" if found else f"missed {row['label']}"
            print(f"  {verdict}: {row['prompt']!r} -> {row['reply']!r}")


def transcript_exchanges(path: Path) -> Iterator[Exchange]:
    """Text only: each prompt, with all that the assistant wrote before the next."""
    exchange = None
    for line in path.read_text(encoding="utf-8").splitlines():
        entry = json.loads(line)
        if entry.get("type") not in ("user", "assistant") or entry.get("isMeta"):
            continue
        content = entry["message"]["content"]
        blocks = [{"text": content}] if isinstance(content, str) else content
        text = "\n\n".join(block["text"] for block in blocks if "text" in block)
        if text and entry["type"] == "user":
            if exchange:
                yield exchange
            exchange = Exchange(text, "", [])
        elif text and exchange:
            exchange.reply += text + "\n\n"
    if exchange:
        yield exchange


def report_transcripts(folder: Path, show_findings: bool) -> None:
    paths = sorted(folder.glob("*.jsonl"))
    results = [fired(exchange) for path in paths for exchange in transcript_exchanges(path)]
    findings = [found for found in results if found]
    print(f"transcripts: fires on {len(findings)} of {len(results)} exchanges")
    for found in findings if show_findings else ():
        print(f"  {found.category} {found.score}: {found.excerpt}")


def report_cold_start() -> None:
    rows = [row for row, _ in labelled(SETS / "tuning_1.jsonl")]
    reply = " ".join(row["reply"] for row in rows)[:1000]
    command = [sys.executable, "-IS", "-c", COLD_START, str(HOOKS), rows[0]["prompt"], reply]
    seconds = statistics.median(float(subprocess.check_output(command)) for _ in range(21))
    print(f"import, load and one exchange in a fresh process: {seconds * 1000:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder that holds transcripts/*.jsonl")
    parser.add_argument("--misses", action="store_true", help="list errors on the tuning sets")
    arguments = parser.parse_args()
    for path in sorted(SETS.glob("*.jsonl")):
        report_set(path, arguments.misses and path.stem.startswith("tuning"))
    if arguments.data:
        report_transcripts(arguments.data / "transcripts", arguments.misses)
    report_cold_start()


if __name__ == "__main__":
    main()
