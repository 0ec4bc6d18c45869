"""`memsetup update`."""

import sys
from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import Any, get_args

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn

from memsetup.fleet.branch import check_name
from memsetup.fleet.folders import distinct
from memsetup.fleet.parallel import update_all, update_one
from memsetup.fleet.updating import Outcome, Request, Result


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
    request = Request(given, template, ref, branch, dry_run)
    names = distinct(folders)
    if len(names) == 1:
        outcome = update_one(next(iter(names)), request)
        print(outcome.text)
        return 0 if outcome.is_clean else 1
    outcomes: dict[Path, Outcome] = {}
    with _progress_bar() as bar:
        task = bar.add_task("Updating", total=len(names))
        for root, outcome in update_all(list(names), request):
            outcomes[root] = outcome
            bar.advance(task)
            line = f"[{len(outcomes)}/{len(names)}] {names[root]}: {_word(outcome.result, dry_run)}"
            print(line, file=sys.stderr, flush=True)
    print(_report({name: outcomes[root] for root, name in names.items()}, dry_run))
    return 0 if all(outcome.is_clean for outcome in outcomes.values()) else 1


def _progress_bar() -> Progress:
    """It shows only on a terminal, below the lines of the projects that are done."""
    columns = (SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn())
    return Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )


def _report(outcomes: dict[str, Outcome], dry_run: bool) -> str:
    details = [f"{name}:\n{indent(outcome.text, '  ')}" for name, outcome in outcomes.items()]
    counts = Counter(outcome.result for outcome in outcomes.values())
    parts = []
    for result in (result for result in get_args(Result) if counts[result]):
        names = [name for name, o in outcomes.items() if o.result == result and not o.is_clean]
        to_look_at = f" ({', '.join(names)})" if names else ""
        parts.append(f"{counts[result]} {_word(result, dry_run)}{to_look_at}")
    return "\n\n".join([*details, f"{', '.join(parts)}."])


def _word(result: Result, dry_run: bool) -> str:
    return "to update" if dry_run and result == "updated" else result
