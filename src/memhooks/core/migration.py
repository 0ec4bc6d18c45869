"""Bringing personal data to where the project now looks for it.

Each step can be repeated, and a file leaves only once its content is in place, so a kill loses
nothing.
"""

from __future__ import annotations

import os

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.core.project import SETUP, personal_folder_in
from memhooks.core.repository import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.core.project import Project

SHARED_BY_WORKTREES = (
    *("decisions", "runbooks", "constraints", "tech-debt", "preferences", "sessions"),
    *("checkpoints", "outbox", "quarantine", "removed", "confirmed"),
    *("waiting", "triage", "recalled", "resolved", "learning", "session-log"),
    *("graph.jsonl", "log.jsonl", "statistics.jsonl", "settled-facts.txt", "written.jsonl"),
)
# The older part of a log, and the graph's unreadable lines.
BESIDE_A_LOG = ("graph.jsonl.", "log.jsonl.", "statistics.jsonl.")
OF_ONE_WORKTREE = ("state", "last-run")
DERIVED = "cache"
LOCK = ".migration.lock"
# In a personal folder: the name of the project that it belongs to, which outlasts a move.
OWNER = ".project"


def move_personal_data(project: Project) -> None:
    """When there is nothing to move, as is usual, this costs a few looks at the disk."""
    if not project.personal_folder or not os.access(project.checkout.common, os.W_OK):
        return
    if "project_name" in project.setup and not os.path.exists(project.personal_path(OWNER)):
        with files.Lock(project.personal_path(LOCK)):
            _adopt_former_folders(project)
    if _is_of_a_removed_worktree(project):
        with files.Lock(project.personal_path(LOCK)):
            if _is_of_a_removed_worktree(project):  # A parallel hook may have been first.
                folder = project.worktree_path()
                os.rename(folder, f"{folder}-{os.urandom(3).hex()}")
    _move_from_the_working_tree(project)


def _is_of_a_removed_worktree(project: Project) -> bool:
    """Git gives a removed worktree's name to the next. What predates this one is not its own."""
    if not project.checkout.is_linked or not os.path.isdir(project.worktree_path()):
        return False
    created = os.path.getmtime(os.path.join(project.checkout.own, "commondir"))
    paths = [project.worktree_path(name) for name in ("", "MEMORY.md", *OF_ONE_WORKTREE)]
    return max(map(os.path.getmtime, filter(os.path.exists, paths))) < created


def _adopt_former_folders(project: Project) -> None:
    """From before the project moved within its repository, or got a repository of its own."""
    checkout = project.checkout
    outer = Checkout(os.path.dirname(checkout.top))
    former = [personal_folder_in(checkout, prefix) for prefix in _former_prefixes(project)]
    if outer.common not in ("", checkout.common):
        prefix = os.path.relpath(project.root, outer.top).replace(os.sep, "/")
        former.append(personal_folder_in(outer, prefix))
    for folder in (each for each in former if os.access(each, os.W_OK)):
        # The owner's name goes last, so that a killed move is taken up again.
        for name in _data_in(folder):
            target = None if name == DERIVED else project.personal_path(name)
            _move(project, os.path.join(folder, name), target, set())
        files.remove(os.path.join(folder, OWNER))
    files.write_text(project.personal_path(OWNER), project.name, durable=False)


def _former_prefixes(project: Project) -> Iterator[str]:
    """The places that have personal data under this project's name, and no set-up any more."""
    checkout = project.checkout
    packages = os.path.join(checkout.common, "memsetup", "packages")
    for name in ["", *(os.listdir(packages) if os.path.isdir(packages) else ())]:
        prefix = name.replace("%2F", "/").replace("%25", "%")
        is_left = not os.path.exists(os.path.join(checkout.top, prefix, SETUP))
        has_data = prefix != checkout.prefix and _data_in(personal_folder_in(checkout, prefix))
        if is_left and has_data and _owner(checkout, prefix) == project.name:
            yield prefix


def _data_in(folder: str) -> set[str]:
    return set(os.listdir(folder) if os.path.isdir(folder) else ()) - {"packages", LOCK, OWNER}


def _owner(checkout: Checkout, prefix: str) -> str:
    """The name of the project that has left this place; none if a sparse checkout hides it."""
    from memhooks.core.git import Git

    git, setup = Git(checkout.top), f"{prefix}/{SETUP}".lstrip("/")
    folder = personal_folder_in(checkout, prefix)
    if (git.ask("ls-files", "-t", "--", setup) or "")[:1] == "S":
        return ""
    if os.path.exists(os.path.join(folder, OWNER)):
        return files.read_text(os.path.join(folder, OWNER))
    # Version 0.2.0 noted no name, but the set-up's last commit has it.
    commit = git.ask("log", "-1", "--format=%H", "--diff-filter=AM", "--", setup)
    try:
        return str(quick_json.loads(git.run("show", f"{commit}:{setup}").decode())["project_name"])
    except (MemError, ValueError, LookupError, TypeError):
        return os.path.basename(prefix)


def _move_from_the_working_tree(project: Project) -> None:
    """Version 0.1.0 kept it in `_memory/local/`, and an older branch or a sandbox still does."""
    for root in dict.fromkeys([project.root, project.main_root]):
        folder = os.path.join(root, "_memory", "local")
        try:
            names = os.listdir(folder)
        except OSError:
            continue
        own = (*OF_ONE_WORKTREE, DERIVED) if root == project.root else ()
        due = [n for n in names if n in (*SHARED_BY_WORKTREES, *own) or n.startswith(BESIDE_A_LOG)]
        is_real = due and not any(map(os.path.islink, (folder, os.path.dirname(folder))))
        if is_real and os.access(folder, os.W_OK):
            with files.Lock(project.personal_path(LOCK)):
                _move_all(project, folder, due)


def _move_all(project: Project, folder: str, names: list[str]) -> None:
    from memhooks.core.git import Git

    # What a branch has committed there is not this person's, and must not outlive that branch.
    tracked = {os.path.normpath(os.path.join(folder, p)) for p in Git(folder).paths("ls-files")}
    for name in names:
        is_own = name in OF_ONE_WORKTREE
        target = project.worktree_path(name) if is_own else project.personal_path(name)
        _move(project, os.path.join(folder, name), None if name == DERIVED else target, tracked)


def _move(project: Project, source: str, target: str | None, tracked: set[str]) -> None:
    if source in tracked or os.path.islink(source) or not os.path.exists(source):
        return
    if os.path.isdir(source):
        for name in os.listdir(source):
            _move(
                project, os.path.join(source, name), target and os.path.join(target, name), tracked
            )
        if not os.listdir(source):
            os.rmdir(source)
    elif target is None:
        files.remove(source)
    elif not os.path.exists(target):
        _rename(source, target)
    elif ".jsonl" in os.path.basename(source) or source.endswith(".txt"):
        files.write_bytes(target, b"".join(dict.fromkeys([*_lines(target), *_lines(source)])))
        files.remove(source)
    else:
        _settle_clash(project, source, target)


def _settle_clash(project: Project, source: str, target: str) -> None:
    """Two files of one name. Both checkpoints stay; of anything else, the newer one counts."""
    from filecmp import cmp

    stem, suffix = os.path.splitext(target)
    unique = f"-{os.urandom(3).hex()}{suffix}"
    if cmp(source, target, shallow=False):
        files.remove(source)
    elif suffix == ".md":
        _rename(source, stem + unique)
    else:
        older = min(source, target, key=os.path.getmtime)
        _rename(older, project.personal_path("quarantine", os.path.basename(stem) + unique))
        if older == target:
            _rename(source, target)


def _rename(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    try:
        files.replace(source, target)
    except OSError:  # The git folder is on another disk.
        import shutil

        part = os.path.join(os.path.dirname(target), ".moving")
        shutil.copy2(source, part)
        files.replace(part, target)
        files.remove(source)


def _lines(path: str) -> list[bytes]:
    if os.path.getsize(path) > 100_000_000:
        raise MemError(f"{path}: too large to merge. Move it out of the way.")
    with open(path, "rb") as file:
        return [line.rstrip(b"\r\n") + b"\n" for line in file if line.strip()]
