"""`_memory/master.md`: the team's distilled memory, with a line for each newer summary.

Two comments hold the fingerprints of the summaries and reversals that it covers, and of the lines
that the last synthesis wrote. Any other line is a person's, and no synthesis moves or changes it.
"""

from __future__ import annotations

import os
import re
from collections import Counter

from memhooks.core import files
from memhooks.core.file_notes import missing
from memhooks.core.reversals import RECORD_LINK, Reversals
from memhooks.features.summaries.summary import Summary, fingerprint
from memhooks.text import markdown, secrets
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project

RECENT = "## Recent sessions"
SOURCES = "## Summaries behind this"
SKELETON = f"# Project memory\n\n{RECENT}\n\n"
UNION_MERGE = (
    "# Branches that each add a line to master.md merge cleanly.\n/master.md merge=union\n"
)
BOOKKEEPING = r"\s*<!-- memsetup (covers|wrote): ([0-9a-f ]*)-->\s*"
SEAL = r" <!-- [0-9a-f]{8} -->"
SESSION_LINE = r"- \d{4}-\d\d-\d\d \[.*\]\(conversations/([\w-]+)\.md\)"
SOURCE_LINE = r"\d+\. (?:\d{4}-\d\d-\d\d )?\[.*\]\(conversations/(.+)\.md\)\s*"
SUMMARY_LINK = r"\[summary\]\(conversations/[^()\s]{1,300}\.md\)"
ANY_LINK = rf" (?:{RECORD_LINK}|{SUMMARY_LINK})"


class Master:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.path = os.path.realpath(project.memory("master.md"))
        text = (
            files.read_text(self.path, errors="surrogateescape")
            if os.path.exists(self.path)
            else SKELETON
        )
        self._bom = "\ufeff" if text.startswith("\ufeff") else ""
        self._newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
        self.lines = re.sub("\r\n?", "\n", text.lstrip("\ufeff")).removesuffix("\n").split("\n")
        self._links = Counter(re.findall(r"\]\((conversations/[\w-]+\.md)\)", text))
        self.source_ids = {m[1] for line in self.lines if (m := re.fullmatch(SOURCE_LINE, line))}

    def fingerprints(self, name: str) -> set[str]:
        """A merge may have left two comments of a kind. Both count."""
        matches = filter(None, (re.fullmatch(BOOKKEEPING, line) for line in self.lines))
        return {word for match in matches if match[1] == name for word in match[2].split()}

    def for_model(self, reversals: Reversals, limit: int | None = None) -> str:
        """Empty while it holds only headings. A start has a `limit`, and gets no links."""
        lines = [line for line in self.lines if not re.fullmatch(BOOKKEEPING, line)]
        lines = [re.sub(SEAL, "", line) for line in lines[:limit] if not self._is_leftover(line)]
        if limit is not None:
            lines = [each for each in lines if not re.fullmatch(SOURCE_LINE, each)]
            lines = [line for line in lines if line.strip() != SOURCES]
        if not any(line.strip() and not markdown.heading(line)[0] for line in lines):
            return ""
        text = "\n".join(lines).strip().encode(errors="replace").decode()
        text = reversals.marked(secrets.mask(text))
        return text if limit is None else re.sub(ANY_LINK, "", text)

    def outdated(self, reversals: Reversals) -> list[str]:
        """The marked lines that a synthesis can mend: not a person's."""
        wrote = self.fingerprints("wrote")
        ours = (line for line in self.lines if line[:2] == "- " and fingerprint(line) in wrote)
        return [reversals.marked(line) for line in ours if reversals.note(line)]

    def links_by_point(self) -> dict[str, list[str]]:
        """The links that each line has, by the fingerprint of its words."""
        return {
            fingerprint(re.sub(ANY_LINK, "", line)): [
                m[0].strip() for m in re.finditer(ANY_LINK, line)
            ]
            for line in self.lines
        }

    def note_session(self, session_id: str, date: str, title: str, context: str) -> None:
        line = f"- {date} {_link(title, session_id)}: {one_line(context, 160)}"
        line += f" <!-- {fingerprint(line)} -->"
        for number, old in enumerate(self.lines):
            if _session_of(old) == session_id:
                self.lines[number] = line
                return
        headings = [markdown.heading(old) for old in self.lines]
        end = [*headings, markdown.heading(SOURCES)].index(markdown.heading(SOURCES))
        if markdown.heading(RECENT) in headings:
            start = headings.index(markdown.heading(RECENT)) + 1
            end = next((n for n in range(start, end) if headings[n][0]), end)
            while end > start + 1 and not self.lines[end - 1].strip():
                end -= 1
        is_before_heading = end < len(headings) and headings[end][0]
        self.lines[end:end] = [line, ""] if is_before_heading else [line]

    def synthesize(
        self, themes: list[tuple[str, list[str]]], sources: list[Summary], covers: set[str]
    ) -> None:
        """Replace what the last synthesis wrote by these titles and lines.

        `sources` are all the summaries behind it, and `covers` the fingerprints of what was read.
        """
        wrote, covers = self.fingerprints("wrote"), self.fingerprints("covers") | covers
        sections = self._hand_written(wrote, {s.id for s in sources if s.version in covers})
        theirs = {fingerprint(line) for section in sections for line in section}
        listed = [
            " ".join(filter(None, ["1.", each.date, _link(each.title, each.id)]))
            for each in sources
        ]
        written = []
        for title, lines in [*themes, (SOURCES, listed)] if listed else themes:
            headings = [markdown.heading(section[0]) for section in sections[1:]]
            if markdown.heading(title) in headings:
                section = sections[1 + headings.index(markdown.heading(title))]
                written += [section[0]] if fingerprint(section[0]) in wrote else []
            else:
                # Only the start is loaded, so themes come before the recent sessions.
                later = [markdown.heading(each) for each in (RECENT, SOURCES) if title != SOURCES]
                place = [*(heading in later for heading in headings), True].index(True)
                sections[place] += [""] if "".join(sections[place][-1:]).strip() else []
                sections.insert(1 + place, section := [title])
                written.append(title)
            lines = [line for line in lines if fingerprint(line) not in theirs]
            section[1:] = ["", *lines, *_trimmed(section[1:]), ""]
            written += lines
        fingerprints = {"covers": covers, "wrote": set(map(fingerprint, written))}
        comments = [
            f"<!-- memsetup {name}: {' '.join(sorted(ids))} -->"
            for name, ids in fingerprints.items()
        ]
        sections[0] = [*_trimmed(sections[0]), "", *comments, ""]
        self.lines = _trimmed([line for section in sections for line in section])

    def save(self) -> None:
        attributes = self.project.memory(".gitattributes")
        if not os.path.exists(attributes):
            files.write_text(attributes, UNION_MERGE)
        text = self._bom + self._newline.join([*self.lines, ""])
        files.write_bytes(self.path, text.encode(errors="surrogateescape"))

    def _is_leftover(self, line: str) -> bool:
        """Whether a summary's line is one that was deleted, and that a union merge brought back.

        Its summary is gone then, was saved anew with another line, or is part of a synthesis.
        """
        if not (found := re.match(SESSION_LINE, line)):
            return False
        name = f"conversations/{found[1]}.md"
        path = os.path.join(os.path.dirname(self.path), "conversations", f"{found[1]}.md")
        if not os.path.isfile(path):
            return bool(missing([f"_memory/{name}"], self.project.root))
        if not _session_of(line) or self._links[name] == 1 or os.path.realpath(path) != path:
            return False
        context = re.sub(SEAL, "", line[found.end() + 2 :]).rstrip("… ")
        is_replaced = context not in files.read_text(path, errors="replace")
        return is_replaced or Summary(path).version in self.fingerprints("covers")

    def _hand_written(self, wrote: set[str], covered: set[str]) -> list[list[str]]:
        """The text above the first section, then each section, less all that is to be replaced."""
        sections: list[list[str]] = [[]]
        for line, fenced in markdown.with_fences(self.lines):
            is_ours = (
                fingerprint(line) in wrote
                or re.fullmatch(BOOKKEEPING, line)
                or _session_of(line) in covered
                or (_session_of(line) and self._is_leftover(line))
            )
            if not fenced and markdown.heading(line)[0] == 2:
                sections.append([line])
            elif fenced or not is_ours:
                sections[-1].append(line)
        return sections[:1] + [
            s for s in sections[1:] if fingerprint(s[0]) not in wrote or _trimmed(s[1:])
        ]


def summary_link(summary_id: str) -> str:
    return _link("summary", summary_id)


def _link(title: str, summary_id: str) -> str:
    label = re.sub(r"[\[\]]", "", one_line(title, 100))
    target = re.sub(r"[%()\s]", lambda found: f"%{ord(found[0]):02X}", summary_id)
    return f"[{label}](conversations/{target}.md)"


def _session_of(line: str) -> str | None:
    """The summary that a line stands for, unless a person has edited the line."""
    text, _, seal = line.rstrip().rpartition(" <!-- ")
    match = re.match(SESSION_LINE, text)
    return match[1] if match and seal == f"{fingerprint(text)} -->" else None


def _trimmed(lines: list[str]) -> list[str]:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
