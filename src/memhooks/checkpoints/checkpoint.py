"""A checkpoint's Markdown file."""

from __future__ import annotations

import os
import re
import time
from functools import cached_property

from memhooks.core import files
from memhooks.core.drafts import list_field, object_field, text_field
from memhooks.core.errors import MemError
from memhooks.text import markdown, secrets
from memhooks.text.wording import one_line, seconds_of, slug, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from memhooks.core.project import Project

DRAFT = object_field(
    {"task": text_field(), "next_steps": list_field(text_field(), least=1)},
    label=text_field("two or three words"),
    phase=text_field(),
    approach=text_field(),
    decisions=list_field(object_field({"decision": text_field(), "reason": text_field()})),
    progress=list_field(object_field({"item": text_field(), "done": {"type": "boolean"}})),
    key_files=list_field(text_field("path from the project's root - why it matters")),
    blockers=list_field(text_field("still open")),
    resolves=list_field(text_field("an earlier blocker, word for word")),
    read_first=list_field(text_field("path")),
)
SECTIONS = (
    *("Metadata", "Task", "Decisions", "Progress", "Key Files", "Approach", "Blockers"),
    *("Next Steps", "Read First"),
)
FOLDER = "checkpoints"
NOTHING = "None."
FINGERPRINTS = r"\n<!-- key files: ([0-9a-f ]*)-->\n"
# Long, with letters and digits mixed: it may be a key that no pattern knows, or a piece of one.
RANDOM_WORD = r"(?=[^\W_]{12})[^\W_]*\d[^\W\d_]+\d[^\W_]*"
SHORTEST_PART_OF_A_SECRET = 3


class Checkpoint:
    """A checkpoint file, read leniently: people may edit it."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.name = files.stem(path)
        self.fingerprints = " ".join(re.findall(FINGERPRINTS, text)).split()
        self.text = text = re.sub(FINGERPRINTS, "", text)
        self.sections: dict[str, list[str]] = {}
        self.label = re.sub(r"^[\d-]{16}", "", self.name)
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
        self.bases = self._value("metadata", "default branch at").split()
        self.is_done = bool(self.items("done"))
        self.time = self._value("metadata", "time")
        self.seconds = seconds_of(self.time)
        self.task = next(iter(self.items("task")), "")
        self.phase = self._value("task", "phase")

    @cached_property
    def written(self) -> float:
        """`seconds` is rounded down. The file's own time is exact, unless it was edited later."""
        return min(os.path.getmtime(self.path), (self.seconds or time.time()) + 1)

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


def label_of(draft: dict[str, Any]) -> str:
    """From a draft that is not masked yet. It names a file, so no part of a secret may be in it."""
    hidden = [
        _value_at(draft, place)[s.start : s.end].lower() for place, s in secrets.find_all(draft)
    ]

    def is_safe(word: str) -> bool:
        is_long = len(word) >= SHORTEST_PART_OF_A_SECRET
        is_part = any(value in word or (is_long and word in value) for value in hidden)
        return not is_part and not re.fullmatch(RANDOM_WORD, word)

    for key, limit in (("label", 50), ("task", 30)):
        text = secrets.mask(draft.get(key) or "").replace(secrets.MASK, " ")
        if label := slug(" ".join(filter(is_safe, slug(text, 200).split("-"))), limit):
            return label
    return "checkpoint"


def _value_at(value: Any, place: tuple[Any, ...]) -> Any:
    return _value_at(value[place[0]], place[1:]) if place else value


def render(
    draft: dict[str, Any], label: str, metadata: dict[str, str], fingerprints: list[str]
) -> str:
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
        bullets([f"{key}: {value}" for key, value in metadata.items() if value]),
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
    seal = [f"<!-- key files: {' '.join(fingerprints)} -->"] if fingerprints else []
    return "\n\n".join([f"# Checkpoint: {label}", *seal, *parts]) + "\n"


def write_new(project: Project, label: str, text: str) -> Checkpoint:
    """The caller holds the lock."""
    first = name = f"{time.strftime('%Y-%m-%d-%H%M')}-{label}"
    taken, number = set(map(files.stem, _paths(project))), 1
    while name in taken or os.path.lexists(project.personal_path(FOLDER, f"{name}.md")):
        number += 1
        name = f"{first}-{number}"
    path = project.personal_path(FOLDER, f"{name}.md")
    files.write_text(path, text)
    return Checkpoint(path, text)


def mark_done(checkpoint: Checkpoint) -> None:
    if not checkpoint.is_done:
        with open(checkpoint.path, "a", encoding="utf-8") as file:
            file.write(f"\n## Done\n\n- {timestamp()}\n")


def load_all(project: Project) -> tuple[list[Checkpoint], list[str]]:
    """The checkpoints, oldest first, and what is wrong with the files that could not be read."""
    problems: list[str] = []
    checkpoints = list(_read(_paths(project), problems))
    return sorted(checkpoints, key=lambda checkpoint: checkpoint.seconds or 0), problems


def named(project: Project, name: str) -> Checkpoint | None:
    return next(_read([path for path in _paths(project) if files.stem(path) == name], []), None)


def saved_at(project: Project, label: str, stamp: str) -> Checkpoint | None:
    """The checkpoint that Working State names by its label and time."""
    paths = [path for path in _paths(project) if label and f"-{label}" in files.stem(path)]
    found = (each for each in _read(paths[::-1], []) if (each.label, each.time) == (label, stamp))
    return next(found, None)


def _paths(project: Project) -> list[str]:
    folders = project.personal_paths(FOLDER)
    return sorted((p for each in folders for p in files.listing(each, ".md")), key=os.path.getmtime)


def _read(paths: list[str], problems: list[str]) -> Iterator[Checkpoint]:
    for path in paths:
        try:
            yield Checkpoint(path, secrets.mask("\n".join(files.read_lines(path, "replace"))))
        except (OSError, MemError) as error:
            problems.append(str(error))
