"""`_memory/master.md`: the team's distilled memory, with a line for each newer summary.

Two comments hold the fingerprints of the summaries that it covers and of the lines that the last
synthesis wrote. Any other line is a person's, and no synthesis moves or changes it.
"""

from __future__ import annotations

import os
import re

from memhooks.core import files
from memhooks.core.drafts import list_field, object_field, text_field
from memhooks.features.summaries.summary import fingerprint
from memhooks.text import markdown, secrets
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

THEME = object_field(
    {"title": text_field(), "points": list_field(text_field("one fact, with its why"))},
    not_built=list_field(text_field("decided, but not in the project yet")),
)
DRAFT = object_field(
    {"themes": list_field(THEME, least=1), "covers": list_field(text_field("id of a summary read"))}
)
DRAFT["properties"]["covers"]["maxItems"] = 5000
RECENT = "## Recent sessions"
SKELETON = f"# Project memory\n\n{RECENT}\n\n"
UNION_MERGE = (
    "# Branches that each add a line to master.md merge cleanly.\n/master.md merge=union\n"
)
LEDGER = r"\s*<!-- memsetup (covers|wrote): ([0-9a-f ]*)-->\s*"
SEAL = r" <!-- [0-9a-f]{8} -->"
SESSION_LINE = r"- \d{4}-\d\d-\d\d \[.*\]\(conversations/([\w-]+)\.md\)"


class Master:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.path = os.path.realpath(project.memory("master.md"))
        text = files.read_text(self.path) if os.path.exists(self.path) else SKELETON
        self._bom = "\ufeff" if text.startswith("\ufeff") else ""
        self._newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
        self.lines = text.lstrip("\ufeff").replace("\r\n", "\n").removesuffix("\n").split("\n")

    def ledger(self, name: str) -> set[str]:
        """A merge may have left two comments of a kind. Both count."""
        matches = filter(None, (re.fullmatch(LEDGER, line) for line in self.lines))
        return {word for match in matches if match[1] == name for word in match[2].split()}

    def for_model(self) -> str:
        """Empty while it holds only headings."""
        lines = [re.sub(SEAL, "", line) for line in self.lines if not re.fullmatch(LEDGER, line)]
        has_content = any(line.strip() and not markdown.heading(line)[0] for line in lines)
        return secrets.mask("\n".join(lines).strip()) if has_content else ""

    def note_session(self, session_id: str, date: str, title: str, context: str) -> None:
        label = re.sub(r"[\[\]]", "", one_line(title, 100))
        line = f"- {date} [{label}](conversations/{session_id}.md): {one_line(context, 160)}"
        line += f" <!-- {fingerprint(line)} -->"
        for number, old in enumerate(self.lines):
            if _session_of(old) == session_id:
                self.lines[number] = line
                return
        headings = [markdown.heading(old) for old in self.lines]
        end = len(headings)
        if markdown.heading(RECENT) in headings:
            start = headings.index(markdown.heading(RECENT)) + 1
            end = next((n for n in range(start, end) if headings[n][0]), end)
            while end > start + 1 and not self.lines[end - 1].strip():
                end -= 1
        self.lines.insert(end, line)

    def synthesize(self, themes: list[dict[str, Any]], covered: dict[str, str]) -> None:
        """Replace what the last synthesis wrote. `covered` maps summaries' ids to versions."""
        wrote, covers = self.ledger("wrote"), self.ledger("covers") | set(covered.values())
        sections = self._hand_written(wrote, set(covered))
        theirs = {fingerprint(line) for section in sections for line in section}
        written = []
        for theme in themes:
            title = f"## {one_line(theme['title'])}"
            section = next(
                (s for s in sections[1:] if markdown.heading(s[0]) == markdown.heading(title)), None
            )
            if section is None:
                section = [title]
                is_recent = [
                    markdown.heading(s[0]) == markdown.heading(RECENT) for s in sections[1:]
                ]
                sections.insert(1 + [*is_recent, True].index(True), section)
                written.append(title)
            elif fingerprint(section[0]) in wrote:
                written.append(section[0])
            points = [
                *theme["points"],
                *(f"Decided, not built: {p}" for p in theme.get("not_built", [])),
            ]
            lines = [
                line
                for point in points
                if fingerprint(line := f"- {one_line(point)}") not in theirs
            ]
            section[1:] = ["", *lines, *_trimmed(section[1:]), ""]
            written += lines
        ledgers = {"covers": covers, "wrote": set(map(fingerprint, written))}
        comments = [
            f"<!-- memsetup {name}: {' '.join(sorted(ids))} -->" for name, ids in ledgers.items()
        ]
        sections[0] = [*_trimmed(sections[0]), "", *comments, ""]
        self.lines = [line for section in sections for line in section]

    def save(self) -> None:
        attributes = self.project.memory(".gitattributes")
        if not os.path.exists(attributes):
            files.write_text(attributes, UNION_MERGE)
        files.write_text(self.path, self._bom + self._newline.join([*self.lines, ""]))

    def _hand_written(self, wrote: set[str], covered: set[str]) -> list[list[str]]:
        """The text above the first section, then each section, less all that is to be replaced."""
        sections: list[list[str]] = [[]]
        for line, fenced in markdown.with_fences(self.lines):
            is_ours = (
                fingerprint(line) in wrote
                or re.fullmatch(LEDGER, line)
                or _session_of(line) in covered
            )
            if not fenced and markdown.heading(line)[0] == 2:
                sections.append([line])
            elif fenced or not is_ours:
                sections[-1].append(line)
        return sections[:1] + [
            s for s in sections[1:] if fingerprint(s[0]) not in wrote or _trimmed(s[1:])
        ]


def _session_of(line: str) -> str | None:
    """The summary that a line stands for, unless a person has edited the line."""
    text, _, seal = line.rstrip().rpartition(" <!-- ")
    match = re.match(SESSION_LINE, text)
    return match[1] if match and seal == f"{fingerprint(text)} -->" else None


def _trimmed(lines: list[str]) -> list[str]:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
