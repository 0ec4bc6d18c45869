"""A Markdown document as a memory. It offers what a record offers, so most code takes either."""

from __future__ import annotations

import os

from memhooks.core import quick_json
from memhooks.documents.status_words import ENDED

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
    """`card` is what the index keeps of a document, so that a hook need not parse the file."""

    is_document = True
    is_capture = unreviewed = in_conflict = False
    # A record's life cycle does not apply. What it or its successor says is `stated_status`.
    status = "active"
    source = branch = ""

    def __init__(self, path: str, document_id: str, card: dict[str, Any]) -> None:
        self.path = path
        self.id = document_id
        self.card = card
        self.private = os.path.isabs(document_id)
        self.category: str = card["category"]
        self.title: str = card["title"]
        self.version: str = card["version"]
        self.stated_status: str = card["status"]
        self.tags: list[str] = card["tags"]
        self.related_files: list[str] = []
        self.commands: list[str] = []
        # The part that matched the search that found it, and the document that replaces it.
        self.passage = ""
        self.successor: DocumentFile | None = None
        self.committed_at: float | None = None
        self._page: Page | None = None

    @classmethod
    def of(cls, path: str, document_id: str, page: Page) -> DocumentFile:
        from zlib import crc32

        from memhooks.records.record import plain

        card = {
            "category": page.format.category,
            "title": plain(page.title),
            "version": f"{crc32(page.text.encode(errors='replace')):08x}",
            "status": page.standing.status,
            "tags": [plain(tag) for tag in page.tags[:20]],
            "date": page.date(),
            "gist": page.gist(),
            "replaced_by": page.standing.replaced_by,
            "replaces": page.standing.replaces,
            "replaces_in_part": page.standing.replaces_in_part,
        }
        document = cls(path, document_id, card)
        document._page = page
        return document

    @property
    def page(self) -> Page:
        from memhooks.documents.page import Page

        self._page = self._page or Page.read(self.path)
        return self._page

    @property
    def text(self) -> str:
        """The whole Markdown, masked."""
        return self.page.text

    @property
    def is_outdated(self) -> bool:
        return self.stated_status in ENDED

    @property
    def superseded_by(self) -> str:
        return self.successor.id if self.successor else ""

    @property
    def updated_at(self) -> str:
        from memhooks.text.wording import timestamp

        return timestamp(self.seconds("updated_at"))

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
        """The date that the document gives, or else git's, as a clone makes every file new."""
        from memhooks.text.wording import seconds_of

        if field not in ("created_at", "updated_at"):
            return None
        stated = seconds_of(f"{self.card['date']}T00:00:00Z") if self.card["date"] else None
        try:
            return stated or self.committed_at or os.path.getmtime(self.path)
        except OSError:
            return None

    def is_expired(self, settings: Settings) -> bool:
        return False

    def missing_files(self, root: str) -> list[str]:
        return []

    def document(self) -> Document:
        """The document as the index sees it."""
        from memhooks.search.document import Document

        page = self.page
        return Document(
            self.title,
            [*self.tags, *filter(None, [page.description])],
            "",
            self.category,
            REPLACING if page.standing.replaces else f"document:{self.id}",
            active=True,
            weight=OUTDATED_WEIGHT if self.is_outdated else 1.0,
            links=page.links(),
            passages=page.passages(),
            card=quick_json.dumps(self.card),
        )
