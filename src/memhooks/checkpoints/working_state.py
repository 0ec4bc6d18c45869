"""MEMORY.md's Working State. Every other byte of that file is the user's."""

from __future__ import annotations

import re

from memhooks.checkpoints import backup
from memhooks.checkpoints.checkpoint import Checkpoint, saved_at
from memhooks.text import markdown, secrets
from memhooks.text.wording import one_line, slug

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from memhooks.core.project import Project

CHECKPOINT_FIELDS = ("Task", "Phase", "Progress", "Approach", "Blockers", "Next", "Checkpoint")
TASK_FIELDS = (*CHECKPOINT_FIELDS, "Resume")
FIELDS = ("Branch", *CHECKPOINT_FIELDS, "Saved", "Modified", "Resume")
# Without a task, these say nothing that git does not.
POSITION_FIELDS = ("Branch", "Saved", "Modified")
# These lines only name things, so no reversal marks them.
LABELS = ("- Branch:", "- Checkpoint:", "- Modified:", "- Resume:", "# Checkpoint:")
FIELD_LINE = rf"(?i)(?:[-*+][ \t]*)?[*_]*({'|'.join(FIELDS)})[*_ \t]*[:：](?:\*\*|__)?(.*)"
UNDERLINE = r"(?:-{3,}|={3,})\s*"
VALUE_LIMIT = 400
STATE_LINES = 15
WARN_FROM_LINES = 180
SHOWN_LIMIT = 100_000


class MemoryFile:
    """MEMORY.md, cut into what comes before Working State's lines, those lines, and the rest."""

    def __init__(self, text: str) -> None:
        lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
        self.line_count = len(lines)
        self.newline = next((end for end in ("\r\n", "\n", "\r") if end in text), "\n")
        headings = list(_headings(lines))
        starts = [number for number, _, title in headings if title.strip(":*") == "working state"]
        self.has_section = bool(starts)
        if starts:
            start = starts[0] + 1
            start += bool(lines[start:] and re.fullmatch(UNDERLINE, lines[start]))
            end = next((number for number, _, _ in headings if number >= start), len(lines))
            self.before, self.state, self.after = lines[:start], lines[start:end], lines[end:]
        else:
            skipped = max(len(markdown.front_matter(lines)) - 1, 0)
            # Before the first section; after any loose text, which must not become part of it.
            start = next(
                (number for number, level, _ in headings if level > 1 and number > skipped),
                len(lines),
            )
            self.before, self.state, self.after = lines[:start], [], lines[start:]

    def entries(self) -> list[tuple[str, list[str]]]:
        """Working State's lines by field. A user's free line has the name ""."""
        entries: list[tuple[str, list[str]]] = []
        for line, fenced in markdown.with_fences(self.state):
            match = None if fenced else re.match(FIELD_LINE, line)
            if entries and entries[-1][0] and line[0] in " \t" and line.strip():
                entries[-1][1].append(line)
            else:
                entries.append((match[1].capitalize() if match else "", [line]))
        return entries

    def fields(self) -> dict[str, str]:
        return {
            name: one_line(re.sub(FIELD_LINE, r"\2", "".join(lines), count=1))
            for name, lines in reversed(self.entries())
            if name
        }

    def checkpoint(self, project: Project) -> Checkpoint | None:
        """The checkpoint that the fields were saved from."""
        label, _, rest = self.fields().get("Checkpoint", "").partition(", ")
        return saved_at(project, label, rest.partition(",")[0])

    def with_fields(self, values: dict[str, str]) -> str:
        """The file's text with these fields replaced; an empty value takes a field out."""
        entries, newline = self.entries(), self.newline
        state = []
        for field in FIELDS:
            if field not in values:
                state += [line for name, lines in entries if name == field for line in lines]
            elif values[field]:
                state.append(f"- {field}: {one_line(secrets.mask(values[field]), VALUE_LIMIT)}")
        free = "".join(lines[0] for name, lines in entries if not name).strip("\r\n")
        body = "".join(line.rstrip("\r\n") + newline for line in [*state, *filter(None, [free])])
        before = "".join(self.before)
        if before and not before.endswith(("\n", "\r")):
            before += newline
        if not self.has_section:
            before += f"## Working State{newline}"
        return before + newline + body + (newline if self.after else "") + "".join(self.after)

    def for_model(self, after_state: Sequence[str] = ()) -> str:
        """Working State first, so that a cut for length spares it. Empty for a bare skeleton."""
        says_more = any(
            n not in POSITION_FIELDS and lines[0].strip() for n, lines in self.entries()
        )
        state = ["## Working State", "".join(self.state).strip()] if says_more else []
        heading = "\n".join([*state, *after_state])
        before = self.before[:-1] if self.has_section else self.before
        rest = "".join(before + self.after).lstrip("\ufeff").removeprefix("# Memory" + self.newline)
        text = f"{heading}\n\n{rest.strip()}"[:SHOWN_LIMIT].encode(errors="replace").decode()
        text = re.sub(r"(?s)<!--.{0,2000}?-->", "", text)
        text = re.sub(r"\r\n?", "\n", text)
        has_content = any(line.strip() and line[0] != "#" for line in text.split("\n"))
        return secrets.mask(text.strip()) if has_content else ""


def _headings(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """(line, level, title), also for what people write in a heading's place."""
    for number, (line, fenced) in enumerate(markdown.with_fences(lines)):
        level, title = markdown.heading(line)
        following = "".join(lines[number + 1 : number + 2])
        is_plain = line[0].isalpha() and not re.match(FIELD_LINE, line)
        is_underlined = is_plain and re.fullmatch(UNDERLINE, following)
        if not level and (is_underlined or re.fullmatch(UNDERLINE + r"|\*\*[^*:]+\*\*\s*", line)):
            level, title = 2, " ".join(line.lower().split())
        if level and not fenced:
            yield number, level, title


def load(project: Project) -> MemoryFile:
    return MemoryFile(backup.current_text(project))


def update(project: Project, values: dict[str, str]) -> None:
    with backup.lock(project):
        backup.write(project, load(project).with_fields(values))


def fields_of(checkpoint: Checkpoint, blockers: list[str]) -> dict[str, str]:
    steps = checkpoint.items("progress")
    left = [step.removeprefix("[ ] ") for step in steps if not step.lower().startswith("[x]")]
    progress = f"{len(steps) - len(left)} of {len(steps)} done" if steps else "not tracked"
    saved = (checkpoint.label, checkpoint.time, checkpoint.sha, f"on {checkpoint.branch}")
    return {
        "Task": checkpoint.task,
        "Phase": checkpoint.phase or "not stated",
        "Progress": progress + (f"; left: {'; '.join(left)}" if left else ""),
        "Approach": " ".join(checkpoint.items("approach")) or "not stated",
        "Blockers": "; ".join(blockers) or "none",
        "Next": "; ".join(checkpoint.items("next steps")),
        "Checkpoint": ", ".join(saved),
        "Resume": pointer(checkpoint),
    }


def pointer(checkpoint: Checkpoint | None) -> str:
    """A command that the model may run without asking for permission."""
    return f"`mem checkpoint resume {slug(checkpoint.name, 100)}`" if checkpoint else ""
