"""Carrying out a request in one project or many, and telling the user how it goes."""

import sys
from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import get_args

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn

from memsetup.fleet.parallel import run_all, run_one
from memsetup.fleet.request import Outcome, Request, Result


def run_and_report(names: dict[Path, str], request: Request) -> int:
    """Returns the exit status: 1 if a project failed or has a conflict."""
    if len(names) == 1:
        outcome = run_one(next(iter(names)), request)
        print(outcome.text)
        return 0 if outcome.is_clean else 1
    outcomes: dict[Path, Outcome] = {}
    with _progress_bar() as bar:
        task = bar.add_task("Projects", total=len(names))
        for root, outcome in run_all(list(names), request):
            outcomes[root] = outcome
            bar.advance(task)
            line = f"[{len(outcomes)}/{len(names)}] {names[root]}: {_word(outcome.result, request)}"
            print(line, file=sys.stderr, flush=True)
    print(_report({name: outcomes[root] for root, name in names.items()}, request))
    return 0 if all(outcome.is_clean for outcome in outcomes.values()) else 1


def _progress_bar() -> Progress:
    """It shows only on a terminal, below the lines of the projects that are done."""
    columns = (SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn())
    return Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )


def _report(outcomes: dict[str, Outcome], request: Request) -> str:
    details = [f"{name}:\n{indent(outcome.text, '  ')}" for name, outcome in outcomes.items()]
    counts = Counter(outcome.result for outcome in outcomes.values())
    parts = []
    for result in (result for result in get_args(Result) if counts[result]):
        names = [name for name, o in outcomes.items() if o.result == result and not o.is_clean]
        to_look_at = f" ({', '.join(names)})" if names else ""
        parts.append(f"{counts[result]} {_word(result, request)}{to_look_at}")
    return "\n\n".join([*details, f"{', '.join(parts)}."])


def _word(result: Result, request: Request) -> str:
    return request.word if result == "changed" else result
