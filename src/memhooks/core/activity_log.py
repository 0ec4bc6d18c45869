"""The personal logs: when each hook last ran, errors, and activity for the statistics."""

from __future__ import annotations

import os
import time

from memhooks.core import files, quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

ERRORS = "log.jsonl"
ACTIVITY = "statistics.jsonl"
# A full log becomes NAME.1 and replaces the one before it.
ROLL_BYTES = {ERRORS: 200_000, ACTIVITY: 10_000_000}


def mark_run(project: Project, event: str) -> None:
    path = project.worktree_path("last-run", event)
    try:
        os.utime(path)
    except FileNotFoundError:
        files.write_text(path, "", durable=False)


def last_runs(project: Project) -> dict[str, float]:
    paths = files.listing(project.worktree_path("last-run"), "")
    return {os.path.basename(path): os.path.getmtime(path) for path in paths}


def log_error(project: Project, event: str, message: str) -> None:
    _append(project, ERRORS, {"event": event, "error": message})


def note(project: Project, kind: str, **facts: object) -> None:
    """Count something for the statistics. Ids and numbers only, never a user's words."""
    try:
        _append(project, ACTIVITY, {"kind": kind, **facts})
    except OSError:
        return  # A full or read-only disk must not cost the work that was being counted.


def entries(project: Project, log: str) -> list[dict[str, Any]]:
    both = (files.json_lines(project.personal_path(name)) for name in (f"{log}.1", log))
    return [entry for part in both for entry in part if isinstance(entry.get("time"), float)]


def _append(project: Project, log: str, entry: dict[str, object]) -> None:
    path = project.personal_path(log)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "ab") as file:
        file.write(quick_json.dumps({"time": round(time.time(), 3), **entry}).encode() + b"\n")
        full = file.tell() > ROLL_BYTES[log]
    if full:
        os.replace(path, f"{path}.1")
