"""`memsetup status`."""

import json
from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from memhooks.api import wording
from memsetup.fleet.request import distinct
from memsetup.fleet.standing import Sources, Standing, standing_of

HEADINGS = ("Folder", "Profile", "Version", "State", "Edits", "Findings")


def run(
    folders: list[Path], as_json: bool, check: bool, given: dict[str, Any], template: str | None
) -> int:
    """With `check`: 1 if one is behind or incomplete, else 2 if that is not known of one."""
    with ExitStack() as clones:
        sources = Sources(template, clones)
        rows = [standing_of(root, name, given, sources) for root, name in distinct(folders).items()]
    print(json.dumps([asdict(row) for row in rows], indent=2) if as_json else _table(rows))
    states = {row.state for row in rows} if check else set()
    return 1 if states & {"behind", "incomplete"} else 2 if "unknown" in states else 0


def _table(rows: list[Standing]) -> str:
    """Plain columns: a path is never cut or wrapped, so that it can be copied."""
    cells = [HEADINGS, *map(_cells, rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]
    notes = [f"{row.folder}: {note}" for row in rows for note in row.notes]
    return "\n".join([*lines, *([""] if notes else []), *notes])


def _cells(row: Standing) -> tuple[str, ...]:
    if row.profile is None:
        return (row.folder, "-", "-", row.state, "-", "-")
    reasons = [f"newest is {row.newest}"] if row.newest not in (None, row.version) else []
    reasons += [f"{key} differs" for key in row.different_answers]
    state = f"behind ({', '.join(reasons)})" if row.state == "behind" else row.state
    counts = sorted(Counter(finding.severity for finding in row.findings).items())
    findings = ", ".join(wording.counted(n, word) for word, n in counts) or "none"
    edits = str(len(row.edited_files) or "none")
    return (row.folder, row.profile, row.version or "-", state, edits, findings)
