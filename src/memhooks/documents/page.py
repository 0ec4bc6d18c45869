"""One Markdown document: its title, status and date, and the passage that matters."""

from __future__ import annotations

import re

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.documents.dates import latest_day
from memhooks.documents.formats import FORMATS
from memhooks.documents.names import name_of
from memhooks.documents.outline import Outline, Section, labelled
from memhooks.documents.status import Standing
from memhooks.text.secrets import mask
from memhooks.text.sentences import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

FILE_LIMIT = 500_000
LONGEST_TITLE = 200
SHORTEST_GIST = 40
LONGEST_GIST = 700
PASSAGE_LENGTH = 400
DATE_FIELDS = ("last updated", "updated", "modified", "last modified", "date", "created")
# Sections about the document, not about its subject.
PAPERWORK = (
    *("status", "date", "changelog", "change log", "revision history", "release history"),
    *("revisions", "table of contents"),
)
PAPERWORK_LABELS = {*DATE_FIELDS, "status", "author", "authors", "deciders", "tags", "revision"}
SHORTEST_INDEX = 3
LINK = r"\[\[([^\[\]|#\n]{1,200})[^\[\]\n]{0,200}\]\]|\]\(([^()#:\s]{1,300}\.md)[)#]"


class Page:
    """Secrets are masked before the text is divided, so that no piece holds a part of one."""

    def __init__(self, text: str, file_name: str) -> None:
        self.file_name = file_name
        self.text = mask(text)
        self.outline = Outline(self.text)
        self.format = next(form for form in FORMATS if form.fits(self.outline, file_name))
        self.standing = Standing(self.outline)
        self.title = self._title()[:LONGEST_TITLE]

    @classmethod
    def read(cls, path: str) -> Page:
        text = files.read_text(path, FILE_LIMIT, errors="replace")
        if "\0" in text:
            raise MemError(f"{path}: not UTF-8 text, as it holds NUL bytes")
        return cls(text, name_of(path))

    @property
    def description(self) -> str:
        return self._front_matter(self.format.gist_fields)

    @property
    def tags(self) -> list[str]:
        listed = self.outline.field("tags", "topics", "keywords").strip("[]").split(",")
        return [tag for item in listed if (tag := item.strip(" \"'`"))]

    def date(self) -> str:
        """The day that the document gives for itself, as YYYY-MM-DD, or nothing."""
        places = [self.outline.field(label) for label in DATE_FIELDS]
        places += [" ".join(self.outline.under(label)) for label in PAPERWORK]
        return next(filter(None, map(latest_day, [*places, self.file_name])), "")

    def is_index(self) -> bool:
        """Whether it does little but list other documents, or has nothing to say."""
        lines = [
            line
            for section in self.outline.sections
            for paragraph in section.paragraphs
            for line in paragraph.split("\n")
        ]
        entries = sum(line[0] in "-*+|0123456789" and ".md)" in line for line in lines)
        is_list = entries >= max(SHORTEST_INDEX, 0.6 * len(lines)) and not self.standing.status
        return not self.description and (is_list or not self.outline.text.strip())

    def gist(self) -> str:
        """The decision or the description; failing those, how the text opens."""
        paragraphs = [self.description] if self.description else []
        paragraphs = paragraphs or self.outline.under(*self.format.gist_headings)
        if not self.description and len(" ".join(paragraphs)) < SHORTEST_GIST:
            sections = self._subject_sections()
            opening = [text for section in sections for text in _own_paragraphs(section)]
            paragraphs = list(dict.fromkeys([*paragraphs, *opening]))
        text = plain("\n".join(paragraphs[:30]))
        return text if len(text) <= LONGEST_GIST else f"{text[:LONGEST_GIST].rstrip()}…"

    def passages(self) -> list[str]:
        """The text on the subject in short pieces, each led by its section's heading."""
        pieces = []
        for section in self._subject_sections():
            lead = f"{plain(section.title).rstrip(':.')}: " if section.level > 1 else ""
            blocks = [*map(plain, _own_paragraphs(section)), "\n".join(section.code)]
            texts = list(_packed(filter(None, blocks)))
            pieces += [lead + text for text in texts] or [lead.rstrip(": ")]
        return [piece for piece in pieces if piece]

    def links(self) -> list[str]:
        """The other documents that it links to, by file name or note name."""
        found = re.findall(LINK, self.outline.text)
        return list(dict.fromkeys(note or linked for note, linked in found))

    def _title(self) -> str:
        headings = (section for section in self.outline.sections[1:2])
        own = (s.title for s in headings if s.level == 1 or s.label not in self._part_labels())
        title = self._front_matter(self.format.title_fields) or next(own, "")
        stem = self.file_name.rpartition(".")[0].replace("_", "-")
        from_name = " ".join(word for word in stem.split("-") if not word.isdigit())
        return _unnumbered(plain(title)) or _unnumbered(from_name) or stem

    def _part_labels(self) -> tuple[str, ...]:
        return (*PAPERWORK, *self.format.gist_headings, "context", "context and problem statement")

    def _front_matter(self, labels: tuple[str, ...]) -> str:
        return next(filter(None, map(self.outline.front_matter.get, labels)), "")

    def _subject_sections(self) -> list[Section]:
        return [section for section in self.outline.sections if section.label not in PAPERWORK]


def plain(text: str) -> str:
    """Markdown without what only costs room: link targets, bold marks and table rules."""
    if "](" in text:
        text = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    lines = (line.lstrip("> ") for line in text.split("\n") if line.strip("|-: \t"))
    parts = "\n".join(lines).split("`")
    parts[::2] = [part.replace("**", "") for part in parts[::2]]
    return "`".join(parts)


def _packed(blocks: Iterable[str]) -> Iterator[str]:
    """Short paragraphs joined and long ones divided, at a sentence's or an item's end."""
    piece = ""
    for block in blocks:
        for part in sentences(block):
            if piece and len(piece) + len(part) > PASSAGE_LENGTH:
                yield piece
                piece = ""
            piece = f"{piece} {part}" if piece else part
        if len(piece) > PASSAGE_LENGTH // 2:
            yield piece
            piece = ""
    if piece:
        yield piece


def _own_paragraphs(section: Section) -> list[str]:
    return [text for text in section.paragraphs if section.level > 1 or not _is_paperwork(text)]


def _is_paperwork(paragraph: str) -> bool:
    return any(labelled(line)[0] in PAPERWORK_LABELS for line in paragraph.split("\n")[:8])


def _unnumbered(title: str) -> str:
    """`ADR-0012: Use X`, `ADR 12 — Use X` and `12. Use X` are all `Use X`; `12 factors` stays."""
    has_prefix = title[:3].lower() == "adr" and not title[3:4].isalpha()
    rest = title[3:].lstrip(" -_#") if has_prefix else title
    after_number = rest.lstrip("0123456789")
    is_marked = after_number.lstrip()[:2] in (". ", ": ", "- ", "— ", "– ") or rest[:1] == "0"
    if (after_number != rest and (has_prefix or is_marked)) or (has_prefix and rest[:1] == ":"):
        return after_number.lstrip(" .:-—–").strip()
    return title.strip()
