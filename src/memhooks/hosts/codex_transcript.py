"""Codex's transcripts. Only their events and tool calls are free of what hooks added."""

from __future__ import annotations

import os

from memhooks.core.event import Tool
from memhooks.hosts.host import strings_in, text_at
from memhooks.hosts.patches import read_patch
from memhooks.hosts.transcript import Message, Opening, Outcome, Use, entry_of, items_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Newer versions write finished items. Older ones have only the names in lower case.
ROLES = {
    "UserMessage": "user",
    "AgentMessage": "assistant",
    "user_message": "user",
    "agent_message": "assistant",
}
MARKS = (b'"item_completed"', b'_message"', b'_call"', b'_call_output"')
FAILED_EXITS = ("Process exited with code ", "Exit code: ")


def parse(line: bytes) -> Message | None:
    # A line's type and its payload's come first.
    entry = entry_of(line, b'"payload"') if any(mark in line[:200] for mark in MARKS) else {}
    item = entry.get("payload")
    if isinstance(item, dict) and item.get("type") == "item_completed":
        item = item.get("item")
    if not isinstance(item, dict):
        return None
    kind = text_at(item, "type")
    message = Message(ROLES.get(kind, "assistant"), "", time=text_at(entry, "timestamp"))
    if kind in ROLES:
        parts = (text_at(part, "text") for part in items_at(item, "content"))
        message.text = (text_at(item, "message") or "\n".join(parts)).strip()
    elif kind in ("CommandExecution", "FileChange"):
        _add_finished(message, item)
    elif kind in ("function_call", "custom_tool_call"):
        message.uses = _uses(item)
    elif kind in ("function_call_output", "custom_tool_call_output"):
        head, _, output = text_at(item, "output").partition("Output:\n")
        failed = any(mark in head and f"{mark}0" not in head for mark in FAILED_EXITS)
        message.results = [Outcome(text_at(item, "call_id"), failed, output)]
    else:
        return None
    return message


def opening(line: bytes, path: str) -> Opening | None:
    meta = entry_of(line, b'"session_meta"').get("payload")
    if not isinstance(meta, dict) or not text_at(meta, "id"):
        return None
    is_scripted = meta.get("source") not in ("cli", "vscode")
    cwd, time, provider = (text_at(meta, key) for key in ("cwd", "timestamp", "model_provider"))
    return Opening(meta["id"], cwd, time, is_scripted, provider)


def place() -> tuple[str, str]:
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    return home, "sessions/*/*/*/rollout-*.jsonl"


def _add_finished(message: Message, item: dict[str, Any]) -> None:
    call_id = text_at(item, "id")
    if isinstance(item.get("changes"), dict):
        message.uses = [Use(call_id, "edit", path, "apply_patch") for path in item["changes"]]
    else:
        # The last argument of `bash -c`.
        command = "".join(strings_in(item.get("command"))[-1:])
        message.uses = [Use(call_id, "shell", command, "exec_command")]
    failed = bool(item.get("exit_code")) or item.get("status") != "completed"
    output = text_at(item, "aggregated_output") or text_at(item, "stderr")
    message.results = [Outcome(call_id, failed, output)]


def _uses(call: dict[str, Any]) -> list[Use]:
    call_id, name = text_at(call, "call_id"), text_at(call, "name")
    if name == "apply_patch":
        patch = Tool("edit")
        read_patch(patch, text_at(call, "input"), "")
        return [Use(call_id, "edit", edit.path, name, edit.new) for edit in patch.edits]
    arguments = entry_of(text_at(call, "arguments").encode(errors="replace"), b'"c')
    command = "".join(strings_in(arguments.get("cmd") or arguments.get("command"))[-1:])
    is_shell = name in ("exec_command", "shell", "shell_command")
    return [Use(call_id, "shell", command, name) if is_shell else Use(call_id, "other", "", name)]
