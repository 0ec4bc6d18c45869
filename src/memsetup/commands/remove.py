"""`memsetup remove`."""

from pathlib import Path

from memsetup.errors import SetupError
from memsetup.install import excludes
from memsetup.install.removal import clear_caches, plan_removal
from memsetup.install.summary import summary
from memsetup.install.transaction import Journal


def run(root: Path, dry_run: bool) -> int:
    if not root.is_dir():
        raise SetupError(f"{root} is not a folder.")
    notes = Journal(root).settle(dry_run)
    plan = plan_removal(root)
    plan.notes += notes
    if dry_run:
        plan.check()
    else:
        plan.apply()
        clear_caches(root)
        for folder in (root, plan.place.top, *plan.hidden):
            excludes.forget_missing(folder)
    print(summary(plan, dry_run))
    return 0
