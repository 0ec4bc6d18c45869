"""Recall's speed in large stores, through the registered hook command.

    python benchmarks/scale.py DATA_DIR [documents] [records] [--records 100000]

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
from memhooks.core.files import Lock
from memhooks.core.project import Project
from recall import sets

ADRS = 300
CITED, UNKNOWN = "src/billing/invoice.py", "src/unheard_of.py"


def documents(data: Path) -> None:
    with rendered(profile="full") as root:
        prompts = itertools.cycle(add_adrs(root, data))
        cold_hooks(root, f"{ADRS} ADRs", next(prompts))
        warm_hooks(root, f"{ADRS} ADRs", lambda: next(prompts))
        (root / "docs/adr/0001-adr.md").write_text("# Keep quokkas in the basement\n\nThey dig.")
        assert "quokkas" in prompt(root, "Where do we keep quokkas?"), "an edit did not show"


def records(count: int) -> None:
    with rendered(profile="full") as root:
        titles = add_records(root, 0, count // 10)
        seconds = timed(sys.executable, "-m", "memsetup", "check", str(root))
        print(f"memsetup check, {len(titles):,} records: {seconds:.1f} s (target 2 at 10,000)")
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
        print(f"mem review, {label}: {many:.1f} s, {many / few:.1f}x that of a tenth (target 10x)")
        print(f"mem review, {label}: {peak:.0f} MB (target 200)")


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
        with Lock(str(cache / "index-job.lock")):  # Or each would cost a whole job.
            print(f"cold {name}, {label}: {seconds_of(call):.2f} s (target 1)")

    def ask() -> None:
        assert "CORE rules" in prompt(root, text), "the rules did not arrive"

    shutil.rmtree(cache)
    start = time.perf_counter()
    print(f"cold prompt hook, {label}: {seconds_of(ask):.2f} s (target 1)")
    slowest = 0.0
    while any((cache / f"index-job.{state}").exists() for state in ("starting", "running")):
        slowest = max(slowest, seconds_of(ask))
        time.sleep(1)
    print(f"slowest prompt hook beside the job, {label}: {slowest:.2f} s (target 1)")
    print(f"whole index, {label}: {time.perf_counter() - start:.1f} s")


def warm_hooks(root: Path, label: str, question: Callable[[], str]) -> None:
    assert any("stored-memory" in prompt(root, question()) for _ in range(5))
    assert "stored-memory" in read(root, CITED)
    assert "stored-memory" not in read(root, UNKNOWN)
    against_bare(root, f"prompt hook, {label}", lambda: prompt(root, question()))
    against_bare(root, f"file hook, nothing known, {label}", lambda: read(root, UNKNOWN))
    against_bare(root, f"file hook, a hit, {label}", lambda: read(root, CITED))
    (seconds,) = medians(lambda: hook(root, "SessionStart", source="startup"), rounds=9)
    print(f"warm SessionStart, {label}: {seconds:.2f} s (target 0.3)")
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
    parser.add_argument("parts", nargs="*", help="documents, records, or by default both")
    parser.add_argument("--records", type=int, default=100_000)
    options = parser.parse_args()
    if "documents" in options.parts or not options.parts:
        documents(options.data)
    if "records" in options.parts or not options.parts:
        records(options.records)


if __name__ == "__main__":
    main()
