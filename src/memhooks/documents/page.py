"""One document, or one entry of a long one: its title, status and date, and its passages."""

from __future__ import annotations

import re
from zlib import crc32

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.documents import entries
from memhooks.documents.dates import has_date, latest_day
from memhooks.documents.formats import COLLECTION, DECISION, FORMATS, PART_HEADINGS
from memhooks.documents.markup import plain
from memhooks.documents.names import name_of, number_in
from memhooks.documents.outline import Outline, Section, labelled
from memhooks.documents.status import LABELS, Standing
from memhooks.search.document import FILE_LIMIT
from memhooks.text import secrets
from memhooks.text.sentences import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

LONGEST_TITLE = 200
SHORTEST_GIST = 40
LONGEST_GIST = 700
PASSAGE_LENGTH = 400
DATE_FIELDS = (
    *("last updated", "updated", "modified", "last modified", "date", "created", "start date"),
)
# Where a rule of Cursor, Kiro, Copilot or Claude Code names the files that it applies to.
SCOPE_FIELDS = ("globs", "filematchpattern", "applyto", "paths")
# Sections about the document, not about its subject.
PAPERWORK = (
    *LABELS,
    *("date", "changelog", "change log", "revision history", "release history", "revisions"),
    *("table of contents", "contents"),
)
PAPERWORK_LABELS = {*DATE_FIELDS, *LABELS, "author", "authors", "deciders", "tags", "revision"}
SHORTEST_INDEX = 3
LINK = r"\[\[([^\[\]|#\n]{1,200})[^\[\]\n]{0,200}\]\]|\]\(([^()#:\s]{1,300}\.md)[)#]"


class Page:
    """Secrets are masked before the text is divided, so that no piece holds a part of one.

    A long file has `entries`. Its own title, status and passages are then those of its opening.
    """

    longest_gist = LONGEST_GIST
    # The package whose own rule it is, as `web/` for a file in `web/.cursor/rules`.
    home = ""

    def __init__(self, text: str, file_name: str) -> None:
        self.file_name = file_name
        self.text = _masked(text)
        self.version = f"{crc32(self.text.encode(errors='replace')):08x}"
        self._lines = (
            self.text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
        )
        self.outline = self._whole = Outline("\n".join(self._lines), file_name)
        self.format = next(form for form in FORMATS if form.fits(self.outline, file_name))
        self.title = self._title()[:LONGEST_TITLE]
        self._spans: list[entries.Span] = []
        if len(self.text) > self.format.divided_from:
            self._spans = entries.spans(self.outline, self.format is COLLECTION)
        if self._spans:
            self.outline = Outline("\n".join(self._lines[: self._spans[0].end]), file_name)
        self.standing = Standing(self.outline)

    @classmethod
    def read(cls, path: str) -> Page:
        text = files.read_text(path, FILE_LIMIT)
        if "\0" in text:
            raise MemError(f"{path}: not UTF-8 text, as it holds NUL bytes")
        return cls(text, name_of(path))

    @property
    def description(self) -> str:
        return self._front_matter(self.format.gist_fields)

    @property
    def tags(self) -> list[str]:
        return _items(self.outline.field("tags", "topics", "keywords"))

    @property
    def scope(self) -> list[str]:
        """The globs of the files to which a rule applies."""
        is_by_file = self._front_matter(("inclusion",)).lower() in ("", "filematch")
        globs = _items(self._front_matter(SCOPE_FIELDS)) if is_by_file else []
        return [
            glob if glob.startswith(self.home) else self.home + "**/" * ("/" not in glob) + glob
            for glob in globs
        ]

    def entries(self) -> list[Entry]:
        if not self._spans:
            return []
        journal, day = self._journal_lines(), self.date()
        found = (
            Entry(self, span, self._whole, span.start in journal, day) for span in self._spans[1:]
        )
        with_text = [entry for entry in found if entry.gist()]
        by_number = {number_in(entry.heading): entry for entry in with_text}
        for new in with_text:
            for number in filter(None, new.standing.replaces.keys() & by_number.keys()):
                old = by_number[number].standing
                old.status = ""
                old.written += f" (but line {new.line} says: {new.standing.written})"
        return with_text

    def without_journal(self) -> str:
        """The text with empty lines in place of its dated entries, which only tell of their day."""
        journal = self._journal_lines()
        return "\n".join("" if at in journal else line for at, line in enumerate(self._lines))

    def date(self) -> str:
        """The day that the document gives for itself, as YYYY-MM-DD, or nothing."""
        places = [self.outline.field(label) for label in DATE_FIELDS]
        places += [" ".join(self.outline.under(label)) for label in PAPERWORK]
        return next(filter(None, map(latest_day, [*places, self.file_name])), "")

    def is_index(self) -> bool:
        """Whether it does little but list other documents, or has nothing to say."""
        lines = [
            line
            for section in self._whole.sections
            for paragraph in section.paragraphs
            for line in paragraph.split("\n")
        ]
        links = sum(line[0] in "-*+|0123456789" and ".md)" in line for line in lines)
        is_list = links >= max(SHORTEST_INDEX, 0.6 * len(lines)) and not self.standing.status
        return not self.description and (is_list or not any(self._whole.lines))

    def gist(self) -> str:
        """The decision or the description; failing those, how the text opens."""
        paragraphs = [self.description] if self.description else []
        paragraphs = paragraphs or self.outline.under(*self.format.gist_headings)
        is_too_little = not self.description and len(" ".join(paragraphs)) < SHORTEST_GIST
        # A rule's description says when it applies, and not what to do.
        if is_too_little or self.scope or self.file_name.lower().endswith(".mdc"):
            paragraphs = list(dict.fromkeys([*paragraphs, *self._opening()]))
        prose = [text for text in paragraphs if not text.startswith(("|", "+-"))]
        text = plain("\n".join((prose if len("".join(prose)) > SHORTEST_GIST else paragraphs)[:30]))
        return text if len(text) <= self.longest_gist else f"{text[: self.longest_gist].rstrip()}…"

    def passages(self) -> list[str]:
        """The text on the subject in short pieces, each led by its section's heading."""
        pieces = []
        for section in _on_the_subject(self.outline):
            lead = f"{plain(section.title).rstrip(':.')}: " if section.level > 1 else ""
            blocks = [*map(plain, _own_paragraphs(section)), "\n".join(section.code)]
            texts = list(_packed(filter(None, blocks)))
            pieces += [lead + text for text in texts] or [lead.rstrip(": ")]
        return [piece for piece in pieces if piece]

    def links(self) -> list[str]:
        """The other documents that it links to, by file name or note name."""
        found = re.findall(LINK, "\n".join(self.outline.lines))
        return list(dict.fromkeys(note or linked for note, linked in found))

    def _opening(self) -> list[str]:
        """A divided file's opening text is its gist, unless it is a rule that comes by file."""
        sections = _on_the_subject(self._whole if self.scope else self.outline)
        return [text for section in sections for text in _own_paragraphs(section)]

    def _journal_lines(self) -> set[int]:
        if self.format is DECISION:
            return set()
        is_journal = has_date(self.file_name)
        return set(range(len(self._lines))) if is_journal else entries.journal_lines(self._whole)

    def _title(self) -> str:
        headings = (section for section in self.outline.sections[1:2])
        own = (s.title for s in headings if s.label not in (*PAPERWORK, *PART_HEADINGS))
        title = self._front_matter(self.format.title_fields) or next(own, "")
        stem = self.file_name.rpartition(".")[0].replace("_", "-")
        from_name = " ".join(word for word in stem.split("-") if not word.isdigit())
        return _unnumbered(plain(title)) or _unnumbered(from_name) or stem

    def _front_matter(self, labels: tuple[str, ...]) -> str:
        return next(filter(None, map(self.outline.front_matter.get, labels)), "")


class Entry(Page):
    """A section or a list item of a long file, from `line` on. Its title is its nearest heading."""

    longest_gist = entries.LONGEST_ENTRY

    def __init__(
        self, file: Page, span: entries.Span, whole: Outline, is_dated: bool, file_day: str
    ) -> None:
        lines = whole.lines[span.start : span.end]
        self.line = span.start + 1
        self.is_dated = is_dated
        self.version = file.version
        self.text = "\n".join(lines).strip()
        self.file_name = ""
        *self.headings_above, self.heading = [file.title, *span.headings]
        self.title = _unnumbered(self.heading)[:LONGEST_TITLE] or file.title
        # What an item opens with stands for the title that it lacks.
        self.lead = "".join(sentences(plain(lines[0]))[:1])[:LONGEST_TITLE] if span.is_item else ""
        # With its heading made the title, it reads like a file of its own.
        first = re.sub(r"^\s*[-*+]\s+", "", re.sub(r"^#+", "#", lines[0]))
        self.outline = self._whole = Outline("\n".join([first, *lines[1:]]))
        self.format = DECISION if DECISION.fits(self.outline, self.heading[:3]) else file.format
        self.standing = Standing(self.outline)
        self._day = latest_day(" ".join([lines[0][:40], *span.headings])) or file_day

    def date(self) -> str:
        return super().date() or self._day

    def _opening(self) -> list[str]:
        """All of it, with its parts' headings and its code."""
        paragraphs = []
        for section in _on_the_subject(self.outline):
            paragraphs += [f"{section.title.rstrip(':')}:"] if section.level > 1 else []
            for text in section.paragraphs:
                own = (line for line in text.split("\n") if not _is_paperwork(line))
                paragraphs.append("\n".join(own))
            paragraphs += [f"`{' '.join(section.code)}`"] if section.code else []
        return paragraphs


def _masked(text: str) -> str:
    """A secret of several lines leaves its line breaks, so that entries keep their numbers."""
    pieces, end = [], 0
    for secret in secrets.find(text):
        breaks = "\n" * text.count("\n", secret.start, secret.end)
        pieces += [text[end : secret.start], secrets.MASK, breaks]
        end = secret.end
    return "".join([*pieces, text[end:]])


def _items(listed: str) -> list[str]:
    """The items of a list with commas. A comma in braces belongs to a glob."""
    items = re.findall(r"(?:\{[^{}]*\}|[^,])+", listed.strip().removeprefix("[").removesuffix("]"))
    return [item for text in items if (item := text.strip(" \"'`"))]


def _on_the_subject(outline: Outline) -> list[Section]:
    return [section for section in outline.sections if section.label not in PAPERWORK]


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
    """`ADR-0012: Use X`, `RFC 12 — Use X` and `12. Use X` are all `Use X`; `12 factors` stays."""
    number = r"(?i)(?:adr|rfc)(?:[-_ #]*\d+\b|:)|0\d+\b|\d+ ?[-.:—–] "
    found = re.match(number, title)
    return title[found.end() :].lstrip(" .:-—–") if found else title.strip()
