"""Turning what Copier made of the stage into a plan for the real folder."""

import json
import os

import yaml

from memhooks.api import SETUP, switch
from memsetup import git
from memsetup.catalog import LAUNCHER
from memsetup.errors import SetupError
from memsetup.install import ci_job, gaps, ignore_lines, personal_hooks
from memsetup.install.agent_configs import plan_servers
from memsetup.install.entries import joined, only_ours
from memsetup.install.first_rules import FIRST_RULES, personal_name
from memsetup.install.installation import MANIFEST, is_as_written, recorded_hashes
from memsetup.install.plan import Plan
from memsetup.install.shared_files import SharedFiles
from memsetup.install.stage import Stage


def plan_of(stage: Stage, answers_file: str, only_restore: bool = False) -> Plan:
    """With `only_restore`, a file that the user has edited stays as it is."""
    plan = Plan(stage.root, notes=list(stage.source.notes))
    after = stage.files()
    answers = plan.answers = yaml.safe_load(after[answers_file])
    _own_files(plan, stage, after, answers_file, only_restore)
    _shared_files(plan, stage, after, answers_file)
    plan_servers(plan, stage.catalog, json.loads(after[SETUP]))
    if answers.get("local"):
        inside = [path for path in plan.writes if not path.startswith("../")]
        if shared := git.tracked(stage.root, inside or [answers_file]):
            raise SetupError(
                f"A --local set-up cannot change {', '.join(shared)}, which git tracks."
            )
        plan.notes += [gap.message for gap in ignore_lines.gaps(stage.root)]
        return plan
    ignore_lines.add_missing(plan)
    plan.notes += gaps.unshared(stage.root, answers)
    if answers.get("ci", "none") != "none" and stage.source.is_unpublished:
        plan.notes.append(
            f"The CI job installs commit {answers['_commit']} of {stage.source.url}, which had "
            "not been pushed there when this memsetup was built. It fails until then."
        )
    return plan


def _own_files(
    plan: Plan, stage: Stage, after: dict[str, bytes], answers_file: str, only_restore: bool
) -> None:
    root, merged = stage.root, stage.catalog.merged_files
    hashes = recorded_hashes(root)
    ours = {*recorded_hashes(stage.folder), answers_file, MANIFEST}
    ours.update(plan.answers.get("managed_files", []))

    def is_unedited(path: str) -> bool:
        old = stage.old_path(path)
        return is_as_written(
            root / old, hashes.get(path) if old == path else ci_job.recorded_hash(root)
        )

    for path in sorted(after.keys() - merged):
        old, new = stage.old_path(path), stage.new_path(path)
        if path in stage.before and path not in ours:
            is_news = path not in stage.catalog.agent_configs and os.path.lexists(root / old)
            plan.kept += [old] if is_news else []
            continue
        # An unedited file may still be wrong: git changed its line ends, or brought no update.
        if only_restore and (root / old).is_file() and path != MANIFEST and not is_unedited(path):
            continue
        if path in FIRST_RULES and stage.facts["record"].get("local"):
            new = personal_name(path)
        elif old != new and path in stage.before:
            plan.removed.append(old)
            if (root / new).is_file():
                plan.save_copy(new)
        if after[path] != stage.before.get(path) or old != new or path == LAUNCHER:
            plan.write(new, after[path])
            if os.access(stage.folder / path, os.X_OK):
                plan.executables.add(new)
    for path in sorted(stage.before.keys() - after.keys() - {*merged}):
        plan.removed.append(stage.old_path(path))
        if not is_unedited(path):
            plan.save_copy(stage.old_path(path))


def _shared_files(plan: Plan, stage: Stage, after: dict[str, bytes], answers_file: str) -> None:
    catalog = stage.catalog
    shared = SharedFiles(plan, catalog, stage.installed)
    # The stage's copy of such a file is empty, unless the template has changed it.
    shared.wanted = {
        path: json.loads(after[path]) for path in catalog.merged_files if after.get(path)
    }
    local = shared.value(switch.LOCAL_SETTINGS)
    ours = only_ours(local, catalog)
    if stage.facts["record"].get("ignored_by_git"):
        ours = joined(ours, [personal_hooks.from_outside(ours, catalog)])
        shared.wanted[switch.LOCAL_SETTINGS] = joined(local, [ours])
    is_tracked = git.tracked(stage.root, [switch.LOCAL_SETTINGS])
    if is_tracked and not shared.is_wired(stage.facts["json"][switch.LOCAL_SETTINGS]):
        cause = f"Git tracks {switch.LOCAL_SETTINGS}, which is meant to be personal"
        cure = f"run `git rm --cached {switch.LOCAL_SETTINGS}`, then `memsetup init`."
        if not plan.answers.get("share_hooks"):
            raise SetupError(f"{cause}, and these hooks are for you alone. To go on, {cure}")
        shared.wanted.pop(switch.LOCAL_SETTINGS, None)
        plan.notes.append(
            f"{cause}, so it stays as it is. Only sessions that start in this folder get the "
            f"hooks. To serve subfolders too, {cure}"
        )
    personal_hooks.wire(shared, ours)
    shared.add_to_plan(answers_file)
