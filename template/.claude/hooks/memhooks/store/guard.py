"""Keeping the model's Write and Edit away from records."""

from __future__ import annotations

import os
import shutil

from memhooks import files
from memhooks.errors import MemError
from memhooks.event import Context, Event, Permission
from memhooks.store.record import read_data
from memhooks.store.store import Store
from memhooks.toolkit.hooks import target_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.event import Outputs

ADVICE = (
    "Records are written through `mem`: run `mem draft CATEGORY`, write that draft, then run "
    "`mem create PATH`, or `mem update ID PATH`."
)


def before_write(event: Event) -> Outputs:
    if _record_path(event):
        yield Permission(False, ADVICE)


def after_write(event: Event) -> Outputs:
    from memhooks.store.validation import file_faults
    from memhooks.toolkit.git import Git

    path = _record_path(event)
    if not path or not os.path.isfile(path):
        return
    try:
        faults = file_faults(path, read_data(path))
    except MemError as error:
        faults = [str(error)]
    if not faults:
        return
    if Git(os.path.dirname(path)).paths("ls-files", "--", os.path.basename(path)):
        outcome = "Git tracks it, so it was left in place; tell the user."
    else:
        aside = event.project.lasting(
            "quarantine", f"{files.stem(path)}-{os.urandom(3).hex()}.json"
        )
        os.makedirs(os.path.dirname(aside), exist_ok=True)
        shutil.move(path, aside)
        outcome = f"It was moved to {event.project.shown(aside)}."
    text = f"The record that you wrote is invalid. {outcome} {ADVICE}"
    yield Context("a record's faults", text, stored="\n".join(faults[:10]))


def _record_path(event: Event) -> str | None:
    """The record that a call writes. Letter case is ignored, as some file systems do."""
    target = target_of(event)
    if event.text("tool_name") not in ("Write", "Edit") or not target.lower().endswith(".json"):
        return None
    spelled = os.path.join(event.text("cwd"), event.text("tool_input", "file_path"))
    parents = {os.path.realpath(os.path.dirname(path)).casefold() for path in (target, spelled)}
    for folder, (_, source) in Store(event.project).folders.items():
        if os.path.realpath(folder).casefold() in parents:
            is_ours = not source and files.is_within(
                target.casefold(), os.path.realpath(folder).casefold()
            )
            return target if is_ours or event.name == "PreToolUse" else None
    return None
