"""What a check is, and what it finds."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from memsetup.checks.readers.repo import Repo

# A notice is no fault, and never fails a run.
Severity = Literal["error", "warning", "notice"]


class Problem(NamedTuple):
    """What a check yields: a place, and what is wrong there."""

    file: str
    line: int
    cause: str


@dataclass(frozen=True)
class Finding:
    id: str
    severity: Severity
    file: str
    line: int
    cause: str
    fix: str


Finder = Callable[[Repo], Iterable[Problem]]


@dataclass(frozen=True)
class Check:
    id: str
    severity: Severity
    find: Finder

    @property
    def advice(self) -> str:
        return " ".join((inspect.getdoc(self.find) or "").split())

    def run(self, repo: Repo) -> list[Finding]:
        problems = dict.fromkeys(self.find(repo))
        advice = self.advice
        return [Finding(self.id, self.severity, *problem, advice) for problem in problems]


def check(id: str, severity: Severity) -> Callable[[Finder], Check]:
    """Make a function a check. Its docstring is the fix that the user reads."""
    return lambda find: Check(id, severity, find)
