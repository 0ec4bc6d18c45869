"""The structure of a Markdown file: its labelled values, and its sections."""

from __future__ import annotations

from memhooks.text import markdown

# Labels are looked for only at the top of a file. Further down, `status: 404` is subject matter.
HEAD_LINES = 40
LONGEST_LABEL = 24
DECORATION = " \t*_`"


class Section:
    """A heading, and the paragraphs up to the next one. What precedes all headings has level 0."""

    def __init__(self, level: int, title: str) -> None:
        self.level = level
        self.title = title
        self.label = label_of(title.lstrip("0123456789. "))
        self.paragraphs: list[str] = []
        self.code: list[str] = []


class Outline:
    """`fields` holds the front matter, then the `Label: value` lines and table rows at the top."""

    def __init__(self, text: str) -> None:
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
        lines = text.lstrip("\ufeff \t\n").split("\n")
        front_matter = markdown.front_matter(lines)
        self.front_matter = _yaml_fields(front_matter[1:-1])
        self.text = _without_comments("\n".join(lines[len(front_matter) :]))
        self.sections = _sections(self.text.split("\n"))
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
    """`**Superseded_By:**` and `superseded by` are one label."""
    words = text.lower().replace("_", " ").replace("-", " ").replace("*", "").split()
    return " ".join(words).strip(":： `")


def labelled(line: str) -> tuple[str, str]:
    """The label and value of `**Status:** Accepted`, `- Status: ...` or `| Status | ... |`."""
    line = line.strip().lstrip("->+ \t")
    if line.startswith("|"):
        label, _, value = line[1:].partition("|")
        value = value.partition("|")[0]
    else:
        label, _, value = line.replace("：", ":", 1).partition(":")
        if value.startswith("//"):
            return "", ""
    label = label_of(label)
    return (label, value.strip(DECORATION)) if value and len(label) <= LONGEST_LABEL else ("", "")


def _head_fields(sections: list[Section]) -> dict[str, str]:
    lines: list[str] = []
    for section in sections[:4]:
        lines += [section.title, *"\n".join(section.paragraphs[:HEAD_LINES]).split("\n")]
    lines = lines[:HEAD_LINES]
    fields: dict[str, str] = {}
    for position, line in enumerate(lines):
        rule, row = (*lines[position + 1 : position + 3], "", "")[:2]
        if "|" in rule and not rule.strip("|-: \t") and "status" in line.lower():
            # A table with its labels across the top.
            for label, value in zip(line.split("|"), row.split("|")):
                fields.setdefault(label_of(label), value.strip(DECORATION))
        else:
            for part in line.split(" · "):
                fields.setdefault(*labelled(part))
    return fields


def _yaml_fields(lines: list[str]) -> dict[str, str]:
    """Each key's value as one text. Nested keys count as top-level ones; lists get commas."""
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    value_indent = -1  # Lines indented further than this go on with the value.
    for line in lines:
        bare, indent = line.strip(), len(line) - len(line.lstrip())
        key, colon, rest = bare.partition(":")
        if 0 <= value_indent < indent:
            value.append(bare)
        elif bare.startswith("- "):
            value.append(f"{_unquoted(bare[2:].strip())},")
        elif colon and not bare.startswith("#"):
            rest = rest.strip()
            value = [] if rest.rstrip("+-") in ("", ">", "|") else [rest]
            value_indent = indent if rest else -1
            fields.setdefault(label_of(_unquoted(key)), value)
    return {key: _unquoted(" ".join(parts).rstrip(",")) for key, parts in fields.items()}


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1].replace('\\"', '"').replace("''", "'")
    return value


def _without_comments(text: str) -> str:
    """A reader of the page does not see HTML comments, so the model should not either."""
    first, *rest = text.split("<!--")
    kept = [first]
    pending: list[str] = []  # What follows an opening that has not been closed yet.
    for before, piece in zip([first, *rest], rest):
        _, closing, after = piece.partition("-->")
        if before.endswith("`") and not pending:
            kept.append(f"<!--{piece}")
        elif closing:
            kept.append(after)
            pending = []
        else:
            pending.append(f"<!--{piece}")
    return "".join(kept + pending)


def _sections(lines: list[str]) -> list[Section]:
    sections = [Section(0, "")]
    paragraph: list[str] = []
    for line, is_code in markdown.with_fences([*lines, ""]):
        bare = line.strip()
        level = markdown.heading(line)[0] if bare[:1] == "#" and not is_code else 0
        is_rule = len(bare) > 2 and not is_code and not bare.strip(bare[0]) and bare[0] in "=-*_"
        if bare and not (level or is_rule or is_code):
            paragraph.append(bare)
            continue
        if is_rule and len(paragraph) == 1 and bare[0] in "=-" and not labelled(paragraph[0])[0]:
            sections.append(Section(1 if bare[0] == "=" else 2, paragraph[0]))
        elif paragraph:
            sections[-1].paragraphs.append("\n".join(paragraph))
        paragraph = []
        if level:
            title = bare.lstrip("#")
            closed = title.rstrip("#")  # `## Title ##`, but not `## C#`
            sections.append(Section(level, (closed if closed.endswith(" ") else title).strip()))
        elif is_code and not bare.startswith(("```", "~~~")):
            sections[-1].code.append(bare)
    return sections
