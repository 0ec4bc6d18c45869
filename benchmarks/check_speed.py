"""How long `memsetup check` takes on a large store: python benchmarks/check_speed.py DATA_DIR

The records are made of the sentences of the real ADRs in DATA_DIR/retrieval/adr. The yardstick is
a Python process that only reads and parses the same files.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path

from common import medians, rendered

READ_ALL = "import glob, json; [json.load(open(p)) for p in glob.glob('_memory/decisions/*')]"


def sentences_in(data: Path) -> list[str]:
    rows = (data / "retrieval/adr/documents.jsonl").read_bytes().splitlines()
    text = " ".join(json.loads(row)["text"] for row in rows)
    return sorted(set(re.findall(r"[A-Z][a-z]+ [^\n.|]{40,110}\.", text)))


def write_records(root: Path, sentences: list[str], count: int) -> None:
    chance, folder = random.Random(1), root / "_memory/decisions"
    folder.mkdir(exist_ok=True)
    for number in range(count):
        title, context, decision, reason = chance.sample(sentences, 4)
        content = {"context": context, "decision": decision, "rationale": [reason]}
        record = {
            "schema_version": "1.0",
            "id": f"decision-{number}",
            "category": "decision",
            "title": title[:120],
            "tags": ["design"],
            "related_files": ["CLAUDE.md"],
            "content": {"status": "accepted", **content},
            **dict.fromkeys(("created_at", "updated_at"), "2026-02-13T14:30:00Z"),
        }
        (folder / f"decision-{number}.json").write_text(json.dumps(record, indent=2))


def measure(root: Path, count: int) -> None:
    def python(*arguments: str) -> str:
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout

    check = ("-m", "memsetup", "check")
    seconds, reading = medians(lambda: python(*check), lambda: python("-c", READ_ALL), rounds=3)
    outcome = python(*check).splitlines()[-1]
    print(f"{count:,} records: {seconds:.2f} s, {seconds / reading:.1f} times reading. {outcome}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    sentences = sentences_in(parser.parse_args().data)
    with rendered(profile="full") as root:
        for count in (0, 1000, 10_000):
            write_records(root, sentences, count)
            measure(root, count)


if __name__ == "__main__":
    main()
