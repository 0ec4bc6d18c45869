"""Planning the removal of a set-up. It needs neither the template nor Copier."""

import shutil
from pathlib import Path

from memhooks.api import PERSONAL_FILE, Project, switch
from memsetup.catalog import RUNTIME, Catalog
from memsetup.install import ci_job, personal_hooks
from memsetup.install.agent_configs import plan_servers
from memsetup.install.entries import without_ours
from memsetup.install.first_rules import FIRST_RULES, stop_hiding
from memsetup.install.installation import (
    MANIFEST,
    edited_files,
    find_installation,
    is_as_written,
    recorded_hashes,
)
from memsetup.install.place import Place
from memsetup.install.plan import PERSONAL_MEMORY, Plan
from memsetup.install.shared_files import PERSONAL_NOTES, SharedFiles
from memsetup.install.transaction import remove_emptied_folders
from memsetup.limits import read_bytes

IGNORE_FILE = ".claude/.gitignore"


def plan_removal(root: Path) -> Plan:
    catalog, plan, installed = Catalog(), Plan(root), find_installation(root)
    _strip_shared_files(SharedFiles(plan, catalog, installed))
    plan_servers(plan, catalog, None)
    hashes = recorded_hashes(root)
    ours = {*hashes, *(installed.managed_files if installed else [])}
    if installed and not hashes:
        # Without the manifest no file can be shown to be unedited, so each is saved.
        for essential in catalog.data["essential_paths"]:
            found = [root / essential, *(root / essential).rglob("*")]
            ours |= {p.relative_to(root).as_posix() for p in found if "__pycache__" not in p.parts}
    # Without the ignore file, what it hides would show up in git.
    personal = {switch.LOCAL_SETTINGS, PERSONAL_FILE} - set(plan.removed)
    is_needed = any((root / path).exists() for path in personal)
    if IGNORE_FILE in ours and (is_needed or IGNORE_FILE in edited_files(root)):
        plan.kept.append(IGNORE_FILE)
    for name in sorted(ours - {*plan.kept, *catalog.user_files, MANIFEST}):
        path = ci_job.located(plan.place, catalog, name, installed.package if installed else "")
        recorded = hashes.get(name) if path == name else ci_job.recorded_hash(root)
        if (root / path).is_file():
            plan.removed.append(path)
            if not is_as_written(root / path, recorded):
                plan.save_copy(path)
    records = [MANIFEST, *([installed.answers_file] if installed else [])]
    plan.removed += [path for path in records if (root / path).is_file()]
    theirs = (*FIRST_RULES, ".claude/memory-config.json", "_memory")
    plan.kept += [path for path in theirs if (root / path).exists()]
    if installed:
        stop_hiding(plan, catalog, installed)
    if folders := _personal_data(plan.place):
        plan.notes.append(
            f"Your personal data stays in {' and '.join(folders)}. "
            "A later `memsetup init` finds it again."
        )
    return plan


def clear_caches(root: Path) -> None:
    """The compiled runtime and the search index. Both are made again when they are needed."""
    place = Place(root)
    caches = _caches(place)
    for cache in caches:
        shutil.rmtree(cache, ignore_errors=True)
    remove_emptied_folders([place.root / RUNTIME / "__pycache__", *caches], place)


def _caches(place: Place) -> list[Path]:
    caches = [*(place.root / RUNTIME).rglob("__pycache__"), place.root / PERSONAL_MEMORY / "cache"]
    caches = [cache for cache in caches if cache.resolve() == cache]
    if store := _store(place):
        caches += [store / "cache", *store.glob("worktrees/*/cache")]
    return list(filter(Path.is_dir, caches))


def _store(place: Place) -> Path | None:
    folder = Project(str(place.root)).personal_folder
    return Path(folder) if folder else None


def _personal_data(place: Place) -> list[str]:
    caches = set(_caches(place))

    def holds_data(folder: Path) -> bool:
        others = (PERSONAL_NOTES, "packages")
        inside = (path for path in folder.glob("[!.]*") if path.name not in others)
        return any(path not in caches for path in inside)

    folders = filter(None, [_store(place), place.root / PERSONAL_MEMORY])
    return [f"{place.from_root(folder)}/" for folder in folders if holds_data(folder)]


def _strip_shared_files(shared: SharedFiles) -> None:
    catalog = shared.catalog
    traces = (catalog.marker, switch.DISABLE, *catalog.data["mcp_servers"].values())
    for path in catalog.merged_files:
        file = shared.plan.root / path
        # A file that we never wrote to may be invalid, and that is none of our business.
        if file.is_file() and any(trace.encode() in read_bytes(file) for trace in traces):
            settings = shared.value(path)
            settings = switch.switched_on(settings) if path == switch.LOCAL_SETTINGS else settings
            shared.wanted[path] = without_ours(settings, catalog, path)
    personal_hooks.wire(shared, None)
    shared.add_to_plan(None)
