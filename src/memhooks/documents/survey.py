"""Telling a person which documents were found, and where more may lie."""

from __future__ import annotations

import os
from collections import Counter
from shlex import quote

from memhooks.documents.finding import Finder
from memhooks.text.wording import counted, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.documents.library import Library

PLACES_NAMED = 6
# These often hold what an agent should know, but as often a product's manual.
LIKELY_PLACES = (
    *("docs", "doc", "documentation", "wiki", "notes", "specs", "design", "runbooks", "knowledge"),
    *(".kiro/specs", ".claude/docs", ".ai", "CONTRIBUTING.md", "CONTRIBUTING.rst"),
    *(".github/CONTRIBUTING.md", "ARCHITECTURE.md", "CONVENTIONS.md", "DEVELOPMENT.md"),
)


def counts(library: Library) -> dict[str, int]:
    """How many documents each folder holds. This reads them, to leave out what is unfit."""
    paths = filter(library.read, library.paths(afresh=True))
    return dict(Counter(library.id_of(os.path.dirname(path)) for path in paths))


def describe(library: Library, found: dict[str, int]) -> list[str]:
    """Lines on the `counts` that were found, on skipped formats, and on other likely places."""
    parts = [
        f"{counted(count, 'document')} in {'the top folder' if folder == '.' else folder}"
        for folder, count in sorted(found.items(), key=lambda each: -each[1])
    ]
    lines = [f"Found {some(parts, PLACES_NAMED) or 'no documents'} to recall."]
    finder = Finder(library.project)
    if unread := [library.id_of(path) for path in dict.fromkeys(finder.unread)]:
        formats = "only Markdown and reStructuredText are read"
        lines.append(f"Skipped {some(unread, PLACES_NAMED)}: another format; {formats}.")
    more = {}
    for place in LIKELY_PLACES:
        if new := set(finder.matching(place)) - set(finder.paths):
            more[library.id_of(min(new))[: len(place)]] = len(new)
    if more:
        places = ", ".join(f"{place} ({counted(count, 'file')})" for place, count in more.items())
        command = f"memsetup add-documents {' '.join(map(quote, more))}"
        lines.append(f"More may be worth recalling in {places}. To add them: {command}")
    return lines
