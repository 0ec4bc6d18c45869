"""Planning a set-up or an update, and carrying it out."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from memhooks.api import PERSONAL_FILE, RULES_FILE, switch
from memsetup import git
from memsetup.catalog import LAUNCHER, RUNTIME, Catalog
from memsetup.errors import SetupError
from memsetup.install import answers, ci_job, excludes
from memsetup.install.first_rules import CLAUDE_MD, FIRST_RULES, personal_name, stop_hiding
from memsetup.install.installation import (
    SECOND_ANSWERS,
    USUAL_ANSWERS,
    Installation,
    edited_files,
    find_installation,
    require_installation,
)
from memsetup.install.plan import Plan
from memsetup.install.source import open_source
from memsetup.install.stage import Stage
from memsetup.install.transfer import plan_of

CONFLICT_SUFFIX = ".conflict"
CONFLICT_MARKER = re.compile(rb"^<<<<<<< before updating", re.MULTILINE)


def plan_init(
    root: Path,
    given: dict[str, Any],
    template: str | None = None,
    ask: bool = False,
    local: bool = False,
    if_new: dict[str, Any] | None = None,
) -> Plan:
    """`if_new` are more answers, which a project that is set up already need not match."""
    if root.exists() and not root.is_dir():
        raise SetupError(f"{root} is not a folder.")
    if installed := find_installation(root):
        if local and not installed.answers.get("local"):
            raise SetupError(f"{root} has a shared set-up already, so there is nothing to try.")
        return _plan_restore(installed, given, template)
    name = SECOND_ANSWERS if local or os.path.lexists(root / USUAL_ANSWERS) else USUAL_ANSWERS
    if os.path.lexists(root / name):
        raise SetupError(f"{root / name} is not ours, but the set-up needs that name. Rename it.")
    with _existing(root), open_source(template) as source:
        stage = _stage(Stage(root, source, None), local)
        data = answers.checked(given, {}, stage.catalog)
        trial = {"share_hooks": False, "ci": "none"} if local else {}
        stage.copy(name, {**(if_new or {}), **data, **trial}, ask)
        plan = plan_of(stage, name)
    for path in set(edited_files(root)) & set(plan.changed):
        plan.save_copy(path)
    seeded = {*FIRST_RULES, *map(personal_name, FIRST_RULES)} & set(plan.created)
    if "core_rules" in data and not seeded:
        plan.notes.append(
            "core_rules only seed a new CLAUDE.md. Add them to yours, or use team_rules."
        )
    return plan


def plan_update(
    root: Path, given: dict[str, Any], template: str | None = None, ref: str | None = None
) -> Plan:
    installed = require_installation(root)
    with open_source(template, installed, ref) as source:
        if not source.resolve(installed.commit):
            raise SetupError(
                f"{source.url} lacks this project's version ({installed.commit}), which the merge "
                "needs. Name a repository that has it with --template, or run `memsetup remove` "
                "and `memsetup init`; your files and memories stay."
            )
        if ref and not source.includes(installed.commit):
            raise SetupError(
                f"{ref} does not include this project's version ({installed.commit}). "
                "To go back, `git revert` the update's commit."
            )
        stage = _stage(Stage(root, source, installed), bool(installed.answers.get("local")))
        _refuse_old_conflicts(stage)
        # Copier would take a missing file for one that the user wants gone.
        if not {LAUNCHER, RULES_FILE} <= stage.before.keys():
            stage.add_missing(installed)
        stage.update(
            installed.answers_file, answers.checked(given, installed.answers, stage.catalog)
        )
        conflicts = stage.conflicts()
        for path, new_version in conflicts.items():
            # Markers in code or JSON would break the hooks, so there they go beside the file.
            if path.startswith(LAUNCHER) or path.endswith(".json"):
                (stage.folder / (path + CONFLICT_SUFFIX)).write_bytes(
                    (stage.folder / path).read_bytes()
                )
                (stage.folder / path).write_bytes(new_version)
        plan = plan_of(stage, installed.answers_file)
        stop_hiding(plan, stage.catalog, installed)
    for path in conflicts:
        beside = path + CONFLICT_SUFFIX
        if beside in plan.writes:
            plan.save_copy(path)  # `git clean` would delete the file beside it.
        plan.conflicts[stage.new_path(path)] = (
            f"has the new version; merge your edit from {beside}, then delete that"
            if beside in plan.writes
            else "resolve the markers in it"
        )
    if f"{RUNTIME}/setup.json" in edited_files(root):
        plan.save_copy(f"{RUNTIME}/setup.json")
    return plan


def carry_out(plan: Plan) -> None:
    plan.check()
    # First, so that git never sees a personal file, and a rerun after a kill has nothing to add.
    _hide_personal_files(plan)
    plan.apply()
    plan.notes += [message for _, message in ci_job.faults(plan.root)]


def is_ignored(root: Path, catalog: Catalog) -> bool:
    """Whether git ignores files that the set-up needs in each clone."""
    listed = (path for feature in catalog.features.values() for path in feature.get("paths", []))
    ours = [f"{p}any.md" if p.endswith("/") else p for p in listed if p.startswith(".claude/")]
    return bool(git.ignored(root, [LAUNCHER, RULES_FILE, *ours]))


@contextmanager
def _existing(root: Path) -> Iterator[None]:
    """Git answers nothing about a missing folder, and no path leads through one to the git root."""
    missing = [folder for folder in (root, *root.parents) if not folder.exists()]
    root.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        for folder in missing:
            with suppress(OSError):  # Another `init` may be at work beside this one.
                folder.rmdir()


def _hide_personal_files(plan: Plan) -> None:
    root, answers = plan.root, plan.answers
    if not plan.place.in_git:
        return
    root.mkdir(parents=True, exist_ok=True)
    if answers.get("local"):
        made = {RUNTIME if path.startswith(RUNTIME) else path for path in plan.created}
        made -= {plan.place.from_root(folder / switch.LOCAL_SETTINGS) for folder in plan.hidden}
        excludes.hide(root, sorted({"_memory", *(p for p in made if not p.startswith("_memory"))}))
    elif not find_installation(root):
        excludes.forget_trial(root)
    # The user's own .claude/.gitignore, if it was kept, may not know the personal files.
    is_covered = ".claude/.gitignore" in answers.get("managed_files", [])
    own = {} if is_covered else {root: [switch.LOCAL_SETTINGS, PERSONAL_FILE]}
    for folder, paths in (own | plan.hidden).items():
        excludes.hide(folder, sorted(set(paths) - set(git.ignored(folder, paths))))


def _plan_restore(installed: Installation, given: dict[str, Any], template: str | None) -> Plan:
    """Bring back what is missing, at the recorded version, and keep every edit."""
    with open_source(template, installed, installed.commit) as source:
        stage = _stage(
            Stage(installed.root, source, installed), bool(installed.answers.get("local"))
        )
        data = answers.checked(given, installed.answers, stage.catalog)
        if different := [key for key in data if data[key] != installed.answers.get(key)]:
            raise SetupError(
                f"{installed.root} is already set up, with another {' and '.join(different)}. "
                "To change answers, run `memsetup update` with the same options."
            )
        stage.package = installed.package  # Only an update moves the CI job.
        stage.copy(installed.answers_file, {}, ask=False)
        plan = plan_of(stage, installed.answers_file, only_restore=True)
    if installed.answers.get("local"):
        plan.notes.append("This is a trial. To share it: `memsetup remove`, then `memsetup init`.")
    return plan


def _stage(stage: Stage, local: bool) -> Stage:
    """Tell the template what to record, besides the answers."""
    if local or is_ignored(stage.root, stage.catalog):
        stage.facts["record"]["ignored_by_git"] = True
    if local:
        stage.facts["record"]["local"] = True
        if any(os.path.lexists(stage.root / personal_name(path)) for path in FIRST_RULES):
            stage.put(CLAUDE_MD, b"")
    return stage


def _refuse_old_conflicts(stage: Stage) -> None:
    unresolved = [path for path, content in stage.before.items() if CONFLICT_MARKER.search(content)]
    unresolved += [
        path + CONFLICT_SUFFIX
        for path in stage.before
        if (stage.root / (path + CONFLICT_SUFFIX)).exists()
    ]
    if unresolved:
        raise SetupError(
            f"Resolve the last update's conflicts first: {', '.join(sorted(unresolved))}"
        )
