"""Updating one project: what was asked for, and how it ended."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from memsetup.install.plan import Plan
from memsetup.install.scaffold import plan_update
from memsetup.install.summary import summary
from memsetup.install.transaction import Journal

Result = Literal["updated", "unchanged", "in conflict", "failed"]


@dataclass(frozen=True)
class Request:
    given: dict[str, Any]
    template: str | None
    ref: str | None
    branch: str | None
    dry_run: bool

    def plan(self, root: Path) -> Plan:
        notes = Journal(root).settle(self.dry_run)
        plan = plan_update(root, self.given, self.template, self.ref)
        plan.notes += notes
        return plan


@dataclass(frozen=True)
class Outcome:
    result: Result
    text: str

    @property
    def is_clean(self) -> bool:
        return self.result in ("updated", "unchanged")


def outcome_of(plan: Plan, dry_run: bool) -> Outcome:
    result: Result = "updated" if plan.writes or plan.removed else "unchanged"
    return Outcome("in conflict" if plan.conflicts else result, summary(plan, dry_run))
