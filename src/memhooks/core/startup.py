"""What a session's start puts in order, or tells the user, before any feature runs."""

from __future__ import annotations

import os
import time

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.event import Context, Event, Notice
from memhooks.core.project import RULES_FILE, Project
from memhooks.core.repository import Checkout
from memhooks.core.session import forget_old_sessions
from memhooks.text.wording import DAY, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs


def prepare(event: Event) -> Outputs:
    yield from _conflict(event)
    yield from _missing_files(event)
    yield from _rules_for_a_bare_worktree(event)
    if os.path.isdir(event.project.memory("local")):
        event.project.local()  # It hides itself from git again, if its ignore file is gone.
    _note_whether_ignored(event.project)
    forget_old_sessions(event.project)
    _clear_leftovers(event.project)


def _note_whether_ignored(project: Project) -> None:
    """Plain Copier would overwrite files that git ignores. It cannot ask git, but sees a note."""
    cache = os.path.join(project.hooks_folder, "memhooks", "__pycache__")
    ignored, seen = (os.path.join(cache, f"{word}-by-git") for word in ("ignored", "seen"))
    rules = os.path.join(project.checkout.top or project.root, ".gitignore")
    due = max(time.time() - DAY, os.path.getmtime(rules) if os.path.exists(rules) else 0)
    is_known = os.path.exists(seen) and os.path.getmtime(seen) > due
    if not is_known and files.is_within(cache, project.root) and os.access(cache, os.W_OK):
        from memhooks.core.git import Git

        is_ignored = Git(project.root, variables={}).ask(
            "check-ignore", project.launcher, RULES_FILE
        )
        files.remove(seen if is_ignored else ignored)
        files.write_text(ignored if is_ignored else seen, "", durable=False)


def _rules_for_a_bare_worktree(event: Event) -> Outputs:
    """Where git ignores our rules file, the client finds none in a new worktree."""
    project = event.project
    start = Checkout(event.start_folder or project.root)
    is_elsewhere = start.is_linked and start.top != Checkout(project.home).top
    lacks_them = not os.path.exists(os.path.join(start.top, project.checkout.prefix, RULES_FILE))
    if is_elsewhere and lacks_them and (text := project.memory_rules()):
        yield Context("memsetup's rules", text, source=os.path.join(project.home, RULES_FILE))


def _clear_leftovers(project: Project) -> None:
    """What killed writes left in the git folder, and the index of each worktree that is gone."""
    common = project.checkout.common
    if not (project.personal_folder and os.access(common, os.W_OK)):
        return
    for entry in os.scandir(common):
        is_ours = entry.name.startswith(".memsetup-") and entry.name.endswith(".tmp")
        if is_ours and time.time() - entry.stat().st_mtime > DAY:
            files.remove(entry.path)
    worktrees = project.personal_path("worktrees")
    for name in os.listdir(worktrees) if os.path.isdir(worktrees) else ():
        if not os.path.exists(os.path.join(common, "worktrees", name)):
            for path in files.listing(os.path.join(worktrees, name, "cache"), ""):
                files.remove(path)


def _conflict(event: Event) -> Outputs:
    path = os.path.join(event.project.hooks_folder, "memhooks", "runtime.txt")
    with open(path, "rb") as file:  # Decoding it all would slow each start.
        has_markers = b"\n" + b"<" * 7 in file.read()
    if has_markers:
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
