"""The other agents' hooks against Claude Code's, in one run: python benchmarks/agents.py

Each client's registered command gets that client's input for the same event, in a full set-up with
1,000 records. A figure is the ratio of the medians of CPU time, for one run of the command.
"""

import itertools
import json
import os
import statistics
import subprocess
from pathlib import Path
from typing import Any

from common import CHECKOUT, cpu_time, rendered
from hooks import REPLY, add_records
from memsetup.catalog import Catalog

AGENTS = ["codex", "gemini", "copilot", "opencode"]
ROUNDS = 40
GEMINI_EVENTS = {
    "UserPromptSubmit": "BeforeAgent",
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "Stop": "AfterAgent",
}
HOOK_COMMAND = Catalog(CHECKOUT).data["command"]
AGENT_COMMAND = Catalog(CHECKOUT).data["agent_command"]
PATCH = "*** Begin Patch\n*** Update File: cart.py\n@@\n-a\n+b\n*** End Patch"
EDITS = {
    "claude": ("Edit", {"file_path": "cart.py", "new_string": "b"}),
    "codex": ("apply_patch", {"command": PATCH}),
    "gemini": ("replace", {"file_path": "cart.py", "new_string": "b"}),
    "copilot": ("Edit", {"path": "cart.py", "new_str": "b"}),
    "opencode": ("edit", {"filePath": "cart.py", "newString": "b"}),
}
PROMPT = "Please rename the price field in the cart."
serial = itertools.count()


def command_of(client: str) -> list[str]:
    if client == "opencode":  # Its plugin starts the launcher with no shell around it.
        return ["sh", ".claude/hooks/mem", "hook", client]
    is_borrowed = client in ("claude", "copilot")
    return ["sh", "-c", HOOK_COMMAND if is_borrowed else AGENT_COMMAND.replace("AGENT", client)]


def line_of(client: str, role: str, text: str) -> dict[str, Any]:
    item = {
        "type": "UserMessage" if role == "user" else "AgentMessage",
        "content": [{"text": text}],
    }
    lines: dict[str, dict[str, Any]] = {
        "claude": {"type": role, "message": {"content": text}},
        "codex": {"payload": {"type": "item_completed", "item": item}},
        "gemini": {"type": "user" if role == "user" else "gemini", "content": text},
        "copilot": {"type": f"{role}.message", "data": {"content": text}},
        "opencode": {"role": role, "text": text},
    }
    return lines[client]


def cpu_seconds(root: Path, client: str, event: str, prompt: str) -> float:
    transcript = root.parent / f"{client}.jsonl"
    name = GEMINI_EVENTS.get(event, event) if client == "gemini" else event
    payload: dict[str, Any] = {"hook_event_name": name, "session_id": client, "cwd": str(root)}
    payload["transcript_path"] = str(transcript)
    environment = {"PATH": os.environ["PATH"], "CLAUDE_PROJECT_DIR": str(root)}
    if client == "copilot":
        payload["timestamp"], environment["COPILOT_CLI"] = str(next(serial)), "1"
    if event == "UserPromptSubmit":
        payload["prompt"] = prompt
    elif event.endswith("ToolUse"):
        payload["tool_name"], payload["tool_input"] = EDITS[client]
    elif event == "Stop":
        payload["last_assistant_message"] = payload["prompt_response"] = REPLY
        with transcript.open("a") as file:
            for role, text in (("user", PROMPT), ("assistant", REPLY)):
                print(json.dumps(line_of(client, role, text)), file=file)
    before = cpu_time()
    done = subprocess.run(
        command_of(client),
        input=json.dumps(payload).encode(),
        cwd=root,
        env=environment,
        capture_output=True,
        check=True,
    )
    assert event != "UserPromptSubmit" or b"CORE rules" in done.stdout
    return cpu_time() - before


def main() -> None:
    with rendered(profile="full", agents=AGENTS) as root:
        (root / "cart.py").write_text("a\n")
        titles = add_records(root, 0, 1000)
        for event in ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"):
            times: dict[str, list[float]] = {client: [] for client in EDITS}
            for title, client in itertools.product(titles[:ROUNDS], times):
                times[client].append(cpu_seconds(root, client, event, f"Look at {title}"))
            claude, *others = (statistics.median(samples) for samples in times.values())
            ratios = (f"{n} {t / claude:.2f}x" for n, t in zip(AGENTS, others, strict=True))
            print(f"{event}, {claude * 1000:.1f} ms: {', '.join(ratios)}")
        assert not (root / ".git/memsetup/log.jsonl").exists()


if __name__ == "__main__":
    main()
