"""Each hook's time against a released commit's, in one run, and the first call with no cache.

Usage: python benchmarks/against_release.py [COMMIT]
"""

import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import copier

import hooks
from common import CHECKOUT, hook, medians, rendered

FIRST_RELEASE = "d930970"
RECORDS = 1000


def released(commit: str, root: Path, profile: str) -> Path:
    clone = root.with_name("released-template")
    subprocess.run(["git", "clone", "-q", CHECKOUT, clone], check=True)
    subprocess.run(["git", "init", "-q", root], check=True)
    copier.run_copy(
        str(clone), root, {"profile": profile}, vcs_ref=commit, defaults=True, quiet=True
    )
    return root


def calls(profile: str, titles: list[str]) -> dict[str, Callable[[Path], object]]:
    def prompt(root: Path) -> str:
        text = f"Can you look at {hooks.chance.choice(titles or ['this'])} and {hooks.words(8)}?"
        return hook(root, "UserPromptSubmit", prompt=text, session_id=next(hooks.sessions))

    def stop(root: Path) -> str:
        transcript = root.with_suffix(".jsonl")
        with transcript.open("a") as file:
            file.write(hooks.exchange(root))
        ending = {"last_assistant_message": hooks.REPLY, "transcript_path": str(transcript)}
        return hook(root, "Stop", **ending)

    def draft(root: Path) -> str:
        written = {"file_path": str(root / "_memory/local/drafts/a.json"), "content": "{}"}
        return hook(root, "PreToolUse", tool_name="Write", tool_input=written)

    common: dict[str, Callable[[Path], object]] = {
        "start": lambda root: hook(root, "SessionStart", source="startup"),
        "prompt": prompt,
        "stop": stop,
    }
    if profile == "minimal":
        return common
    return common | {
        "everyday prompt": lambda root: hook(root, "UserPromptSubmit", prompt="ship it"),
        "counting": lambda root: hook(root, "PostToolUse", True, tool_name="Edit"),
        "writing a draft": draft,
    }


def compare(commit: str, profile: str) -> None:
    with rendered(profile=profile) as new:
        old = released(commit, new.with_name("released"), profile)
        titles = hooks.add_records(new, 0, RECORDS) if profile == "full" else []
        if titles:
            shutil.copytree(new / "_memory/runbooks", old / "_memory/runbooks")
            for root in (old, new):
                subprocess.run(hooks.mem(root, "index", "rebuild"), check=True, capture_output=True)
        for name, call in calls(profile, titles).items():
            before, now = medians(partial(call, old), partial(call, new))
            print(f"{profile}, {name}: {now / before:.2f}x ({now * 1000:.0f} ms; target 1.1x)")

        def first_call() -> None:
            shutil.rmtree(new / ".claude/hooks/memhooks/__pycache__")
            hook(new, "SessionStart", source="startup")

        print(f"{profile}, first call with no cache: {medians(first_call, rounds=5)[0]:.2f} s")


if __name__ == "__main__":
    for each in ("minimal", "full"):
        compare(sys.argv[1] if sys.argv[1:] else FIRST_RELEASE, each)
