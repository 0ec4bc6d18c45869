"""Each hook, run as the client runs it. Hooks always exit 0, so the rest is the evidence."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from memsetup.catalog import LAUNCHER
from memsetup.checks.readers.triggers import Trigger, runtime_event, triggers_of
from memsetup.doctor.entries import our_command
from memsetup.doctor.original import Original
from memsetup.doctor.report import Line
from memsetup.doctor.scratch import Scratch, last_line

SLOW_SECONDS = 1.5
CORE_HEADING = "CORE rules:"
_PROMPT = "List the files in the root folder."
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
        name = f"{run.trigger} in the background" if run.trigger.in_background else str(run.trigger)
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
    payload = _sample_input(scratch, trigger)
    expected = _expected(scratch.original, payload)
    command = ["sh", "-c", our_command(trigger.in_background)]
    env = {"CLAUDE_PROJECT_DIR": str(scratch.root), "CLAUDE_ENV_FILE": str(scratch.home / "env")}
    env["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
    start = time.perf_counter()
    done = scratch.run(command, json.dumps(payload), env)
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
        fault = "" if expected in done.stdout else f"its answer lacks {expected}"
    context = answer.get("hookSpecificOutput", {}).get("additionalContext", "")
    unusual = (line for line in notice.split("\n") if not line.lower().startswith(_ROUTINE_NOTICES))
    return HookRun(trigger, seconds, context, " ".join(unusual), fault)


def _sample_input(scratch: Scratch, trigger: Trigger) -> dict[str, Any]:
    """What the client would send. Each hook takes the fields of its own event."""
    reply = f"Here they are. {scratch.original.signal}".strip()
    messages = (("user", _PROMPT), ("assistant", [{"type": "text", "text": reply}]))
    lines = ({"type": role, "message": {"role": role, "content": text}} for role, text in messages)
    transcript = scratch.home / "transcript.jsonl"
    transcript.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
    payload: dict[str, Any] = {
        "hook_event_name": trigger.event,
        "session_id": "doctor",
        "cwd": str(scratch.root),
        "transcript_path": str(transcript),
        "prompt": _PROMPT,
        "task_subject": _PROMPT,
        "last_assistant_message": reply,
    }
    if trigger.event.startswith("Subagent"):
        payload |= {"agent_id": "a1", "agent_type": "general-purpose"}
    if "ToolUse" in trigger.event:
        draft = {"file_path": str(scratch.root / "_memory/local/drafts/doctor.json")}
        calls = {
            "Write": {**draft, "content": "{}"},
            "Read": draft,
            "Bash": {"command": "ls missing"},
            "Agent": {"description": "List the files", "prompt": _PROMPT},
            "TaskCreate": {"subject": "List the files", "description": _PROMPT},
        }
        matching = (name for name in calls if re.fullmatch(trigger.matcher or "Bash", name))
        tool = next(matching, "mcp__memory__create_entities")
        payload |= {"tool_name": tool, "tool_input": calls.get(tool, {})}
    if trigger.event == "PostToolUseFailure":
        payload["error"] = "Exit code 2\nls: cannot access 'missing': No such file or directory"
    return payload


def _expected(original: Original, payload: dict[str, Any]) -> str:
    """Text that a sound answer holds."""
    event = payload["hook_event_name"]
    if event in ("UserPromptSubmit", "SubagentStart") and original.has("guardian"):
        return CORE_HEADING if original.core_blocks(signal=event == "UserPromptSubmit") else ""
    if event == "PreToolUse" and "file_path" in payload["tool_input"]:
        return '"allow"'
    return "summary" if event == "PreCompact" and original.has("checkpoints") else ""


def _parsed(output: str) -> dict[str, Any]:
    try:
        answer = json.loads(output)
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}
