"""What keeps a set-up from working, though its version may be current."""

from pathlib import Path
from typing import Any

from memhooks.api import RULES_FILE, switch, wording
from memsetup.catalog import LAUNCHER, RUNTIME, Catalog
from memsetup.git import ignored, tracked
from memsetup.install.installation import MANIFEST, Installation, recorded_hashes
from memsetup.install.personal_hooks import submodules
from memsetup.install.place import relative
from memsetup.install.transaction import UNFINISHED, Journal
from memsetup.limits import read_bytes

SHARED_SETTINGS = ".claude/settings.json"
IGNORED_SET_UP = (
    "Git ignores files in .claude/, so each clone needs `memsetup init`. "
    "Upgrade with `memsetup update`, not with plain Copier."
)
IGNORED_SETTINGS = (
    f"Git ignores {SHARED_SETTINGS}, so a clone has no hooks until `memsetup init` is run there. "
    f"To share them: `git add -f {SHARED_SETTINGS}`."
)


def in_this_folder(installed: Installation) -> str:
    """Why a session that starts in the project's folder is not served; empty if it is."""
    root = installed.root
    if Journal(root).is_open():
        return UNFINISHED
    hashed = (path for path in recorded_hashes(root) if path.startswith(RUNTIME))
    needed = dict.fromkeys([LAUNCHER, RULES_FILE, f"{RUNTIME}/setup.json", MANIFEST, *hashed])
    if missing := [path for path in needed if not (root / path).exists()]:
        cause = "Git ignores them, so a clone lacks them. " if ignored(root, missing) else ""
        return (
            f"The hooks need files that are missing: {wording.some(missing, 4)}. {cause}"
            "Run `memsetup init` to restore them."
        )
    if installed.answers.get("share_hooks") and not _has_hooks(root):
        if ignored(root, [SHARED_SETTINGS]):
            return IGNORED_SETTINGS
        return f"{SHARED_SETTINGS} has none of our hooks. Run `memsetup init` to restore them."
    return ""


def elsewhere(installed: Installation) -> list[str]:
    """Which other clones or sessions are not served."""
    root = installed.root
    notes = unshared(root, installed.answers)
    if not _has_hooks(root):
        notes.append("The hooks are personal, and this clone has none yet. Run `memsetup init`.")
    bare = [
        relative(folder, root)
        for folder in submodules(root)
        if not _has_hooks(folder) and not tracked(folder, [switch.LOCAL_SETTINGS])
    ]
    if bare:
        named = wording.some(bare, 4)
        notes.append(f"A session inside a submodule ({named}) gets no hooks. Run `memsetup init`.")
    return notes


def unshared(root: Path, answers: dict[str, Any]) -> list[str]:
    """Why a clone would lack what is meant for the whole team."""
    if answers.get("ignored_by_git") and not answers.get("local"):
        return [IGNORED_SET_UP]
    if answers.get("share_hooks") and ignored(root, [SHARED_SETTINGS]):
        return [IGNORED_SETTINGS]
    return []


def _has_hooks(folder: Path) -> bool:
    marker = Catalog().marker.encode()
    files = (folder / SHARED_SETTINGS, folder / switch.LOCAL_SETTINGS)
    return any(file.is_file() and marker in read_bytes(file) for file in files)
