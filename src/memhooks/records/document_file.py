"""A document as a memory. It offers what a record offers, so most code takes either."""

from __future__ import annotations

import os

from memhooks.core import quick_json
from memhooks.documents.status_words import ENDED, SUPERSEDED, UNDECIDED
from memhooks.search.document import split_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Union

    from memhooks.core.settings import Settings
    from memhooks.documents.page import Page
    from memhooks.records.record import Record
    from memhooks.search.document import Document
    from memhooks.search.results import Hit

    Memory = Union[Record, "DocumentFile"]

# The index's key for the documents that replace another.
REPLACING = "document:replaces"
OUTDATED_WEIGHT = 0.7
GIST_SURELY_SHOWN = 200
STEM_LENGTH = 5


class DocumentFile:
    """A whole `file`, or one entry of it, whose `path` and `id` then end in its line.

    `card` is what the index keeps of it, so that a hook need not parse the file.
    """

    is_document = True
    is_capture = unreviewed = in_conflict = private = False
    # A record's life cycle does not apply. What it or its successor says is `stated_status`.
    status = "active"
    source = branch = ""

    def __init__(self, path: str, document_id: str, card: dict[str, Any]) -> None:
        self.path = path
        self.file, self.line = split_line(path)
        self.id = document_id
        self.card = card
        self.category: str = card["category"]
        self.title: str = card["title"]
        self.version: str = card["version"]
        self.tags: list[str] = card["tags"]
        self.related_files: list[str] = card["scope"]
        self.commands: list[str] = []
        # Empty where the status is not plainly one that has a name.
        self.named_status: str = card["status"]
        # The part that matched the search that found it.
        self.passage = ""
        # The document that replaces it, and that one's words, if they are not plain.
        self.successor: DocumentFile | None = None
        self.successor_says = ""
        self.written_at: float | None = None
        self._page: Page | None = None

    @property
    def page(self) -> Page:
        from memhooks.documents.page import Page

        self._page = self._page or Page.read(self.file)
        return self._page

    @property
    def text(self) -> str:
        """The whole text, masked."""
        return str(self.card["text"]) if self.line else self.page.text

    @property
    def claimed_text(self) -> str:
        """The file's text without its dated journal entries, which claim nothing about today."""
        return self.page.without_journal()

    def makes_claim(self, claim: str) -> bool:
        """Whether a name or a path that the file claims to exist is claimed by this part of it."""
        name = claim.rstrip("/").rpartition("/")[2]
        return not self.line or (not self.card["is_dated"] and name in self.text)

    @property
    def stated_status(self) -> str:
        """The status by its name, or else in the document's own words."""
        return self.named_status or str(self.card["written"])

    @property
    def status_is_named(self) -> bool:
        return bool(self.named_status)

    @property
    def is_outdated(self) -> bool:
        return self.named_status in ENDED or bool(self.card["has_ended"])

    @property
    def is_in_force(self) -> bool:
        is_open = self.named_status in UNDECIDED if self.named_status else self.card["written"]
        return not (self.is_outdated or is_open)

    def standing(self) -> list[str]:
        """Short phrases on its status and its successor, for the line that recalls it."""
        status, new = self.named_status, self.successor
        is_named = status and (new or not self.card["replaced_by"])
        own = status if is_named else self.card["written"] and f'status "{self.card["written"]}"'
        if not new:
            return [own] if own else []
        successor = f'{new.id} "{new.title[:60]}"'
        if self.successor_says:
            return [*filter(None, [own]), f'but {successor} says "{self.successor_says}"']
        if status.endswith(SUPERSEDED):
            return [f"{status} by {successor}"]
        return [own, f"{'see' if self.card['replaced_by'] else 'superseded by'} {successor}"]

    @property
    def superseded_by(self) -> str:
        return self.successor.id if self.successor and not self.successor_says else ""

    @property
    def updated_at(self) -> str:
        from memhooks.text.wording import timestamp

        return timestamp(self.seconds("updated_at") or os.path.getmtime(self.file))

    @property
    def data(self) -> dict[str, Any]:
        """The document as `--json` gives it."""
        return {
            "id": self.id,
            "category": self.category,
            "title": self.title,
            "status": self.stated_status,
            "tags": self.tags,
            "updated_at": self.updated_at,
            "superseded_by": self.superseded_by or None,
            "related_files": self.related_files,
            "content": {"gist": self.gist(), "text": self.text},
        }

    def gist(self) -> str:
        return str(self.card["gist"])

    def take_passage(self, hit: Hit) -> None:
        """Unless the title and the gist's opening already show why the document was found."""
        shown = f"{self.title} {self.gist()[:GIST_SURELY_SHOWN]}".lower()
        reasons = [*(word[:STEM_LENGTH] for word in hit.matched), hit.cited.rpartition("/")[2]]
        if any(reason.lower() not in shown for reason in reasons):
            self.passage = hit.passage

    def seconds(self, field: str) -> float | None:
        """The date that the document gives, or else the time at which it was last written."""
        from memhooks.text.wording import seconds_of

        if field not in ("created_at", "updated_at"):
            return None
        stated = seconds_of(f"{self.card['date']}T00:00:00Z") if self.card["date"] else None
        return stated or self.written_at

    def is_expired(self, settings: Settings) -> bool:
        return False

    def missing_files(self, root: str) -> list[str]:
        return []


def card_of(page: Page) -> dict[str, Any]:
    """What is shown of a file or an entry."""
    from memhooks.records.record import plain

    standing = page.standing
    return {
        "category": page.format.category,
        "title": plain(page.title),
        "version": page.version,
        "tags": [plain(tag) for tag in page.tags[:20]],
        "scope": page.scope,
        "date": page.date(),
        "gist": page.gist(),
        "status": standing.status,
        "written": plain(standing.written),
        "has_ended": standing.has_ended,
        "replaces": {reference: plain(how) for reference, how in standing.replaces.items()},
        "replaced_by": standing.replaced_by,
    }


def as_indexed(page: Page) -> Document:
    """A file as the index sees it, with its entries."""
    document = _searchable(page, card_of(page))
    document.key, document.files = REPLACING if page.standing.replaces else "document", page.scope
    for entry in page.entries():
        card = {**card_of(entry), "text": entry.text, "is_dated": entry.is_dated}
        part = document.entries[entry.line] = _searchable(entry, card)
        part.body = "\n".join(entry.headings_above)
        if entry.lead:
            part.title, part.tags = entry.lead, [part.title]
    return document


def _searchable(page: Page, card: dict[str, Any]) -> Document:
    from memhooks.search.document import Document

    return Document(
        card["title"],
        [*card["tags"], *filter(None, [page.description])],
        "",
        card["category"],
        "document",
        active=True,
        weight=OUTDATED_WEIGHT if card["has_ended"] else 1.0,
        links=page.links(),
        passages=page.passages(),
        card=quick_json.dumps(card),
    )
