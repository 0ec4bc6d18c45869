"""Claude Code's transcripts: JSON Lines, of which only some are the conversation."""

from __future__ import annotations

import json
import os
import re

from memhooks.hosts.claude import TOOL_KINDS
from memhooks.hosts.host import text_at
from memhooks.hosts.transcript import LINE_LIMIT, Message, Outcome, Use, read_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

INJECTED_TAGS = (
    "system-reminder|task-notification|stored-memory|triage_data|teammate-message|"
    "local-command-[a-z]+|command-message|bash-(?:input|stdout|stderr)|ide_[a-z_]+"
)
INJECTED_OPENINGS = (
    "This session is being continued from a previous conversation",
    "Stop hook feedback:",
    "[Request interrupted",
)


def parse(line: bytes) -> Message | None:
    """None for a line that is no part of the main conversation, or is damaged."""
    if len(line) > LINE_LIMIT or (b'"user"' not in line and b'"assistant"' not in line):
        return None
    try:
        entry = json.loads(line)
        content = entry["message"]["content"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    is_aside = any(
        map(entry.get, ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage"))
    )
    if is_aside or entry.get("type") not in ("user", "assistant"):
        return None
    text = text_of(content).strip()
    is_typed = entry["type"] == "user"
    message = Message(entry["type"], as_typed(text) if is_typed else text, text_at(entry, "cwd"))
    for block in content if isinstance(content, list) else ():
        if text_at(block, "type") == "tool_use":
            kind = TOOL_KINDS.get(text_at(block, "name"), "other")
            target = text_at(block, "input", "command") or text_at(block, "input", "file_path")
            message.uses.append(Use(text_at(block, "id"), kind, target))
        elif text_at(block, "type") == "tool_result":
            failed, output = bool(block.get("is_error")), text_of(block.get("content"))
            message.results.append(Outcome(text_at(block, "tool_use_id"), failed, output))
    return message


def find(project: Project, session_id: str) -> str | None:
    """The path of a transcript that belongs to this project."""
    import glob

    home = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    roots = {os.path.realpath(root) for root in (project.root, project.main_root)}
    for path in glob.glob(os.path.join(glob.escape(home), "projects", "*", f"{session_id}.jsonl")):
        if os.path.islink(path):
            continue
        # The folder's name is ambiguous (a-b and a/b share one), so the session's own word decides.
        started_in = next((message.cwd for message in read_all(path, parse) if message.cwd), "")
        if started_in:
            is_ours = project.shares_repository_with(started_in)
        else:
            names = ("".join(c if c.isascii() and c.isalnum() else "-" for c in r) for r in roots)
            is_ours = os.path.basename(os.path.dirname(path)) in names
        if is_ours:
            return path
    return None


def text_of(content: Any) -> str:
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    blocks = (block for block in content if isinstance(block, dict) and block.get("type") == "text")
    return "\n".join(block["text"] for block in blocks if isinstance(block.get("text"), str))


def as_typed(text: str) -> str:
    """A user's message less what the client added. A slash command becomes `/name arguments`."""
    if "<" in text:
        text = re.sub(rf"<({INJECTED_TAGS})\b[^>]*>.*?(?:</\1>|\Z)", "", text, flags=re.S)
        if "<command-name>" in text:
            text = " ".join(re.sub("</?command-(?:name|args)>", " ", text).split())
    text = text.strip()
    return "" if text.startswith(INJECTED_OPENINGS) else text
