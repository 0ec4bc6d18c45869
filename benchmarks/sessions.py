"""What the session log costs: python benchmarks/sessions.py [FOLDER_OF_TRANSCRIPTS]"""

import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from common import bare_start, hook, medians, rendered

PAST_SESSIONS = 1000
SEARCHED_BYTES = 300_000_000
names = (f"session-{number}" for number in itertools.count())


def turn(root: Path, session: str, background: bool) -> None:
    edit = {
        "type": "tool_use",
        "id": next(names),
        "name": "Edit",
        "input": {"file_path": "cart.py"},
    }
    said = {"user": "Rename the order fields in the cart", "assistant": [edit]}
    path = root.parent / f"{session}.jsonl"
    with path.open("a") as file:
        for role, content in said.items():
            print(json.dumps({"type": role, "message": {"content": content}}), file=file)
    payload = {"session_id": session, "transcript_path": str(path)}
    hook(root, "Stop", background, last_assistant_message="Renamed. [✓ rules]", **payload)


def starts(root: Path) -> None:
    for command in ("add -A", "commit -qm Start", "switch -qc cart"):
        identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
        subprocess.run(["git", *identity, *command.split()], cwd=root, check=True)
    used = shutil.copytree(root, root.parent / "used")
    hook(used, "SessionStart", session_id="past")
    turn(used, "past", background=True)
    for path in list((used / ".git/memsetup").rglob("past.*")):
        for name in itertools.islice(names, PAST_SESSIONS):
            path.with_stem(name).write_text(path.read_text().replace('"past"', f'"{name}"'))
    assert "Rename the order fields" in hook(used, "SessionStart")
    bare, none, many, stop, logging = medians(
        bare_start(root),
        lambda: hook(root, "SessionStart", session_id=next(names)),
        lambda: hook(used, "SessionStart", session_id=next(names)),
        lambda: turn(used, "long", background=False),
        lambda: turn(used, "long", background=True),
    )
    print(f"A start with no past session: {none / bare:.1f} bare starts")
    print(f"With {PAST_SESSIONS} and a handover: {many / none:.2f} times that")
    print(f"A stop: {stop / bare:.1f} bare starts, and {logging / bare:.1f} in the background")


def search(root: Path, transcripts: Path) -> None:
    """The transcripts are copied, as sessions of this project, until they are large enough."""
    folder, size = root.parent / "home/.claude/projects/any", 0
    folder.mkdir(parents=True)
    for path in itertools.cycle(sorted(transcripts.glob("*.jsonl"))):
        opening = {"type": "user", "message": {"content": "Go"}, "cwd": str(root)}
        content = f"{json.dumps(opening)}\n".encode() + path.read_bytes()
        size += (folder / f"{next(names)}.jsonl").write_bytes(content)
        if size >= SEARCHED_BYTES:
            break
    environment = {"PATH": os.environ["PATH"], "HOME": str(root.parent / "home")}
    for words in ("Why did we drop UNION ALL?", "test", "zebra"):
        began = time.perf_counter()
        command = ["sh", str(root / ".claude/hooks/mem"), "sessions", words]
        subprocess.run(command, env=environment, capture_output=True, check=True)
        print(f"{words!r} in {size / 1e6:.0f} MB: {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    with rendered(profile="full") as project:
        starts(project)
        if sys.argv[1:]:
            search(project, Path(sys.argv[1]))
