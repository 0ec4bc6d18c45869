"""`memsetup init`."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from memhooks.api import Library, Project, Rules, survey, transcripts, without_signal, wording
from memsetup.catalog import Catalog
from memsetup.fleet.progress import run_and_report
from memsetup.fleet.request import Request, distinct
from memsetup.git import ignored
from memsetup.install.installation import find_installation
from memsetup.install.plan import Plan
from memsetup.install.scaffold import plan_init


def run(
    folders: list[Path],
    given: dict[str, Any],
    template: str | None,
    yes: bool,
    local: bool,
    dry_run: bool,
) -> int:
    names = distinct(folders)
    planner = partial(plan_init, given=given, template=template, local=local)
    new = [root for root in names if not find_installation(root)]
    if new and not yes and sys.stdin.isatty() and sys.stdout.isatty():
        if len(names) == 1:
            planner = partial(planner, ask=True)
        else:
            answers = planner(new[0], ask=True).answers
            for_all = answers.keys() & Catalog().questions.keys() - {"project_name"}
            planner = partial(planner, if_new={key: answers[key] for key in for_all})
    word = "to set up" if dry_run else "set up"
    return run_and_report(names, Request(planner, word, dry_run, closing=partial(_closing, new)))


def _closing(new: list[Path], plan: Plan) -> str:
    """What was found in the project, and the one next step."""
    project = Project(str(plan.root))
    lines = list(_warnings(project, plan))
    if "store" in project.features:
        lines += _documents(project)
    if plan.root not in new:
        step = "start Claude Code. To move to a newer version, run `memsetup update`."
    elif sessions := sum(1 for _ in transcripts.of_project(project)):
        can_learn = "learning" in project.features
        who = "to learn from" if can_learn else "that the profile `full` could learn from"
        lines.append(f"Found {wording.counted(sessions, 'past session')} {who}.")
        step = _learning_step(plan) if can_learn else _first_session_step(project, plan)
    else:
        step = _first_session_step(project, plan)
    return "\n".join([*lines, f"Next: {step}"])


def _warnings(project: Project, plan: Plan) -> Iterator[str]:
    # One bad entry of the user's can make the client drop a file, and our hooks with it.
    if any(path.endswith(".json") for path in plan.changed):
        from memsetup.checks import check_repo

        if errors := sum(finding.severity == "error" for finding in check_repo(plan.root)):
            count = wording.counted(errors, "error")
            yield f"Note: your Claude Code config has {count}. `memsetup check` shows them."
    is_shared = "store" in project.features and not plan.answers.get("local")
    if is_shared and ignored(plan.root, ["_memory/decisions/any.json"]):
        yield "Note: git ignores the records in _memory/, so the team will not get them."


def _documents(project: Project) -> Iterator[str]:
    problems: list[str] = []
    library = Library(project, report=problems.append)
    found = survey.counts(library)
    yield from survey.describe(library, found)
    if not found:
        yield "/memory:seed in Claude Code proposes a first dozen records."
    yield from (f"Note: {problem}" for problem in problems)


def _learning_step(plan: Plan) -> str:
    return f"run `memsetup mem learn`{_where(plan)}. It asks before it sends anything."


def _first_session_step(project: Project, plan: Plan) -> str:
    if "guardian" in project.features and not without_signal(Rules(project).core()):
        return f"start Claude Code{_where(plan)} and run /tag-core: your rules have no CORE tags."
    is_shared = plan.place.in_git and not plan.answers.get("local")
    return f"{'commit these files, then ' if is_shared else ''}start Claude Code{_where(plan)}."


def _where(plan: Plan) -> str:
    return "" if plan.root == Path.cwd() else f" in {plan.root}"
