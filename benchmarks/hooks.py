"""The hooks' time and memory, through every registered entry.

python benchmarks/hooks.py [guardian] [transcript] [store] [stop]
"""

import itertools
import json
import os
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from common import bare_start, cpu_time, hook, medians, peak_megabytes, rendered
from memsetup.git import commit_everything

REPLY = "I renamed the field in both views and updated the tests. They pass. [✓ rules]"
chance = random.Random(1)
SYLLABLES = [start + end for start in "bdfgklmnprstvz" for end in ("a", "en", "ir", "o", "ul")]
WORDS = ["".join(chance.choices(SYLLABLES, k=3)) for _ in range(20_000)]
# Word frequencies fall off as in real text.
WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(10, len(WORDS) + 10)))
sessions = (f"session-{number}" for number in itertools.count())


def words(count: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=count))


def against_bare(root: Path, name: str, work: Callable[[], object]) -> None:
    bare, ours = medians(bare_start(root), work, clock=cpu_time)
    print(f"{name}: {ours / bare:.2f}x a bare start of {bare * 1000:.1f} ms")


def guardian() -> None:
    with rendered() as root:
        assert "CORE rules" in hook(root, "UserPromptSubmit", prompt="Hello")
        against_bare(root, "guardian, prompt", lambda: hook(root, "UserPromptSubmit", prompt="Hi"))
        against_bare(
            root, "guardian, stop", lambda: hook(root, "Stop", last_assistant_message=REPLY)
        )


def transcript() -> None:
    with rendered(profile="checkpoint") as root:
        os.environ["CLAUDE_CONFIG_DIR"] = str(root.parent)
        write_transcript(root.parent / "projects/any/big.jsonl", root, megabytes=100)
        page = subprocess.run(mem(root, "transcript", "big", "--page=50"), capture_output=True)
        assert b"USER:" in page.stdout
        peak = peak_megabytes(root, "transcript", "big", "--page=50")
        print(f"mem transcript, a late page of 100 MB: {peak:.0f} MB")


def store() -> None:
    with rendered(profile="full") as small, rendered(profile="full") as root:
        add_records(small, 0, 100)
        titles: list[str] = []

        def prompt(text: str = "") -> str:
            text = text or f"Can you look at {chance.choice(titles)} and {words(8)}?"
            return hook(root, "UserPromptSubmit", prompt=text, session_id=next(sessions))

        def shell_call() -> None:
            call = {"tool_name": "Bash", "tool_input": {"command": "npm run build"}}
            hook(root, "PreToolUse", **call)
            hook(root, "PostToolUse", **call, tool_response={"stdout": "Built in 2 s"})

        def start() -> None:
            hook(root, "SessionStart", source="startup", session_id=next(sessions))

        for count in (1000, 10_000):
            titles += add_records(root, len(titles), count)
            commit_everything(root)
            began = cpu_time()
            subprocess.run(mem(root, "index", "rebuild"), check=True, capture_output=True)
            print(f"cold index, {count:,} records: {cpu_time() - began:.2f} s")
            subprocess.run(mem(root, "stale"), check=True, capture_output=True)
            assert "stored-memory" in prompt()
            for work in (prompt, shell_call, start):
                against_bare(root, f"{work.__name__}, {count:,} records", work)
        huge = words(130_000)[:1_000_000]
        against_bare(root, "1 MB prompt, 10,000 records", lambda: prompt(huge))
        payload = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": huge})
        print(f"1 MB prompt: {peak_megabytes(root, 'hook', stdin=payload):.0f} MB")
        few, many = medians(lambda: create(small), lambda: create(root), rounds=15, clock=cpu_time)
        print(f"mem create: {many / few:.2f}x as long at 10,000 records as at 100")


def stop() -> None:
    with rendered(profile="full") as root:
        small, big = root.parent / "small.jsonl", root.parent / "big.jsonl"
        write_transcript(small, root, megabytes=1)
        write_transcript(big, root, megabytes=500)

        def turn(path: Path, session: str = "") -> str:
            with path.open("a") as file:
                file.write(exchange(root))
            ids = {"transcript_path": str(path), "session_id": session or path.stem}
            return hook(root, "Stop", last_assistant_message=REPLY, **ids)

        bare, usual, huge, unseen = medians(
            bare_start(root),
            lambda: turn(small),
            lambda: turn(big),
            lambda: turn(big, next(sessions)),
            clock=cpu_time,
        )
        print(f"stop, usual turn: {usual / bare:.2f}x a bare start")
        print(f"stop, 500 MB: {huge / usual:.2f}x the usual turn")
        print(f"stop, 500 MB with no cursor yet: {unseen / usual:.2f}x the usual turn")
        payload = json.dumps({"hook_event_name": "Stop", "transcript_path": str(big)})
        print(f"stop, 500 MB: {peak_megabytes(root, 'hook', stdin=payload):.0f} MB")
        assert not (root / ".git/memsetup/log.jsonl").exists()


def mem(root: Path, *arguments: str) -> list[str]:
    return ["sh", str(root / ".claude/hooks/mem"), *arguments]


def draft() -> dict[str, object]:
    content = {"trigger": words(40), "steps": [words(15), words(15)], "verification": words(8)}
    return {"category": "runbook", "title": words(6), "tags": [words(1)], "content": content}


def create(root: Path) -> None:
    (root / "draft.json").write_text(json.dumps(draft()))
    subprocess.run(mem(root, "create", str(root / "draft.json")), check=True, capture_output=True)


def add_records(root: Path, start: int, end: int) -> list[str]:
    """Returns their titles."""
    (root / "_memory/runbooks").mkdir(exist_ok=True)
    titles = []
    for number in range(start, end):
        times = dict.fromkeys(("created_at", "updated_at"), "2026-01-01T00:00:00Z")
        record = {"schema_version": "1.0", "id": f"r{number}", **times, **draft()}
        (root / f"_memory/runbooks/r{number}.json").write_text(json.dumps(record, indent=2))
        titles.append(str(record["title"]))
    return titles


def exchange(root: Path) -> str:
    """A usual turn: a prompt, three tool calls with their results, and a reply."""
    messages: list[tuple[str, object]] = [("user", "Please rename the price field in the cart.")]
    for number in range(3):
        use = {"type": "tool_use", "id": number, "name": "Read", "input": {"file_path": "a.py"}}
        result = {"type": "tool_result", "tool_use_id": number, "content": "x = 1\n" * 400}
        messages += [("assistant", [use]), ("user", [result])]
    messages.append(("assistant", [{"type": "text", "text": REPLY}]))
    entries = ({"type": r, "cwd": str(root), "message": {"content": c}} for r, c in messages)
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def write_transcript(path: Path, root: Path, megabytes: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = exchange(root)
    with path.open("w") as file:
        file.writelines(itertools.repeat(text, megabytes * 1_000_000 // len(text)))


if __name__ == "__main__":
    for benchmark in (guardian, transcript, store, stop):
        if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
            benchmark()
