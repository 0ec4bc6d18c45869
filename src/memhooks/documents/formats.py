"""The kinds of document. To add one, add an entry to FORMATS; the first that fits a file wins."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memhooks.documents.outline import Outline

DECISION_HEADINGS = (
    *("decision outcome", "decision", "decisions", "the decision", "decision and rationale"),
    *("proposed decision", "chosen option", "resolution", "proposal", "proposed solution"),
    *("solution", "outcome", "décision", "decisión", "decisão", "entscheidung", "决策", "決定"),
)
SUMMARY_HEADINGS = ("summary", "tl;dr", "abstract", "overview")


class Format:
    """How to tell a kind of document by its outline and file name, and where its parts are.

    The title is the first of `title_fields` in the front matter, or else the first heading. The
    gist is the first of `gist_fields` there, or of `gist_headings`, or else the opening text.
    """

    def __init__(
        self,
        category: str,
        fits: Callable[[Outline, str], bool],
        title_fields: tuple[str, ...] = ("title",),
        gist_fields: tuple[str, ...] = (),
        gist_headings: tuple[str, ...] = SUMMARY_HEADINGS,
    ) -> None:
        self.category = category
        self.fits = fits
        self.title_fields = title_fields
        self.gist_fields = gist_fields
        self.gist_headings = gist_headings


def _is_memory_note(outline: Outline, name: str) -> bool:
    return "name" in outline.front_matter and "description" in outline.front_matter


def _is_decision_record(outline: Outline, name: str) -> bool:
    labels = {section.label for section in outline.sections}
    has_status = "status" in labels or "status" in outline.fields
    is_named_so = name.lower().startswith("adr") or (name[:1].isdigit() and has_status)
    return is_named_so or not labels.isdisjoint(DECISION_HEADINGS[:2])


FORMATS = (
    # Claude Code's own notes: one fact a file.
    Format("note", _is_memory_note, ("title", "name"), gist_fields=("description",)),
    # Architecture decision records, in Nygard's form, MADR, and their relatives.
    Format("adr", _is_decision_record, gist_headings=(*DECISION_HEADINGS, *SUMMARY_HEADINGS)),
    # Any other Markdown.
    Format("note", lambda *_: True, ("title", "name"), gist_fields=("description", "summary")),
)
