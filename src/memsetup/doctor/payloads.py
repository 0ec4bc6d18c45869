"""What the client sends to each hook, and what a sound answer holds."""

import json
from typing import Any, NamedTuple

from memsetup.checks.readers.triggers import Trigger
from memsetup.doctor.scratch import Scratch

CORE_HEADING = "CORE rules:"
_PROMPT = "List the files in the root folder."


class Probe(NamedTuple):
    payload: dict[str, Any]
    expected: str = ""
    """Text that the answer must hold."""


def probe_for(scratch: Scratch, trigger: Trigger) -> Probe:
    original = scratch.original
    reply = f"Here they are. {original.signal}".strip()
    common = {
        "session_id": "doctor",
        "transcript_path": _transcript(scratch, reply),
        "cwd": str(scratch.root),
        "hook_event_name": trigger.event,
    }
    stop = {"last_assistant_message": reply, "stop_hook_active": False, "background_tasks": []}
    agent = {"agent_id": "a1", "agent_type": "general-purpose"}
    task = {"task_id": "1", "task_subject": "List the files", "task_description": _PROMPT}
    guardian = original.has("guardian")
    probes = {
        "SessionStart": Probe({"source": "startup"}),
        "UserPromptSubmit": Probe(
            {"prompt": _PROMPT}, CORE_HEADING if guardian and original.core_blocks() else ""
        ),
        "SubagentStart": Probe(
            agent, CORE_HEADING if guardian and original.core_blocks(signal=False) else ""
        ),
        "SubagentStop": Probe({**stop, **agent}),
        "Stop": Probe(stop),
        "PreCompact": Probe(
            {"trigger": "manual", "custom_instructions": None},
            "summary" if original.has("checkpoints") else "",
        ),
        "SessionEnd": Probe({"reason": "prompt_input_exit"}),
        "TaskCompleted": Probe(task),
    }
    probe = probes.get(trigger.event) or _tool_probe(scratch, trigger)
    return probe._replace(payload={**common, **probe.payload})


def _tool_probe(scratch: Scratch, trigger: Trigger) -> Probe:
    draft = {"file_path": str(scratch.root / "_memory/local/drafts/doctor.json")}
    inputs = {
        "Read": draft,
        "Write": {**draft, "content": "{}"},
        "Edit": {**draft, "old_string": "{}", "new_string": "[]"},
        "Agent": {"description": "List the files", "prompt": _PROMPT},
        "TaskCreate": {"subject": "List the files", "description": _PROMPT},
        "Bash": {"command": "ls missing"},
    }
    # In the background, the counter leaves out our own drafts.
    tool = "Bash" if trigger.in_background else trigger.matcher.rpartition("|")[2] or "Bash"
    call = {"tool_name": tool, "tool_input": inputs.get(tool, {}), "tool_use_id": "toolu_1"}
    if trigger.event == "PostToolUseFailure":
        error = "Exit code 2\nls: cannot access 'missing': No such file or directory"
        return Probe({**call, "error": error, "is_interrupt": False})
    if trigger.event == "PreToolUse":
        return Probe(call, '"allow"' if "file_path" in inputs.get(tool, {}) else "")
    return Probe({**call, "tool_response": {}})


def _transcript(scratch: Scratch, reply: str) -> str:
    path = scratch.home / "transcript.jsonl"
    messages = (("user", _PROMPT), ("assistant", [{"type": "text", "text": reply}]))
    lines = (
        json.dumps({"type": role, "message": {"role": role, "content": content}}) + "\n"
        for role, content in messages
    )
    path.write_text("".join(lines), encoding="utf-8")
    return str(path)
