"""`memsetup init`."""

import sys
from pathlib import Path
from typing import Any

from memhooks.core.project import Project
from memhooks.documents import survey
from memhooks.documents.library import Library
from memhooks.rules.project_rules import Rules
from memhooks.rules.rules_file import without_signal
from memsetup.git import ignored, top_level
from memsetup.install.installation import find_installation, require_installation
from memsetup.install.scaffold import carry_out, plan_init
from memsetup.install.summary import summary
from memsetup.install.transaction import Journal


def run(
    root: Path, given: dict[str, Any], template: str | None, yes: bool, local: bool, dry_run: bool
) -> int:
    notes = Journal(root).settle(dry_run)
    was_set_up = find_installation(root) is not None
    ask = not yes and sys.stdin.isatty() and sys.stdout.isatty()
    plan = plan_init(root, given, template, ask, local)
    plan.notes += notes
    plan.check() if dry_run else carry_out(plan)
    print(summary(plan, dry_run))
    if not dry_run:
        if any(path.endswith(".json") for path in plan.changed):
            _mention_errors(root)
        if "store" in Project(str(root)).features:
            _mention_ignored_records(root)
            _mention_documents(root)
        print(f"Next: {_next_step(root, was_set_up)}")
    return 0


def _mention_errors(root: Path) -> None:
    """One bad entry of the user's can make the client drop a file, and our hooks with it."""
    from memsetup.checks import check_repo

    if errors := sum(finding.severity == "error" for finding in check_repo(root)):
        print(f"Note: your Claude Code config has {errors} error(s). `memsetup check` shows them.")


def _mention_ignored_records(root: Path) -> None:
    is_shared = not require_installation(root).answers.get("local")
    if is_shared and ignored(root, ["_memory/decisions/any.json"]):
        print("Note: git ignores the records in _memory/, so the team will not get them.")


def _mention_documents(root: Path) -> None:
    problems: list[str] = []
    library = Library(Project(str(root)), report=problems.append)
    found = survey.counts(library)
    print(*survey.describe(library, found), sep="\n")
    if not found:
        print("/memory:seed in Claude Code proposes a first dozen records.")
    for problem in problems:
        print(f"Note: {problem}")


def _next_step(root: Path, was_set_up: bool) -> str:
    if was_set_up:
        return "start Claude Code. To move to a newer version, run `memsetup update`."
    project = Project(str(root))
    shared = top_level(root) and not require_installation(root).answers.get("local")
    step = f"{'commit these files, then ' if shared else ''}start Claude Code in {root}."
    if "guardian" in project.features and not without_signal(Rules(project).core()):
        step += " Your rules have no CORE tags yet: run /tag-core there."
    return f"{step}\n`memsetup doctor --live` proves that it works."
