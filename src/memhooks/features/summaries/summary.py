"""One session's summary: `_memory/conversations/<session-id>.md`."""

from __future__ import annotations

import hashlib
import re

from memhooks.core import files
from memhooks.core.drafts import list_field, object_field, text_field
from memhooks.text import markdown
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

POINT_TYPES = ["Decision", "Discovery", "Blocker", "Status", "Failed approach", "Pattern"]
POINT = object_field({"type": {"enum": POINT_TYPES}, "text": text_field("what, and why")})
DRAFT = object_field(
    {
        "title": text_field(),
        "context": text_field("one or two sentences"),
        "points": list_field(POINT, least=1),
    },
    related_files=list_field(text_field("path from the project's root")),
)


def render(draft: dict[str, Any], date: str) -> str:
    points = (f"- **{point['type']}:** {one_line(point['text'])}" for point in draft["points"])
    parts = [
        f"# {one_line(draft['title'], 200)}",
        f"**Date:** {date}",
        f"**Context:** {one_line(draft['context'])}",
        "## Tracking Points\n\n" + "\n".join(points),
    ]
    if draft.get("related_files"):
        paths = (f"- `{one_line(path).replace('`', '')}`" for path in draft["related_files"])
        parts.append("## Related Files\n\n" + "\n".join(paths))
    return "\n\n".join(parts) + "\n"


def fingerprint(text: str) -> str:
    """Spacing and line ends do not count."""
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:8]


class Summary:
    def __init__(self, path: str) -> None:
        self.path = path
        self.id = files.stem(path)
        lines = files.read_lines(path)
        self.version = fingerprint("\n".join([self.id, *lines]))
        self.related_files = []
        section = ""
        for line in lines:
            level, title = markdown.heading(line)
            section = title if level else section
            item = re.match(r"\s*[-*+]\s+(?:`([^`]+)`|(\S+))", line)
            if item and section == "related files":
                self.related_files.append(item[1] or item[2])
