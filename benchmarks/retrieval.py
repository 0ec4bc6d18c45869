"""Measures recall@5, and how often an off-topic prompt gets anything.

    python benchmarks/retrieval.py DATA_DIR

DATA_DIR holds a folder a set, each with records.jsonl ({id, title, body, group}), queries.jsonl
({text, relevant, group}) and offtopic.jsonl ({text}). A group is one store, and every off-topic
prompt is put to every store.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "template/.claude/hooks"))

from memhooks.search.document import Document
from memhooks.search.index import Index

LIMIT = 5
Row = dict[str, Any]
Recall = Callable[[str], set[str]]
OpenStore = Callable[[list[Row], Path], Recall]


def in_process(records: list[Row], folder: Path, use_fts: bool = True, gate: bool = True) -> Recall:
    by_path = {str(folder / f"{at}.json"): record for at, record in enumerate(records)}
    for path in by_path:
        Path(path).touch()

    def load(path: str) -> Document:
        return Document(by_path[path]["title"], [], by_path[path]["body"], "runbook", path, True)

    index = Index(":memory:", [str(folder)], load, use_fts)
    index.refresh()
    return lambda text: {by_path[h.path]["id"] for h in index.search(text, LIMIT, gate=gate).hits}


def measure(data: Path, open_store: OpenStore, split: str) -> tuple[float, float]:
    """One set's recall@5 and off-topic rate."""
    records = read(data / "records.jsonl")
    # Paraphrases of one question share their record, so they fall on one side of the split.
    queries = [q for q in read(data / "queries.jsonl") if in_split(q["relevant"][0], split)]
    off_topic = [q for q in read(data / "offtopic.jsonl") if in_split(q["text"], split)]
    recalls: list[float] = []
    answered: list[bool] = []
    for group in sorted({record["group"] for record in records}):
        with tempfile.TemporaryDirectory() as folder:
            recall = open_store([r for r in records if r["group"] == group], Path(folder))
            for query in queries:
                if query["group"] == group:
                    relevant = set(query["relevant"])
                    recalls.append(len(recall(query["text"]) & relevant) / len(relevant))
            answered += [bool(recall(query["text"])) for query in off_topic]
    return mean(recalls), mean(answered)


def in_split(key: str, split: str) -> bool:
    return split in ("all", "held-out" if zlib.crc32(key.encode()) & 8 else "tuning")


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--split", choices=["all", "tuning", "held-out"], default="all")
    parser.add_argument("--keywords", action="store_true", help="as if FTS5 were missing")
    parser.add_argument("--no-gate", action="store_true", help="the ranking alone")
    options = parser.parse_args()
    sets = sorted(path.parent for path in options.data.glob("*/records.jsonl"))
    if not sets:
        parser.error(f"no */records.jsonl in {options.data}")

    def open_store(records: list[Row], folder: Path) -> Recall:
        return in_process(records, folder, not options.keywords, not options.no_gate)

    print(f"{'set':<12}{'recall@5':>10}{'off-topic':>11}")
    figures = []
    for data in sets:
        figures.append(measure(data, open_store, options.split))
        report(data.name, *figures[-1])
    report("mean", *map(mean, zip(*figures, strict=True)))


def report(name: str, recall: float, off_topic: float) -> None:
    print(f"{name:<12}{recall:>10.3f}{off_topic:>11.1%}", flush=True)


if __name__ == "__main__":
    main()
