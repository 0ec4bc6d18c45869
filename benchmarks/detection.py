"""Measure the detector: python benchmarks/detection.py [CLONES] [--held-out] [--show]

CLONES holds the repositories in detection_data/real/repositories.tsv, each in a folder of its name.
The written sets are always measured. --held-out chooses the part of the real conversations.
"""

from __future__ import annotations

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from detection_conversations import conversations, is_in_sample
from detection_sets import SETS, fingerprint, real_facts, real_verdicts, written
from memhooks.api import OUR_COMMANDS, Exchange, Settings, Turn, detect, prose

SOURCE = Path(__file__).resolve().parents[1] / "src"
COLD_START = """
import __future__, os, sys, time
sys.path.insert(0, sys.argv[1])
import memhooks.core.resources
start = time.process_time()
from memhooks.detection.detector import detect
from memhooks.detection.exchange import Exchange
detect(Exchange(sys.argv[2], sys.argv[3], []))
print(time.process_time() - start)
"""
USUAL_REPLY_CHARS = 1800

with tempfile.TemporaryDirectory() as empty:
    DEFAULTS = Settings(empty, empty, {})


def facts_in(exchange: Exchange) -> list[dict]:
    """What the hooks would capture, with the default settings."""
    return [] if exchange.prompt.startswith(OUR_COMMANDS) else Turn(exchange, DEFAULTS).facts


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part} of {whole})" if whole else "none"


def report_written(path: Path, show: bool) -> None:
    pairs = written(path)
    results = [(row, facts_in(exchange)) for row, exchange in pairs if "urgent" not in row]
    hits = [(row, facts) for row, facts in results if facts and row["label"]]
    agreed = sum(row["label"] == facts[0]["category"] for row, facts in hits)
    urgent = [set(row["urgent"]) <= set(detect(e).urgent) for row, e in pairs if "urgent" in row]
    print(
        f"{path.stem:18} precision {share(len(hits), sum(bool(facts) for _, facts in results))}"
        f"  recall {share(len(hits), sum(bool(row['label']) for row, _ in results))}"
        f"  right category {share(agreed, len(hits))}"
        + (f"  all urgent patterns {share(sum(urgent), len(urgent))}" if urgent else "")
    )
    for row, facts in results:
        if show and bool(facts) != bool(row["label"]):
            verdict = f"false {facts[0]['category']}" if facts else f"missed {row['label']}"
            print(f"  {verdict}: {row['prompt']!r} -> {row['reply']!r}")


def report_captures(turns: dict[tuple[str, int], Exchange], show: bool) -> None:
    """A repository's store takes each fact once. Triage's cool-down is not counted on."""
    verdicts = real_verdicts()
    captures: dict[tuple[str, str], str] = {}
    interruptions = 0
    for (name, _), turn in turns.items():
        facts = facts_in(turn)
        interruptions += bool(facts)
        captures |= {(name.partition("/")[0], fact["key"]): fact["excerpt"] for fact in facts}
    labels = [verdicts.get(fingerprint(excerpt)) for excerpt in captures.values()]
    print(
        f"{len(turns)} real turns: {100 * interruptions / len(turns):.1f} interruptions in 100; "
        f"good captures {share(labels.count(True), len(labels))}; "
        f"{labels.count(None)} have no label, and count as bad"
    )
    for excerpt, label in zip(captures.values(), labels, strict=True):
        if show:
            print(f"  {fingerprint(excerpt)} {label}: {excerpt}")


def report_recall(turns: dict[tuple[str, int], Exchange]) -> None:
    found = []
    for place, facts in real_facts().items():
        if place in turns:
            turn = turns[place]
            said = {fingerprint(s): s for s in prose.sentences(f"{turn.prompt}\n\n{turn.reply}")}
            quoted = " ".join(fact["excerpt"] for fact in facts_in(turn))
            found += [f["sentence"] in said and said[f["sentence"]] in quoted for f in facts]
    print(f"recall of the facts labelled in {len(turns)} turns: {share(sum(found), len(found))}")


def report_amid_work(paths: list[Path], turns: list[Exchange]) -> None:
    """Written facts that have a keyword, each put into a real turn of work that holds none."""
    chance = random.Random(0)
    work = [t for t in turns if len(t.prompt) < 200 < len(t.reply) / 4 and not facts_in(t)]
    for path in paths:
        found = []
        for row, fact in written(path):
            if row["label"] and row["kind"] == "explicit":
                turn = chance.choice(work)
                both = (f"{fact.prompt}\n\n{turn.prompt}", f"{turn.reply}\n\n{fact.reply}")
                found.append(bool(facts_in(Exchange(*both, turn.calls))))
        print(f"{path.stem:18} recall amid real work {share(sum(found), len(found))}")


def report_cold_start() -> None:
    rows = [row for row, _ in written(SETS / "held_out.jsonl")]
    reply = " ".join(row["reply"] for row in rows)[:USUAL_REPLY_CHARS]
    command = [sys.executable, "-IS", "-c", COLD_START, str(SOURCE), rows[0]["prompt"], reply]
    times = [float(subprocess.check_output(command)) * 1000 for _ in range(21)]
    print(f"import, load and one exchange: {statistics.median(times):.1f} ms of processor time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="?")
    parser.add_argument("--held-out", action="store_true", help="measure the held-out part")
    parser.add_argument("--show", action="store_true", help="list errors and real captures")
    arguments = parser.parse_args()
    paths = sorted(SETS.glob("*.jsonl"))
    for path in paths:
        report_written(path, arguments.show)
    if arguments.clones:
        turns = conversations(arguments.clones, arguments.held_out)
        report_captures(turns, arguments.show)
        # Of the held-out turns, only a sample's prompts are labelled for their facts.
        report_recall({p: t for p, t in turns.items() if is_in_sample(p) or not arguments.held_out})
        report_amid_work(paths, list(turns.values()))
    report_cold_start()


if __name__ == "__main__":
    main()
