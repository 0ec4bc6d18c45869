"""Moving personal data from `_memory/local/` into the git folder.

Version 0.1.0 kept it in the working tree, and an older branch or a sandbox still writes it there.
Each step can be repeated, and a file leaves only once its content is in place, so a kill loses
nothing.
"""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project

SHARED_BY_WORKTREES = (
    *("decisions", "runbooks", "constraints", "tech-debt", "preferences", "sessions"),
    *("checkpoints", "outbox", "quarantine", "removed", "confirmed"),
    *("waiting", "triage", "recalled", "resolved"),
    *("graph.jsonl", "log.jsonl", "statistics.jsonl", "settled-facts.txt", "written.jsonl"),
)
# The older part of a log, and the graph's unreadable lines.
BESIDE_A_LOG = ("graph.jsonl.", "log.jsonl.", "statistics.jsonl.")
OF_ONE_WORKTREE = ("state", "last-run")
DERIVED = "cache"


def move_personal_data(project: Project) -> None:
    """When there is nothing to move, as is usual, this costs one look at a folder."""
    if not project.personal_folder:
        return
    for root in dict.fromkeys([project.root, project.main_root]):
        folder = os.path.join(root, "_memory", "local")
        try:
            names = os.listdir(folder)
        except OSError:
            continue
        own = (*OF_ONE_WORKTREE, DERIVED) if root == project.root else ()
        due = [n for n in names if n in (*SHARED_BY_WORKTREES, *own) or n.startswith(BESIDE_A_LOG)]
        is_real = due and not any(map(os.path.islink, (folder, os.path.dirname(folder))))
        if is_real and all(os.access(path, os.W_OK) for path in (project.checkout.common, folder)):
            with files.Lock(project.personal_path(".migration.lock")):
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
