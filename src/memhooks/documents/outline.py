"""The structure of a document: its labelled values, and its sections."""

from __future__ import annotations

import re

from memhooks.documents.markup import ANCHOR, as_markdown, cells, is_table_rule
from memhooks.text import markdown

# Labels are looked for only at the top of a file. Further down, `status: 404` is subject matter.
HEAD_LINES = 40
LONGEST_LABEL = 24
DECORATION = " \t*_`"
FRONT_MATTER_LINE = re.compile(r"""["']?([^:=#"']+?)["']? *[:=](.*)""")
# A quoted value, a list in brackets, or a bare value, each up to a comment.
FRONT_MATTER_VALUE = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\[.*\]|.*?)(?:(?:^| )#.*)?""")


class Section:
    """A heading, and the paragraphs up to the next one. What precedes all headings has level 0."""

    def __init__(self, level: int, title: str, start: int) -> None:
        self.level = level
        self.title = title
        self.label = label_of(ANCHOR.sub("", title).lstrip("0123456789. "))
        # Its place among the outline's lines.
        self.start = self.end = start
        self.paragraphs: list[str] = []
        self.code: list[str] = []


class Outline:
    """`lines` is the text as Markdown, with empty lines in place of the front matter.

    `fields` holds the front matter, then the `Label: value` lines and table rows at the top.
    """

    def __init__(self, text: str, file_name: str = "") -> None:
        lines = text.replace("\xa0", " ").split("\n")
        matter = _front_matter(lines)
        self.front_matter = _front_matter_fields(matter[:-1])
        self.lines = [""] * len(matter) + as_markdown(lines[len(matter) :], file_name)
        self.sections = _sections(self.lines)
        # 1 if the first heading stands above all others, as the whole text's title, and else 0.
        levels = [section.level for section in self.sections[1:]]
        self.title_headings = int(bool(levels) and levels[0] < min(levels[1:], default=7))
        self.fields = {**_head_fields(self.sections), **self.front_matter}

    def field(self, *labels: str) -> str:
        return next(filter(None, map(self.fields.get, labels)), "")

    def under(self, *labels: str) -> list[str]:
        """The paragraphs of the first of these headings that has any, with its subsections."""
        for label in labels:
            for position, section in enumerate(self.sections):
                if section.label == label and (paragraphs := self._from(position)):
                    return paragraphs
        return []

    def _from(self, position: int) -> list[str]:
        first = self.sections[position]
        paragraphs = list(first.paragraphs)
        for later in range(position + 1, len(self.sections)):
            section = self.sections[later]
            if section.level <= first.level:
                break
            paragraphs += [f"{section.title.rstrip(':.')}:", *section.paragraphs]
        return paragraphs


def label_of(text: str) -> str:
    """`**Superseded_By:**` and `📌 superseded by` are one label."""
    words = text.lower().replace("_", " ").replace("-", " ").replace("*", "").split()
    return " ".join(word for word in words if any(map(str.isalnum, word))).strip(":： `")


def labelled(line: str) -> tuple[str, str]:
    """The label and value of `**Status:** Accepted`, `- Status: ...` or `| Status | ... |`."""
    line = line.strip().lstrip("->+ \t")
    if line.startswith("|"):
        label, value = (*cells(line), "")[:2]
    else:
        label, _, value = line.replace("：", ":", 1).partition(":")
    if not value or value.startswith("//") or len(label) > 3 * LONGEST_LABEL:
        return "", ""
    label = label_of(label)
    return (label, value.strip(DECORATION)) if len(label) <= LONGEST_LABEL else ("", "")


def fields_in(line: str) -> list[tuple[str, str]]:
    """Each label and value of a line such as `Status: Accepted | Date: 2020-01-01`."""
    parts = [line] if line[:1] == "|" else re.split(r" · | \| (?=[*\w ]{1,24}:)|<br ?/?>", line)
    return [labelled(re.sub(r"</?(?:b|strong)>", "", part)) for part in parts]


def _head_fields(sections: list[Section]) -> dict[str, str]:
    lines: list[str] = []
    for position, section in enumerate(sections[:4]):
        # What stands under "Options" and then "Option A" is about that option.
        is_nested = position == 3 and section.level > sections[2].level
        paragraphs = [] if is_nested else section.paragraphs[:HEAD_LINES]
        lines += [section.title, *"\n\n".join(paragraphs).split("\n")]
    lines = [*lines[: HEAD_LINES + lines[:HEAD_LINES].count("")], "", ""]
    fields: dict[str, str] = {}
    for line, below, row, following in zip(lines, lines[1:], lines[2:], [*lines[3:], ""]):
        is_pair = len(cells(line)) == 2 and labelled(row)[0] in ("date", "author", "deciders")
        if is_table_rule(below) and not is_pair and not following.startswith("|"):
            # A table of one row, with its labels across the top.
            for label, value in zip(cells(line), cells(row)):
                fields.setdefault(label_of(label), value.strip(DECORATION))
        elif not is_table_rule(below) or len(cells(line)) == 2:
            # A value may wrap on to the next line.
            is_wrapped = below[:1].islower() and not labelled(below)[0]
            pairs = fields_in(line)
            for label, value in pairs:
                goes_on = is_wrapped and value and (label, value) == pairs[-1]
                fields.setdefault(label, f"{value} {below}" if goes_on else value)
    return fields


def _front_matter(lines: list[str]) -> list[str]:
    """The lines up to the end of the YAML or TOML at the top; none if there is none."""
    marks = (position for position, line in enumerate(lines) if line.strip())
    start = next(marks, 0)
    if (rule := lines[start].strip()) in ("---", "+++"):
        return lines[: next((at + 1 for at in marks if lines[at].strip() == rule), 0)]
    return []


def _front_matter_fields(lines: list[str]) -> dict[str, str]:
    """Each key's value as one text. A nested key counts where no top-level one does."""
    fields: dict[str, list[str]] = {}
    nested: dict[str, list[str]] = {}
    value: list[str] = []
    value_indent = -1  # Lines indented further than this go on with the value.
    for line in lines:
        bare, indent = line.strip(), len(line) - len(line.lstrip())
        if 0 <= value_indent < indent:
            value.append(bare)
        elif bare.startswith("- "):
            value.append(f"{_unquoted(_uncommented(bare[2:]))},")
        elif pair := FRONT_MATTER_LINE.match(bare[:5000]):
            rest = _uncommented(pair[2])
            value = [] if rest.rstrip("+-") in ("", ">", "|") else [rest]
            value_indent = indent if rest else -1
            (nested if indent else fields).setdefault(label_of(pair[1]), value)
    pairs = {**nested, **fields}.items()
    return {key: _unquoted(" ".join(parts).rstrip(",")) for key, parts in pairs}


def _uncommented(value: str) -> str:
    found = FRONT_MATTER_VALUE.fullmatch(" ".join(value.split()))
    return found[1] if found else ""


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1].replace('\\"', '"').replace("''", "'")
    return value


def _sections(lines: list[str]) -> list[Section]:
    sections = [Section(0, "", 0)]
    paragraph: list[str] = []
    for number, (line, is_code) in enumerate(markdown.with_fences([*lines, ""])):
        bare = line.strip()
        level = markdown.heading(line)[0] if bare[:1] == "#" and not is_code else 0
        is_rule = len(bare) > 2 and not is_code and not bare.strip(bare[0]) and bare[0] in "=-*_"
        if bare and not (level or is_rule or is_code):
            paragraph.append(bare)
            continue
        if is_rule and len(paragraph) == 1 and bare[0] in "=-" and not labelled(paragraph[0])[0]:
            sections.append(Section(1 if bare[0] == "=" else 2, paragraph[0], number - 1))
        elif paragraph:
            sections[-1].paragraphs.append("\n".join(paragraph))
        paragraph = []
        if level:
            title = bare.lstrip("#")
            closed = title.rstrip("#")  # `## Title ##`, but not `## C#`
            title = (closed if closed.endswith(" ") else title).strip()
            sections.append(Section(level, title, number))
        elif is_code and not bare.startswith(("```", "~~~")):
            sections[-1].code.append(bare)
    for section, end in zip(sections, [*(each.start for each in sections[1:]), len(lines)]):
        section.end = end
    return sections
