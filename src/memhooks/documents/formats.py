"""The kinds of document. To add one, add an entry to FORMATS; the first that fits a file wins."""

from __future__ import annotations

from memhooks.documents.names import number_in, stem_of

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
# Headings that name a part of any document, and not its subject.
PART_HEADINGS = (
    *DECISION_HEADINGS,
    *SUMMARY_HEADINGS,
    *("status", "date", "context", "context and problem statement", "motivation", "background"),
    *("introduction", "problem", "symptom", "symptoms", "root cause", "cause", "fix", "rationale"),
    *("consequences", "alternatives", "example", "examples", "why", "references", "changelog"),
)
COLLECTION_WORDS = ("lessons", "learnings", "decisions", "decisionlog", "gotchas", "pitfalls")
NEVER = 10**9


class Format:
    """How to tell a kind of document by its outline and file name, and where its parts are.

    The title is the first of `title_fields` in the front matter, or else the first heading. The
    gist is the first of `gist_fields` there, or of `gist_headings`, or else the opening text. A
    file of more than `divided_from` characters is recalled an entry at a time.
    """

    def __init__(
        self,
        category: str,
        fits: Callable[[Outline, str], bool],
        title_fields: tuple[str, ...] = ("title", "name"),
        gist_fields: tuple[str, ...] = (),
        gist_headings: tuple[str, ...] = SUMMARY_HEADINGS,
        divided_from: int = NEVER,
    ) -> None:
        self.category = category
        self.fits = fits
        self.title_fields = title_fields
        self.gist_fields = gist_fields
        self.gist_headings = gist_headings
        self.divided_from = divided_from


def _is_memory_note(outline: Outline, name: str) -> bool:
    return "name" in outline.front_matter and "description" in outline.front_matter


def _is_collection(outline: Outline, name: str) -> bool:
    labels = [section.label for section in outline.sections]
    words = stem_of(name).replace("_", "-").replace("decision-log", "decisions").split("-")
    is_named_so = len(words) <= 3 and any(word in COLLECTION_WORDS for word in words)
    return not number_in(name) and (is_named_so or labels.count("decision") > 1)


def _is_decision_record(outline: Outline, name: str) -> bool:
    labels = {section.label for section in outline.sections}
    has_status = "status" in labels or "status" in outline.fields
    is_named_so = name.lower().startswith("adr") or (bool(number_in(name)) and has_status)
    return is_named_so or not labels.isdisjoint(DECISION_HEADINGS[:2])


def _has_one_subject(outline: Outline, name: str) -> bool:
    labels = {section.label for section in outline.sections}
    is_write_up = not labels.isdisjoint(("motivation", "problem", "solution", "root cause"))
    return is_write_up or bool(number_in(name))


# Architecture decision records, in Nygard's form, MADR, and their relatives.
DECISION = Format("adr", _is_decision_record, gist_headings=(*DECISION_HEADINGS, *SUMMARY_HEADINGS))
# One file of many lessons or decisions.
COLLECTION = Format("note", _is_collection, divided_from=0)
FORMATS = (
    # Claude Code's own notes: one fact a file.
    Format("note", _is_memory_note, gist_fields=("description",)),
    COLLECTION,
    DECISION,
    # An RFC, or the account of one problem and its solution.
    Format(
        "note",
        _has_one_subject,
        gist_fields=("description", "summary"),
        gist_headings=(*SUMMARY_HEADINGS, "solution", "resolution", "fix"),
    ),
    # Any other text, such as a rule, a guide or a page of a memory bank.
    Format("note", lambda *_: True, gist_fields=("description", "summary"), divided_from=1500),
)
