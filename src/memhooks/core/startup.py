"""What a session's start puts in order, or tells the user, before any feature runs."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.event import Event, Notice
from memhooks.core.project import RULES_FILE
from memhooks.core.session import forget_old_sessions
from memhooks.text.wording import some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs


def prepare(event: Event) -> Outputs:
    yield from _conflict(event)
    yield from _missing_files(event)
    forget_old_sessions(event.project)


def _conflict(event: Event) -> Outputs:
    path = os.path.join(event.project.hooks_folder, "memhooks", "runtime.txt")
    if os.path.isfile(path) and "\n" + "<" * 7 in files.read_text(path):
        yield Notice(
            f"{event.project.shown(path)} has a merge conflict, so its newer side runs. "
            "Resolve the markers, or delete the file and run `memsetup init`.",
            once=True,
        )


def _missing_files(event: Event) -> Outputs:
    """Plain `copier update` deletes our files where git ignores them."""
    project = event.project
    try:
        manifest = files.read_object(os.path.join(project.hooks_folder, "memhooks/manifest.json"))
    except (OSError, MemError):
        return
    home = os.path.dirname(os.path.dirname(project.hooks_folder))
    listed = [] if "plugin" in manifest else manifest.get("files", [])
    missing = [path for path in listed if not os.path.lexists(os.path.join(home, path))]
    told = project.worktree_path("missing-files.txt")
    # Any file but the rules may have been deleted on purpose, so a person is told of those once.
    was_told = os.path.exists(told) and files.read_lines(told) == missing
    if missing and (RULES_FILE in missing or not was_told):
        missing_first = sorted(missing, key=lambda path: path != RULES_FILE)
        yield Notice(
            f"Run `memsetup init` to restore what is missing: {some(missing_first, 12)}.", once=True
        )
        if event.attended:
            files.write_text(told, "\n".join(missing), durable=False)
    elif not missing:
        files.remove(told)
