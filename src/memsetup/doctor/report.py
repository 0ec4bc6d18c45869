"""The doctor's lines, printed as they come."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from memhooks.api import secrets, wording

Status = Literal["ok", "info", "skip", "warn", "FAIL"]
DETAIL_LIMIT = 500


class Line(NamedTuple):
    status: Status
    subject: str
    detail: str = ""

    def __str__(self) -> str:
        # Details quote logs and files, which may hold a secret or steer the terminal.
        detail = wording.one_line(secrets.mask(self.detail), DETAIL_LIMIT)
        return f"  {self.status:<4}  {wording.one_line(self.subject)}{detail and ': '}{detail}"


class Report:
    def __init__(self) -> None:
        self._counts: Counter[Status] = Counter()

    def section(self, title: str, lines: Iterable[Line]) -> None:
        print(title, flush=True)
        for line in lines:
            self._counts[line.status] += 1
            print(line, flush=True)

    def conclude(self) -> int:
        """Print the totals, and return the exit status."""
        counts = self._counts
        print(
            f"{counts['ok']} ok, {counts['FAIL']} failed, "
            f"{wording.counted(counts['warn'], 'warning')}, {counts['skip']} skipped."
        )
        return int(counts["FAIL"] > 0)
