"""The warm tier: one Markdown file a checkpoint."""

from __future__ import annotations

import os
import re
import time

from memhooks.core import files
from memhooks.core.drafts import list_field, object_field, text_field
from memhooks.core.errors import MemError
from memhooks.text import markdown, secrets
from memhooks.text.wording import one_line, seconds_of, slug

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

DRAFT = object_field(
    {"task": text_field(), "next_steps": list_field(text_field(), least=1)},
    label=text_field("two or three words"),
    phase=text_field(),
    approach=text_field(),
    decisions=list_field(object_field({"decision": text_field(), "reason": text_field()})),
    progress=list_field(object_field({"item": text_field(), "done": {"type": "boolean"}})),
    key_files=list_field(text_field("path from the project's root")),
    blockers=list_field(text_field("still open")),
    resolves=list_field(text_field("an earlier blocker, word for word")),
    read_first=list_field(text_field("path")),
)
SECTIONS = (
    *("Metadata", "Task", "Decisions", "Progress", "Key Files", "Approach", "Blockers"),
    *("Next Steps", "Read First"),
)
NOTHING = "None."


class Checkpoint:
    """A checkpoint file, read leniently: people may edit it."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.sections: dict[str, list[str]] = {}
        self.label = re.sub(r"^[\d-]{16}", "", files.stem(path))
        items: list[str] = []
        for line in text.split("\n"):
            level, title = markdown.heading(line)
            if title.startswith("checkpoint:"):
                self.label = slug(title.partition(":")[2], 60) or self.label
            elif level:
                items = self.sections.setdefault(title, [])
            elif line.strip() not in ("", NOTHING):
                items.append(re.sub(r"^(?:[-*+]|\d+\.)\s+", "", line.strip()))
        self.branch = self._value("metadata", "branch")
        self.sha = self._value("metadata", "sha")
        self.time = self._value("metadata", "time")
        self.seconds = seconds_of(self.time)
        self.task = next(iter(self.items("task")), "")

    def items(self, section: str) -> list[str]:
        return self.sections.get(section, [])

    def blockers(self, resolved: bool) -> list[str]:
        return [
            re.sub(r"^\[[ xX]\]\s*", "", item)
            for item in self.items("blockers")
            if item.lower().startswith("[x]") == resolved
        ]

    def decisions(self) -> list[tuple[str, str]]:
        """(decision, reason) pairs."""
        pairs: list[tuple[str, str]] = []
        for item in self.items("decisions"):
            if pairs and not pairs[-1][1] and item.lower().startswith("why:"):
                pairs[-1] = (pairs[-1][0], item[4:].strip())
            else:
                pairs.append((item, ""))
        return pairs

    def _value(self, section: str, name: str) -> str:
        parts = (item.partition(":") for item in self.items(section))
        return next((value.strip() for key, _, value in parts if key.strip().lower() == name), "")


def render(draft: dict[str, Any], label: str, metadata: dict[str, str]) -> str:
    def bullets(items: list[str], prefix: str = "") -> list[str]:
        return [f"- {prefix}{one_line(item)}" for item in items]

    def optional(key: str) -> list[str]:
        return [draft[key]] if key in draft else []

    decisions = (
        f"- {one_line(entry['decision'])}\n  - Why: {one_line(entry['reason'])}"
        for entry in draft.get("decisions", [])
    )
    progress = (f"[{'x' if s['done'] else ' '}] {s['item']}" for s in draft.get("progress", []))
    bodies = (
        bullets([f"{key}: {value}" for key, value in metadata.items()]),
        bullets([draft["task"]]) + bullets(optional("phase"), "Phase: "),
        list(decisions),
        bullets(list(progress)),
        bullets(draft.get("key_files", [])),
        bullets(optional("approach")),
        bullets(draft.get("blockers", []), "[ ] ") + bullets(draft.get("resolves", []), "[x] "),
        bullets(draft["next_steps"]),
        bullets(draft.get("read_first", [])),
    )
    parts = (
        f"## {title}\n\n" + ("\n".join(body) or NOTHING) for title, body in zip(SECTIONS, bodies)
    )
    return "\n\n".join([f"# Checkpoint: {label}", *parts]) + "\n"


def write_new(project: Project, label: str, text: str) -> Checkpoint:
    """The caller holds the lock."""
    name = f"{time.strftime('%Y-%m-%d-%H%M')}-{label}"
    path, number = project.personal_path("checkpoints", f"{name}.md"), 1
    while os.path.lexists(path):
        number += 1
        path = project.personal_path("checkpoints", f"{name}-{number}.md")
    files.write_text(path, text)
    return Checkpoint(path, text)


def load_all(project: Project) -> tuple[list[Checkpoint], list[str]]:
    """The checkpoints, oldest first, and what is wrong with the files that could not be read."""
    checkpoints, problems = [], []
    for path in sorted(
        files.listing(project.personal_path("checkpoints"), ".md"), key=os.path.getmtime
    ):
        try:
            checkpoints.append(Checkpoint(path, secrets.mask("\n".join(files.read_lines(path)))))
        except (OSError, MemError) as error:
            problems.append(str(error))
    return sorted(checkpoints, key=lambda checkpoint: checkpoint.seconds or 0), problems


def open_blockers(checkpoints: list[Checkpoint]) -> list[str]:
    blockers: dict[str, str] = {}
    for checkpoint in checkpoints:
        blockers.update((text.casefold(), text) for text in checkpoint.blockers(resolved=False))
        for text in checkpoint.blockers(resolved=True):
            blockers.pop(text.casefold(), None)
    return list(blockers.values())
