"""Measures recall@5, and how often an off-topic prompt gets anything.

    python benchmarks/retrieval.py DATA_DIR

DATA_DIR holds a folder a set, each with records.jsonl ({id, title, body, group}), queries.jsonl
({text, relevant, group}) and offtopic.jsonl ({text}). A group is one store, and every off-topic
prompt is put to every store. Prompts go through the real hook command, unless --in-process.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from common import hook, rendered
from memhooks.search.document import Document
from memhooks.search.index import Index

LIMIT = 5
Row = dict[str, Any]
Recall = Callable[[str], set[str]]
OpenStore = Callable[[list[Row]], AbstractContextManager[Recall]]


@contextmanager
def through_the_hook(records: list[Row]) -> Iterator[Recall]:
    by_name = {f"record-{at}": record for at, record in enumerate(records)}
    with rendered(profile="custom", features=["store"]) as root:
        folder = root / "_memory/runbooks"
        folder.mkdir(parents=True, exist_ok=True)
        for name, record in by_name.items():
            (folder / f"{name}.json").write_text(json.dumps(as_runbook(name, record)))
        if "skipped" in (started := hook(root, "SessionStart", source="startup")):
            raise SystemExit(f"a record was refused: {started}")

        def recall(text: str) -> set[str]:
            # A session is given each record once, so each prompt needs its own.
            reply = hook(root, "UserPromptSubmit", prompt=text, session_id=str(uuid.uuid4()))
            return {by_name[name]["id"] for name in re.findall(r"- (record-\d+) \(", reply)}

        yield recall


def as_runbook(name: str, record: Row) -> Row:
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    return {
        "schema_version": "1.0",
        "category": "runbook",
        "id": name,
        "title": " ".join(record["title"].split())[:120] or "Untitled",
        "created_at": now,
        "updated_at": now,
        "tags": ["benchmark"],
        "content": {"trigger": record["body"], "steps": ["n/a"], "verification": "n/a"},
    }


@contextmanager
def in_process(records: list[Row], use_fts: bool, gate: bool) -> Iterator[Recall]:
    with tempfile.TemporaryDirectory() as folder:
        by_path = {str(Path(folder, f"{at}.json")): record for at, record in enumerate(records)}
        for path in by_path:
            Path(path).touch()

        def load(path: str) -> Document:
            record = by_path[path]
            return Document(record["title"], [], record["body"], "runbook", path, True)

        def recall(text: str) -> set[str]:
            return {by_path[hit.path]["id"] for hit in index.search(text, LIMIT, gate=gate).hits}

        with closing(Index(":memory:", [folder], load, use_fts)) as index:
            index.refresh()
            yield recall


def measure(data: Path, open_store: OpenStore, split: str) -> tuple[float, float]:
    """One set's recall@5 and off-topic rate."""
    records = read(data / "records.jsonl")
    # Paraphrases of one question share their record, so they fall on one side of the split.
    queries = [q for q in read(data / "queries.jsonl") if in_split(q["relevant"][0], split)]
    off_topic = [q for q in read(data / "offtopic.jsonl") if in_split(q["text"], split)]
    recalls: list[float] = []
    answered: list[bool] = []
    for group in sorted({record["group"] for record in records}):
        with open_store([r for r in records if r["group"] == group]) as recall:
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
    parser.add_argument("--in-process", action="store_true", help="quick, for tuning")
    parser.add_argument(
        "--keywords", action="store_true", help="as if FTS5 were missing (in process)"
    )
    parser.add_argument("--no-gate", action="store_true", help="the ranking alone (in process)")
    options = parser.parse_args()
    sets = sorted(path.parent for path in options.data.glob("*/records.jsonl"))
    if not sets:
        parser.error(f"no */records.jsonl in {options.data}")

    open_store: OpenStore = through_the_hook
    if options.in_process or options.keywords or options.no_gate:
        open_store = partial(in_process, use_fts=not options.keywords, gate=not options.no_gate)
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
