"""Each hook, run as the client runs it. Hooks always exit 0, so the rest is the evidence."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from memsetup.catalog import LAUNCHER
from memsetup.checks.readers.triggers import Trigger, runtime_event, triggers_of
from memsetup.doctor.entries import our_command
from memsetup.doctor.payloads import probe_for
from memsetup.doctor.report import Line
from memsetup.doctor.scratch import Scratch, last_line

SLOW_SECONDS = 1.5
# What a sound hook tells the user.
_ROUTINE_NOTICES = ("captured ", "recalled ")


@dataclass(frozen=True)
class HookRun:
    trigger: Trigger
    seconds: float
    context: str
    notice: str
    fault: str


def run_hooks(scratch: Scratch) -> list[HookRun]:
    project = scratch.original.project
    triggers = (each for feature in project.features for each in triggers_of(project, feature))
    return [_run(scratch, trigger) for trigger in dict.fromkeys(triggers)]


def hook_lines(scratch: Scratch, runs: list[HookRun]) -> Iterator[Line]:
    entries = scratch.original.entries
    for run in runs:
        name = str(run.trigger) + " in the background" * run.trigger.in_background
        took = f"{run.seconds * 1000:.0f} ms"
        if fault := run.fault or (not entries.switched_off and entries.obstacle(run.trigger)):
            yield Line("FAIL", name, fault)
        elif run.notice:
            yield Line("warn", name, f"{took}, and it tells you: {run.notice}")
        elif run.seconds > SLOW_SECONDS:
            yield Line("warn", name, f"{took}, which is slow")
        else:
            yield Line("ok", name, took)


def _run(scratch: Scratch, trigger: Trigger) -> HookRun:
    probe = probe_for(scratch, trigger)
    command = ["sh", "-c", our_command(trigger.in_background)]
    env = {"CLAUDE_PROJECT_DIR": str(scratch.root), "CLAUDE_ENV_FILE": str(scratch.home / "env")}
    env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    start = time.perf_counter()
    done = scratch.run(command, json.dumps(probe.payload), env)
    seconds = time.perf_counter() - start
    answer = _parsed(done.stdout)
    notice = scratch.as_original(str(answer.get("systemMessage", "")).removeprefix("memsetup: "))
    ran, errors = scratch.take_journal()
    if errors:
        fault = "; ".join(errors.values())
    elif done.stderr.strip() and b"\r" in scratch.original.repo.first_line(LAUNCHER):
        fault = f"{LAUNCHER} has CRLF line ends"
    elif done.stderr.strip():
        fault = scratch.as_original(last_line(done.stderr))
    elif runtime_event(trigger) not in ran:
        fault = notice or "it never reached the runtime; see the launcher and the wiring above"
    # Only PreCompact answers in plain text.
    elif done.stdout and not answer and trigger.event != "PreCompact":
        fault = f"its answer is not JSON: {done.stdout[:100]}"
    else:
        fault = "" if probe.expected in done.stdout else f"its answer lacks {probe.expected}"
    context = answer.get("hookSpecificOutput", {}).get("additionalContext", "")
    unusual = (line for line in notice.split("\n") if not line.lower().startswith(_ROUTINE_NOTICES))
    return HookRun(trigger, seconds, context, " ".join(unusual), fault)


def _parsed(output: str) -> dict[str, Any]:
    try:
        answer = json.loads(output)
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}
