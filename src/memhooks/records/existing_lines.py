"""How much of today's code a new check would call a mistake."""

from __future__ import annotations

import os
import time

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.records.checks import covers, failing_lines, usable_check
from memhooks.text.wording import counted, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.records.record import Record

SECONDS = 3
PLACES_NAMED = 3


def existing_matches(root: str, record: Record) -> str:
    """A sentence for whoever saves or shares the record; empty if it has no check on added text."""
    if (check := usable_check(record)).get("on") != "added_text":
        return ""
    deadline, at_least = time.monotonic() + SECONDS, ""
    places: list[str] = []
    if not (names := Git(root).paths("ls-files", "--cached", "--others", "--exclude-standard")):
        return ""  # Outside git, nothing says which files are the project's.
    for name in names:
        if time.monotonic() > deadline:
            at_least = "at least "
            break
        if covers(record, name) and not os.path.islink(path := os.path.join(root, name)):
            try:
                places += (f"{name}:{n + 1}" for n in failing_lines(check, files.read_text(path)))
            except (OSError, MemError):
                continue  # Deleted, binary or huge.
    where = f": {some(places, PLACES_NAMED)}. Only added lines are refused" if places else ""
    return f"Its check matches {at_least}{counted(len(places), 'existing line')}{where}."
