"""Hooks for the sessions that would not load the project's own settings.

Below a monorepo's package, Claude Code reads only the git root's `settings.local.json`. In a
submodule it reads only the submodule's, and in a worktree only the main checkout's.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from memhooks.api import MemError, switch
from memsetup import git
from memsetup.catalog import Catalog
from memsetup.install.entries import Settings, joined, only_ours, without_ours
from memsetup.install.installation import find_installation
from memsetup.install.place import Place
from memsetup.install.shared_files import SharedFiles


def from_outside(ours: Settings, catalog: Catalog) -> Settings:
    """The same entries, with the command that also looks in the main checkout or superproject."""
    text = json.dumps(ours)
    for suffix in ("", " async"):
        usual, other = (
            catalog.data[key].replace(catalog.marker, catalog.marker + suffix)
            for key in ("command", "command_from_outside")
        )
        text = text.replace(json.dumps(usual), json.dumps(other))
    return dict(json.loads(text))


def wire(shared: SharedFiles, ours: Settings | None) -> None:
    """Bring the other settings files in line with the project's entries; None takes them out."""
    _wire_git_root(shared, ours)
    for folder in submodules(shared.plan.place.root):
        entries = [from_outside(ours, shared.catalog)] if ours else []
        _set(shared, folder, entries, f"in the submodule {shared.plan.place.from_root(folder)}")


def _wire_git_root(shared: SharedFiles, ours: Settings | None) -> None:
    """The root's file holds what all packages need, and what the root's own set-up needs."""
    place, packages = shared.plan.place, shared.packages
    is_new = bool(ours and place.package) and _is_package(place.root, place.top)
    if not (is_new or place.package in packages or (packages and not place.package)):
        return
    if not packages and find_installation(place.top):
        path = place.from_root(place.top / switch.LOCAL_SETTINGS)
        packages[""] = only_ours(_readable(shared, path) or {}, shared.catalog)
    for name in list(packages):
        if name == place.package or not find_installation(place.top / name):
            del packages[name]
    if ours:
        packages[place.package] = ours
    _set(shared, place.top, [packages[name] for name in sorted(packages)], "below this folder")
    if not any(packages):  # Only the root's own are left.
        packages.clear()


def _is_package(root: Path, top: Path) -> bool:
    """A home folder that is kept in git is no monorepo, nor is a repository that ignores us."""
    return top != Path.home().resolve() and not git.ignored(top, [str(root)])


def _set(shared: SharedFiles, folder: Path, entries: list[Settings], where: str) -> None:
    plan = shared.plan
    path = plan.place.from_root(folder / switch.LOCAL_SETTINGS)
    current = _readable(shared, path)
    is_own = folder == plan.place.root
    cause = "it is not valid JSON" if current is None else plan.obstacle(path).rstrip(".")
    if git.tracked(folder, [switch.LOCAL_SETTINGS]):
        cause = "git tracks it"
    try:
        value = joined(without_ours(current or {}, shared.catalog), entries)
    except ValueError as error:
        cause = str(error)
    if cause:
        if entries and not is_own:
            plan.notes.append(
                f"A session that starts {where} gets no hooks: {path} cannot take them, as {cause}."
            )
        return
    shared.wanted[path] = value
    if not is_own:
        plan.hidden[folder] = [switch.LOCAL_SETTINGS] if entries else []
        if entries and not shared.is_wired(current or {}):
            plan.reasons[path] = f"gets the hooks too, for sessions that start {where}."


def _readable(shared: SharedFiles, path: str) -> Settings | None:
    try:
        return shared.value(path)
    except (MemError, OSError):
        return None


def submodules(folder: Path) -> Iterator[Path]:
    """Those that are checked out, and have no set-up of their own."""
    place = Place(folder)
    if place.in_git and folder.is_dir() and (place.top / ".gitmodules").is_file():
        for line in git.git(folder, "ls-files", "-z", "--stage").split("\0"):
            inner = folder / line.partition("\t")[2]
            is_there = line.startswith("160000 ") and (inner / ".git").exists()
            if is_there and not inner.is_symlink() and not find_installation(inner):
                yield inner
                yield from submodules(inner)
