"""Claude Code's transcripts: JSON Lines, of which only some are the conversation."""

from __future__ import annotations

import json
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A longer line is an image or a dump. Parsing it would cost several times its size in memory.
LINE_LIMIT = 4_000_000
INJECTED_TAGS = (
    "system-reminder|task-notification|stored-memory|triage_data|teammate-message|"
    "local-command-[a-z]+|command-message|bash-(?:input|stdout|stderr)|ide_[a-z_]+"
)
INJECTED_OPENINGS = (
    "This session is being continued from a previous conversation",
    "Stop hook feedback:",
    "[Request interrupted",
)


class Message:
    """What one line says. `text` is empty where the client or a hook wrote all of it."""

    def __init__(self, entry: dict[str, Any], content: list[Any]) -> None:
        blocks = [block for block in content if isinstance(block, dict)]
        self.role: str = entry["type"]
        self.cwd = str(entry.get("cwd", ""))
        self.uses = [block for block in blocks if block.get("type") == "tool_use"]
        self.results = [block for block in blocks if block.get("type") == "tool_result"]
        self.text = text_of(blocks).strip()
        if self.role == "user":
            self.text = as_typed(self.text)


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
    return Message(
        entry, content if isinstance(content, list) else [{"type": "text", "text": content}]
    )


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
