"""`memsetup update`."""

from functools import partial
from pathlib import Path
from typing import Any

from memsetup.fleet.branch import check_name
from memsetup.fleet.progress import run_and_report
from memsetup.fleet.request import Request, distinct
from memsetup.install.scaffold import plan_update


def run(
    folders: list[Path],
    given: dict[str, Any],
    template: str | None,
    ref: str | None,
    branch: str | None,
    dry_run: bool,
) -> int:
    if branch is not None:
        check_name(branch)
    planner = partial(plan_update, given=given, template=template, ref=ref)
    word = "to update" if dry_run else "updated"
    return run_and_report(distinct(folders), Request(planner, word, dry_run, branch))
