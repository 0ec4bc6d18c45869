"""Codex's transcripts. Only its lines for finished items are free of what hooks added."""

from __future__ import annotations

from memhooks.hosts.host import strings_in, text_at
from memhooks.hosts.transcript import Message, Outcome, Use, entry_of, items_at

ROLES = {"UserMessage": "user", "AgentMessage": "assistant"}


def parse(line: bytes) -> Message | None:
    payload = entry_of(line, b'"item_completed"').get("payload")
    if not isinstance(payload, dict) or payload.get("type") != "item_completed":
        return None
    item = payload.get("item")
    kind, call_id = text_at(item, "type"), text_at(item, "id")
    if kind in ROLES:
        text = "\n".join(text_at(part, "text") for part in items_at(item, "content"))
        return Message(ROLES[kind], text.strip())
    if not isinstance(item, dict) or kind not in ("CommandExecution", "FileChange"):
        return None
    message = Message("assistant", "")
    if kind == "CommandExecution":
        # The last argument of `bash -c`.
        message.uses = [Use(call_id, "shell", "".join(strings_in(item.get("command"))[-1:]))]
    elif isinstance(item.get("changes"), dict):
        message.uses = [Use(call_id, "edit", path) for path in item["changes"]]
    failed = bool(item.get("exit_code")) or item.get("status") != "completed"
    output = text_at(item, "aggregated_output") or text_at(item, "stderr")
    message.results = [Outcome(call_id, failed, output)]
    return message
