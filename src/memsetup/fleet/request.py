"""What `init` or `update` is to do in each project, and how that ended in one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from memsetup.install.plan import Plan
from memsetup.install.summary import summary
from memsetup.install.transaction import Journal

Result = Literal["changed", "unchanged", "in conflict", "failed"]


@dataclass(frozen=True)
class Request:
    planner: Callable[[Path], Plan]
    # The word for a project that it changes, such as "updated".
    word: str
    dry_run: bool
    branch: str | None = None
    # What more there is to say about a project, once its plan is carried out.
    closing: Callable[[Plan], str] | None = None

    def plan(self, root: Path) -> Plan:
        notes = Journal(root).settle(self.dry_run)
        plan = self.planner(root)
        plan.notes += notes
        return plan


@dataclass(frozen=True)
class Outcome:
    result: Result
    text: str

    @property
    def is_clean(self) -> bool:
        return self.result in ("changed", "unchanged")


def outcome_of(plan: Plan, request: Request) -> Outcome:
    result: Result = "changed" if plan.writes or plan.removed else "unchanged"
    text = summary(plan, request.dry_run)
    if request.closing and not request.dry_run:
        text += f"\n{request.closing(plan)}"
    return Outcome("in conflict" if plan.conflicts else result, text)


def distinct(folders: list[Path]) -> dict[Path, str]:
    """Each folder once, resolved, with the name that the user first gave it."""
    names: dict[Path, str] = {}
    for folder in folders:
        names.setdefault(folder.resolve(), str(folder))
    return names
