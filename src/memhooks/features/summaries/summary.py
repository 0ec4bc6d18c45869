"""One session's summary: `_memory/conversations/<session-id>.md`."""

from __future__ import annotations

import re

from memhooks.core import files
from memhooks.core.drafts import list_field, object_field, text_field
from memhooks.core.errors import MemError
from memhooks.core.file_notes import path_in
from memhooks.text import markdown, secrets
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

LABEL = text_field("Decision, Discovery, Blocker, Status, Failed approach, Pattern, or your own")
POINT = object_field({"type": LABEL, "text": text_field("what, and why")})
DRAFT = object_field(
    {
        "title": text_field(),
        "context": text_field("one or two sentences"),
        "points": list_field(POINT, least=1),
    },
    related_files=list_field(text_field("path from the project's root")),
)
DATE_LINE = r"(?i)[\s*_]*date[\s*_:]*(\d{4}-\d\d-\d\d)"
DECISION = r"(?i)[^:]{0,40}deci(?:sion|ded)"


def render(draft: dict[str, Any], date: str) -> str:
    points = (f"- **{_label(p['type'])}:** {one_line(p['text'])}" for p in draft["points"])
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


def _label(text: str) -> str:
    return one_line(text.replace("*", ""), 60).rstrip(": ") or "Note"


def fingerprint(text: str) -> str:
    """Spacing and line ends do not count."""
    from hashlib import sha256  # Slow to load, and few starts need it.

    return sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:8]


class Summary:
    """A summary's file, read leniently: people may edit it."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.id = files.stem(path)
        lines = files.read_lines(path, "replace")
        self.version = fingerprint("\n".join([self.id, *lines]))
        title = next((line for line in lines if markdown.heading(line)[0] == 1), "")
        self.title = secrets.mask(title.strip("# \t")) or self.id
        dates = (re.match(DATE_LINE, line) for line in lines)
        self.date = next((found[1] for found in dates if found), "")
        self._items: dict[str, list[str]] = {}
        items: list[str] = []
        for line, fenced in markdown.with_fences(lines):
            level, heading = markdown.heading(line)
            if level and not fenced:
                items = self._items.setdefault(heading, [])
            elif not fenced and (item := re.match(r"\s*(?:[-*+]|\d+\.)\s+(\S.*)", line)):
                items.append(item[1])

    def related_files(self, root: str) -> list[str]:
        return [path_in(item, root) for item in self._items.get("related files", [])]

    def points(self, only_decisions: bool = False) -> list[str]:
        points = self._items.get("tracking points", [])
        return [point for point in points if not only_decisions or re.match(DECISION, point)]


def load_all(project: Project) -> tuple[list[Summary], list[str]]:
    """The summaries, oldest first, and what is wrong with the files that could not be read."""
    summaries, problems = [], []
    for path in files.listing(project.memory("conversations"), ".md"):
        try:
            summaries.append(Summary(path))
        except (OSError, MemError) as error:
            problems.append(str(error))
    return sorted(summaries, key=lambda summary: summary.date), problems
