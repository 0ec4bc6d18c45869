"""`memsetup update`."""

from pathlib import Path
from typing import Any

from memsetup.scaffold import carry_out, plan_update
from memsetup.summary import summary


def run(
    folders: list[Path],
    given: dict[str, Any],
    template: str | None,
    ref: str | None,
    branch: str | None,
    dry_run: bool,
) -> int:
    plan = plan_update(folders[0].resolve(), given, template, ref)
    plan.check() if dry_run else carry_out(plan)
    print(summary(plan, dry_run))
    return 1 if plan.conflicts else 0
