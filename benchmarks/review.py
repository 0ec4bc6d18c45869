"""`mem review` on made-up stores of growing size: CPU time, peak memory, and planted faults found.

python benchmarks/review.py [SIZE ...]
"""

import itertools
import json
import os
import random
import subprocess
import sys
from pathlib import Path

from common import peak_megabytes, rendered
from memhooks.api import content_from_text

chance = random.Random(1)
SYLLABLES = [start + end for start in "bdfgklmnprstvz" for end in ("a", "en", "ir", "o", "ul")]
WORDS = ["".join(chance.choices(SYLLABLES, k=3)) for _ in range(20_000)]
# Word frequencies fall off as in real text.
WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(10, len(WORDS) + 10)))
# Of this many records, one is a reworded copy of an earlier one, and one contradicts one.
PLANTED_EVERY = 100


def words(count: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=count))


def fill(root: Path, size: int) -> dict[str, set[str]]:
    """Commit the records. Returns the ids of the planted ones, by their kind."""
    (root / "_memory/decisions").mkdir(exist_ok=True)
    (root / "app.py").touch()
    planted: dict[str, set[str]] = {"duplicate": set(), "contradiction": set()}
    written: list[tuple[str, str, str]] = []
    for number in range(size):
        tool, purpose, text = words(1), words(3), words(60)
        if number % PLANTED_EVERY == PLANTED_EVERY - 1:
            tool, purpose, text = chance.choice(written)
            text = " ".join([*text.split()[6:], words(6)])
            planted["duplicate"].add(f"r{number}")
        elif number % PLANTED_EVERY == PLANTED_EVERY - 2:
            purpose = chance.choice(written)[1]
            planted["contradiction"].add(f"r{number}")
        written.append((tool, purpose, text))
        title = f"Use {tool} for {purpose}"
        record = {
            "schema_version": "1.0",
            "category": "decision",
            "id": f"r{number}",
            "title": title,
            **dict.fromkeys(("created_at", "updated_at"), "2026-01-01T00:00:00Z"),
            "tags": [tool],
            "related_files": ["app.py"],
            "content": content_from_text("decision", f"{title}.", text),
        }
        (root / f"_memory/decisions/r{number}.json").write_text(json.dumps(record, indent=2))
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    for command in (["add", "-A"], ["-c", "gc.auto=0", "commit", "-qm", "Add records"]):
        subprocess.run([*git, *command], cwd=root, check=True)
    return planted


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def measure(size: int) -> None:
    with rendered(profile="full") as root:
        planted = fill(root, size)
        for run in ("first", "second"):
            start = cpu_seconds()
            peak = peak_megabytes(root, "review")
            each = (cpu_seconds() - start) / size * 1000
            print(f"{size:,} records, {run} run: {each:.2f} ms of CPU a record, {peak:.0f} MB")
        command = ["sh", str(root / ".claude/hooks/mem"), "review", "--json"]
        found = json.loads(subprocess.check_output(command))
        for kind, ids in planted.items():
            print(f"  {kind}: found {len(ids.intersection(found[kind]))} of {len(ids)} planted")


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or ("10000", "100000")):
        measure(size)
