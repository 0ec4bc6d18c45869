"""Recall's speed in large stores, through the registered hook command.

    python benchmarks/scale.py DATA_DIR [documents] [entries] [records] [--records 100000]

DATA_DIR is that of retrieval.py, and gives the ADRs. Records are made of random words.
"""

from __future__ import annotations

import argparse
import itertools
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from common import hook, medians, peak_megabytes, rendered
from hooks import add_records, against_bare, chance, draft, mem, sessions, words
from memhooks.api import Project, files
from recall import sets

ADRS, ENTRIES, OTHER_FILES = 300, 500, 50_000
CITED, UNKNOWN = "src/billing/invoice.py", "src/unheard_of.py"


def documents(data: Path) -> None:
    with rendered(profile="full") as root:
        prompts = itertools.cycle(add_adrs(root, data))
        add_code(root)
        cold_hooks(root, f"{ADRS} ADRs", next(prompts))
        warm_hooks(root, f"{ADRS} ADRs", lambda: next(prompts))
        (root / "docs/adr/0001-adr.md").write_text("# Keep quokkas in the basement\n\nThey dig.")
        assert "quokkas" in prompt(root, "Where do we keep quokkas?"), "an edit did not show"
        text = "".join(path.read_text("utf-8") for path in (root / "docs/adr").iterdir())
        (root / "LESSONS.md").write_bytes(text.encode()[:480_000].decode(errors="ignore").encode())
        print(f"prompt hook, a new 480 KB file: {seconds_of(lambda: prompt(root, 'Why?')):.2f} s")
        subprocess.run(mem(root, "index", "update"), capture_output=True)  # Waits for the job.


def entries() -> None:
    with rendered(profile="full") as root:
        titles = [words(5) for _ in range(ENTRIES)]
        (root / "LESSONS.md").write_text(
            "".join(f"## {each}\n\n{words(60)}\n\n" for each in titles)
        )
        add_code(root)
        cold_hooks(root, f"{ENTRIES} entries", titles[0])
        warm_hooks(root, f"{ENTRIES} entries", lambda: f"Can you look at {chance.choice(titles)}?")


def records(count: int) -> None:
    with rendered(profile="full") as root:
        titles = add_records(root, 0, count // 10)
        seconds = timed(sys.executable, "-m", "memsetup", "check", str(root))
        print(f"memsetup check, {len(titles):,} records: {seconds:.1f} s")
        few = timed(*mem(root, "review"))
        titles += add_records(root, count // 10, count)
        label = f"{count:,} records"

        def question() -> str:
            return f"Can you look at {chance.choice(titles)} and {words(8)}?"

        cold_hooks(root, label, question())
        warm_hooks(root, label, question)
        start = time.perf_counter()
        peak = peak_megabytes(root, "review")
        many = time.perf_counter() - start
        print(f"mem review, {label}: {many:.1f} s, {many / few:.1f}x that of a tenth")
        print(f"mem review, {label}: {peak:.0f} MB")


def cold_hooks(root: Path, label: str, text: str) -> None:
    """Each hook meets no index at all. The job that the last one starts is left to finish."""
    add_citing_record(root)
    hook(root, "Stop")  # Unpacks the runtime, which is measured elsewhere.
    cache = Path(Project(str(root)).worktree_path("cache"))
    hooks: dict[str, Callable[[], str]] = {
        "SessionStart": lambda: hook(root, "SessionStart", source="startup"),
        "file hook": lambda: read(root, CITED),
    }
    for name, call in hooks.items():
        shutil.rmtree(cache, ignore_errors=True)
        with files.Lock(str(cache / "index-job.lock")):  # Or each would cost a whole job.
            print(f"cold {name}, {label}: {seconds_of(call):.2f} s")

    def ask() -> None:
        assert "CORE rules" in prompt(root, text), "the rules did not arrive"

    shutil.rmtree(cache)
    start = time.perf_counter()
    print(f"cold prompt hook, {label}: {seconds_of(ask):.2f} s")
    slowest = 0.0
    while any((cache / f"index-job.{state}").exists() for state in ("starting", "running")):
        slowest = max(slowest, seconds_of(ask))
        time.sleep(1)
    print(f"slowest prompt hook beside the job, {label}: {slowest:.2f} s")
    print(f"whole index, {label}: {time.perf_counter() - start:.1f} s")


def warm_hooks(root: Path, label: str, question: Callable[[], str]) -> None:
    assert any("stored-memory" in prompt(root, question()) for _ in range(5))
    assert "stored-memory" in read(root, CITED)
    assert "stored-memory" not in read(root, UNKNOWN)
    against_bare(root, f"prompt hook, {label}", lambda: prompt(root, question()))
    against_bare(root, f"file hook, nothing known, {label}", lambda: read(root, UNKNOWN))
    against_bare(root, f"file hook, a hit, {label}", lambda: read(root, CITED))
    (seconds,) = medians(lambda: hook(root, "SessionStart", source="startup"), rounds=9)
    print(f"warm SessionStart, {label}: {seconds:.2f} s")
    subprocess.run(mem(root, "index", "update"), capture_output=True)  # Waits for any job.


def prompt(root: Path, text: str) -> str:
    return hook(root, "UserPromptSubmit", prompt=text, session_id=next(sessions))


def read(root: Path, path: str) -> str:
    call = {"tool_name": "Read", "tool_input": {"file_path": str(root / path)}}
    return hook(root, "PostToolUse", **call, session_id=next(sessions))


def add_adrs(root: Path, data: Path) -> list[str]:
    """Real ones, some of them twice. Returns prompts that are about them."""
    memories = sets.adr_set(data, "all")
    texts = itertools.cycle(text for memory in memories for text in memory.documents.values())
    (root / "docs/adr").mkdir(parents=True)
    for number in range(1, ADRS + 1):
        (root / f"docs/adr/{number:04}-adr.md").write_text(next(texts), "utf-8")
    prompts = [task.prompt for memory in memories for task in memory.tasks]
    return chance.sample(prompts, len(prompts))


def add_code(root: Path) -> None:
    for number in range(OTHER_FILES):
        path = root / f"packages/p{number // 500}/m{number // 10}/f{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    subprocess.run(["git", "-C", root, "add", "-A"], check=True)


def add_citing_record(root: Path) -> None:
    (root / CITED).parent.mkdir(parents=True)
    (root / CITED).touch()
    (root / "draft.json").write_text(json.dumps({**draft(), "related_files": [CITED]}))
    subprocess.run(mem(root, "create", str(root / "draft.json")), check=True, capture_output=True)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def timed(*command: str) -> float:
    return seconds_of(lambda: subprocess.run(command, check=True, capture_output=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("parts", nargs="*", help="documents, entries, records; by default all")
    parser.add_argument("--records", type=int, default=100_000)
    options = parser.parse_args()
    if "documents" in options.parts or not options.parts:
        documents(options.data)
    if "entries" in options.parts or not options.parts:
        entries()
    if "records" in options.parts or not options.parts:
        records(options.records)


if __name__ == "__main__":
    main()
