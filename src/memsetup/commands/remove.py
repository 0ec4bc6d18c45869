"""`memsetup remove`."""

from pathlib import Path

from memsetup.errors import SetupError
from memsetup.install import excludes
from memsetup.install.removal import plan_removal
from memsetup.install.summary import summary


def run(root: Path, dry_run: bool) -> int:
    if not root.is_dir():
        raise SetupError(f"{root} is not a folder.")
    plan = plan_removal(root)
    if dry_run:
        plan.check()
    else:
        plan.apply()
        excludes.forget_missing(root)
    print(summary(plan, dry_run))
    return 0
