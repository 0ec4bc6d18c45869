"""Keeping the model's file tools away from records."""

from __future__ import annotations

import os
import shutil

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.event import Context, Event, Permission
from memhooks.records.record import FILE_LIMIT, read_data
from memhooks.records.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs

ADVICE = (
    "Records are written through `mem`: run `mem draft CATEGORY`, write that draft, then run "
    "`mem create PATH`, or `mem update ID PATH`."
)
CONFLICT_ADVICE = (
    "This record has a merge conflict. Run `mem resolve`: it merges the two sides field by field, "
    "and says how to choose where they clash."
)


def before_write(event: Event) -> Outputs:
    for path in filter(None, (_record_path(event, spelled) for spelled in event.tool.paths)):
        yield Permission(False, CONFLICT_ADVICE if _is_in_conflict(path) else ADVICE)


def after_write(event: Event) -> Outputs:
    for spelled in event.tool.paths:
        path = _record_path(event, spelled)
        if path and os.path.isfile(path):
            yield from _judge_written(event, path)


def _is_in_conflict(path: str) -> bool:
    try:
        return "\n" + "<" * 7 in "\n" + files.read_text(path, FILE_LIMIT)
    except (OSError, MemError):
        return False


def _judge_written(event: Event, path: str) -> Outputs:
    from memhooks.core.git import Git
    from memhooks.records.validation import file_faults

    try:
        faults = file_faults(path, read_data(path))
    except MemError as error:
        faults = [str(error)]
    if not faults:
        return
    if Git(os.path.dirname(path)).paths("ls-files", "--", os.path.basename(path)):
        outcome = "Git tracks it, so it was left in place; tell the user."
    else:
        aside = event.project.personal_path(
            "quarantine", f"{files.stem(path)}-{os.urandom(3).hex()}.json"
        )
        os.makedirs(os.path.dirname(aside), exist_ok=True)
        shutil.move(path, aside)
        outcome = f"It was moved to {event.project.shown(aside)}."
    text = f"The record that you wrote is invalid. {outcome} {ADVICE}"
    yield Context("a record's faults", text, stored="\n".join(faults[:10]))


def _record_path(event: Event, spelled: str) -> str | None:
    """The record that a call writes. Letter case is ignored, as some file systems do."""
    target = os.path.realpath(spelled)
    if not target.lower().endswith(".json"):
        return None
    parents = {os.path.realpath(os.path.dirname(path)).casefold() for path in (target, spelled)}
    for folder, (_, source) in Store(event.project).folders.items():
        real = os.path.realpath(folder).casefold()
        # A file in a subfolder would be a record that nothing reads.
        if any(files.is_within(parent, real) for parent in parents):
            is_ours = not source and files.is_within(target.casefold(), real)
            return target if is_ours or event.name == "PreToolUse" else None
    return None
