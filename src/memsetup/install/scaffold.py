"""Planning a set-up or an update, and carrying it out."""

import os
import re
from pathlib import Path
from typing import Any

from memhooks.core.project import RULES_FILE
from memhooks.core.settings import PERSONAL_FILE
from memhooks.core.switch import LOCAL_SETTINGS
from memsetup import git
from memsetup.catalog import LAUNCHER, RUNTIME
from memsetup.errors import SetupError
from memsetup.install import answers, excludes
from memsetup.install.installation import (
    MANIFEST,
    SECOND_ANSWERS,
    USUAL_ANSWERS,
    Installation,
    edited_files,
    find_installation,
    is_as_written,
    recorded_hashes,
    require_installation,
)
from memsetup.install.plan import Plan
from memsetup.install.source import open_source
from memsetup.install.stage import Stage

CONFLICT_SUFFIX = ".conflict"
CONFLICT_MARKER = re.compile(rb"^<<<<<<< before updating", re.MULTILINE)
PERSONAL_RULES = "CLAUDE.local.md"


def plan_init(
    root: Path,
    given: dict[str, Any],
    template: str | None = None,
    ask: bool = False,
    local: bool = False,
) -> Plan:
    if root.exists() and not root.is_dir():
        raise SetupError(f"{root} is not a folder.")
    if installed := find_installation(root):
        if local and not installed.answers.get("local"):
            raise SetupError(f"{root} has a shared set-up already, so there is nothing to try.")
        return _plan_restore(installed, given, template)
    name = SECOND_ANSWERS if local or os.path.lexists(root / USUAL_ANSWERS) else USUAL_ANSWERS
    if os.path.lexists(root / name):
        raise SetupError(f"{root / name} is not ours, but the set-up needs that name. Rename it.")
    with open_source(template) as source:
        stage = _stage(Stage(root, source, None), local)
        data = answers.checked(given, {}, stage.catalog)
        stage.copy(name, {**data, "share_hooks": False, "ci": "none"} if local else data, ask)
        plan = _plan(stage, name)
    for path in set(edited_files(root)) & set(plan.changed):
        plan.save_copy(path)
    if "core_rules" in data and not {"CLAUDE.md", PERSONAL_RULES} & set(plan.created):
        plan.notes.append(
            "core_rules only seed a new CLAUDE.md. Add them to yours, or use team_rules."
        )
    return plan


def plan_update(
    root: Path, given: dict[str, Any], template: str | None = None, ref: str | None = None
) -> Plan:
    installed = require_installation(root)
    with open_source(template, installed) as source:
        if ref:
            source.move_to(ref)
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
        # Copier takes a missing file for one that the user wants gone.
        for path in (LAUNCHER, RULES_FILE):
            if not (root / path).exists():
                raise SetupError(f"{root / path} is missing. Run `memsetup init` to restore it.")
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
        plan = _plan(stage, installed.answers_file)
    for path in conflicts:
        beside = path + CONFLICT_SUFFIX
        plan.conflicts[path] = (
            f"has the new version; merge your edit from {beside}, then delete that"
            if beside in plan.writes
            else "resolve the markers in it"
        )
    if f"{RUNTIME}/setup.json" in edited_files(root):
        plan.save_copy(f"{RUNTIME}/setup.json")
    return plan


def carry_out(plan: Plan) -> None:
    plan.apply()
    installed = require_installation(plan.root)
    if installed.answers.get("local"):
        made = {RUNTIME if path.startswith(RUNTIME) else path for path in plan.created}
        excludes.hide(
            plan.root, sorted({"_memory", *(p for p in made if not p.startswith("_memory"))})
        )
    elif installed.answers_file in plan.created:
        excludes.forget_trial(plan.root)
    # The user's own .claude/.gitignore, if it was kept, may not know the personal files.
    personal = [LOCAL_SETTINGS, PERSONAL_FILE]
    if ".claude/.gitignore" not in installed.managed_files:
        excludes.hide(plan.root, sorted(set(personal) - set(git.ignored(plan.root, personal))))


def _plan_restore(installed: Installation, given: dict[str, Any], template: str | None) -> Plan:
    """Bring back what is missing, at the recorded version, and keep every edit."""
    with open_source(template, installed) as source:
        source.move_to(installed.commit)
        stage = _stage(
            Stage(installed.root, source, installed), bool(installed.answers.get("local"))
        )
        data = answers.checked(given, installed.answers, stage.catalog)
        if different := [key for key in data if data[key] != installed.answers.get(key)]:
            raise SetupError(
                f"{installed.root} is already set up, with another {' and '.join(different)}. "
                "To change answers, run `memsetup update` with the same options."
            )
        stage.copy(installed.answers_file, {}, ask=False)
        plan = _plan(stage, installed.answers_file)
        wanted = [*plan.created, *stage.catalog.merged_files]
    # An unedited file may still be wrong: git changed its line ends, or never brings it updates.
    hashes = recorded_hashes(installed.root)
    wanted += [p for p in plan.changed if is_as_written(installed.root / p, hashes.get(p))]
    wanted.append(MANIFEST)
    if installed.answers.get("local"):
        plan.notes.append("This is a trial. To share it: `memsetup remove`, then `memsetup init`.")
    plan.writes = {path: content for path, content in plan.writes.items() if path in wanted}
    return plan


def _stage(stage: Stage, local: bool) -> Stage:
    """Tell the template what to record, besides the answers."""
    ours = [
        p for p in stage.catalog.paths() if p.startswith(".claude/") and p.endswith((".md", "/mem"))
    ]
    if local or git.ignored(stage.root, ours):
        stage.facts["record"]["ignored_by_git"] = True
    if local:
        stage.facts["record"]["local"] = True
        if os.path.lexists(stage.root / PERSONAL_RULES):
            stage.put("CLAUDE.md", b"")
    return stage


def _plan(stage: Stage, answers_file: str) -> Plan:
    plan = Plan(stage.root, notes=list(stage.source.notes))
    catalog, after = stage.catalog, stage.files()
    local = stage.facts["record"].get("local")
    # The answers go last: after a kill, the same command can be run again.
    for path in sorted(
        after, key=lambda name: (name == answers_file, name in catalog.merged_files)
    ):
        if after[path] != stage.before.get(path) or path == LAUNCHER:
            # A pull overwrites an ignored file, and the team may yet add a CLAUDE.md.
            plan.write(PERSONAL_RULES if local and path == "CLAUDE.md" else path, after[path])
            if os.access(stage.folder / path, os.X_OK):
                plan.executables.add(path)
    hashes = recorded_hashes(stage.root)
    plan.removed = sorted(stage.before.keys() - after.keys())
    for path in plan.removed:
        if not is_as_written(stage.root / path, hashes.get(path)):
            plan.save_copy(path)
    ours = {*recorded_hashes(stage.folder), *catalog.merged_files, answers_file, MANIFEST}
    plan.kept = sorted(
        path
        for path in stage.before.keys() & after.keys() - ours
        if os.path.lexists(stage.root / path)
    )
    if local and (shared := git.tracked(stage.root, list(plan.writes) or [answers_file])):
        raise SetupError(f"A --local set-up cannot change {', '.join(shared)}, which git tracks.")
    if stage.facts["record"].get("ignored_by_git") and not local:
        plan.notes.append(
            "Git ignores files in .claude/, so each clone needs `memsetup init`. "
            "Upgrade with `memsetup update`, not with plain Copier."
        )
    return plan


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
