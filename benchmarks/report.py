"""How long `memsetup report` takes on a large store, and how quick its page is in Chromium.

Usage: python benchmarks/report.py [RECORDS]
"""

import os
import random
import runpy
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from common import CHECKOUT, rendered
from memhooks.api import files, wording

QUERIES = ("a", "ka", "kalo", "kalo mi", "zzz", "")


def fill(root: Path, count: int) -> None:
    """Decisions of about 100 words, over two years. Each has a change; one in 20 is stale."""
    chance = random.Random(1)
    syllables = ["ka", "lo", "mi", "ne", "su", "ta", "ri", "vo", "de", "pu", "xa", "be"]

    def words(length: int) -> str:
        return " ".join("".join(chance.choices(syllables, k=3)) for _ in range(length))

    for number in range(count):
        when = wording.timestamp(time.time() - chance.uniform(0, 730) * wording.DAY)
        content = {"context": words(35), "decision": words(25), "rationale": [words(15), words(15)]}
        record = {
            "schema_version": "1.0",
            "category": "decision",
            "id": f"record-{number}",
            "title": words(7),
            "created_at": when,
            "updated_at": when,
            "tags": words(3).split(),
            "content": {"status": "accepted", **content},
            "related_files": ["CLAUDE.md" if number % 20 else "gone.py"],
            "changes": [{"date": when, "summary": words(6)}],
        }
        path = root / f"_memory/decisions/record-{number}.json"
        files.write_text(str(path), files.pretty(record), durable=False)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measure_page(page: Path) -> None:
    driver = runpy.run_path(str(CHECKOUT / "tests/report/browser.py"))
    program = driver["find_chromium"]() or sys.exit("chromium is not on PATH")
    opens, first_searches, searches = [], [], []
    with driver["Browser"](program, page.parent / "chromium") as browser:
        for _ in range(3):
            opens.append(seconds(browser.open, page) + seconds(browser.value, "0"))
            first, *later = (seconds(browser.fill, "query", query) for query in QUERIES)
            first_searches.append(first)
            searches += later
    samples = {"open": opens, "first search": first_searches, "later searches": searches}
    for name, times in samples.items():
        print(f"{name}: {statistics.median(times) * 1000:.0f} ms")


def main(count: int) -> None:
    with rendered(profile="full") as root:
        fill(root, count)
        command = [sys.executable, "-m", "memsetup", "report", str(root)]
        before = os.times()
        writing = seconds(subprocess.check_output, command)
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        page = root / "_memory/local/report.html"
        print(f"{count:,} records: {page.stat().st_size / 1e6:.1f} MB")
        print(f"write: {writing:.1f} s, of which {cpu:.1f} s on the processor")
        measure_page(page)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
