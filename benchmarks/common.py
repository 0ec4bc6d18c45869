"""What the benchmarks share: a rendered project, the real hook command, and paired timing."""

import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from memsetup.install.bundling import snapshot
from memsetup.install.scaffold import carry_out, plan_init

CHECKOUT = Path(__file__).parents[1]


@contextmanager
def rendered(**answers: object) -> Iterator[Path]:
    """A scratch project, set up from the template as it is on disk. `../template` is that."""
    with tempfile.TemporaryDirectory() as scratch:
        template, root = Path(scratch, "template"), Path(scratch, "project")
        template.mkdir()
        subprocess.run(["git", "init", "-q", root], check=True)
        carry_out(plan_init(root, answers, str(snapshot(CHECKOUT, template))))
        yield root


def hook(root: Path, event: str, background: bool = False, **payload: object) -> str:
    """Run each command that the client would run for this event, and return what they print.

    Those are the ones that it waits for, or with `background` the ones that it does not.
    """
    payload = {"session_id": "benchmark", "cwd": str(root), "hook_event_name": event, **payload}
    commands = _commands(root, event, str(payload.get("tool_name", "")))
    return "".join(
        _run(root, command, payload)
        for command in commands
        if ("hook async" in command) == background
    )


@cache
def _commands(root: Path, event: str, tool: str) -> set[str]:
    """The client runs equal commands once. Our entries with an `if` are for the memory's files."""
    groups = json.loads((root / ".claude/settings.json").read_bytes())["hooks"].get(event, [])
    matching = (group for group in groups if re.fullmatch(group.get("matcher", ".*"), tool))
    return {each["command"] for group in matching for each in group["hooks"] if "if" not in each}


def _run(root: Path, command: str, payload: dict[str, object]) -> str:
    return subprocess.run(
        ["/bin/sh", "-c", command],
        input=json.dumps(payload).encode(),
        env={
            "PATH": os.environ["PATH"],
            "HOME": str(root.parent),
            "CLAUDE_PROJECT_DIR": str(root),
            "CLAUDE_CODE_SESSION_ATTENDED": "1",
        },
        capture_output=True,
        check=True,
    ).stdout.decode()


def bare_start(root: Path) -> Callable[[], object]:
    """`python3 -IS -c pass`, with the very interpreter that the launcher has found."""
    subprocess.run(["sh", root / ".claude/hooks/mem", "--help"], capture_output=True, check=True)
    python = (root / ".claude/hooks/memhooks/__pycache__/python").read_text().strip()
    return lambda: subprocess.run([python, "-IS", "-c", "pass"], capture_output=True, check=True)


def cpu_time() -> float:
    """That of the processes that have ended. Unlike the clock, it hardly feels a busy machine."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def medians(
    *works: Callable[[], object], rounds: int = 40, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Seconds for each piece of work. They take turns, so that noise hits them alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, samples in zip(works, times, strict=True):
            start = clock()
            work()
            samples.append(clock() - start)
    return [statistics.median(samples[1:]) for samples in times]


def peak_megabytes(root: Path, *arguments: str, stdin: str = "") -> float:
    """The peak memory of one run of `mem`, measured from a small process of its own."""
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-IS", "-c", measure, "sh", str(root / ".claude/hooks/mem")]
    done = subprocess.run([*command, *arguments], input=stdin, capture_output=True, text=True)
    return int(done.stdout) / (1e6 if sys.platform == "darwin" else 1e3)
