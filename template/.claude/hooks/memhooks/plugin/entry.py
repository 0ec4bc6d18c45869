"""A plugin's way into the dispatcher and the command line."""

from __future__ import annotations

import json
import os
import sys

from memhooks.plugin.project import configured_root, find_project, own_launcher, ships
from memhooks.plugin.shell import START_VARIABLE, define_mem_unless_taken, pin_start
from memhooks.settings import CONFIG_FILE


def answer_hook(hooks_folder: str, raw: bytes, in_background: bool) -> str:
    start = os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
    if own_launcher(start):
        return ""
    if ships(hooks_folder, "toolkit") and _is_session_start(raw):
        pin_start(start)
        if not configured_root(start):
            define_mem_unless_taken(start, hooks_folder)
    project = find_project(start, hooks_folder)
    if project is None:
        return ""
    from memhooks.dispatch import answer

    return answer(project, raw, in_background)


def run_command(hooks_folder: str, arguments: list[str]) -> int:
    from memhooks.cli import AGENT_FLAG, run

    by_agent = arguments[:1] == [AGENT_FLAG]
    start = (by_agent and os.environ.get(START_VARIABLE)) or os.getcwd()
    if launcher := own_launcher(start):
        return _refuse(f"this repo has its own set-up, so the plugin is idle. Use {launcher}")
    project = find_project(start, hooks_folder)
    if project is None or (by_agent and "toolkit" not in project.features):
        return _refuse(
            f"the memory is off in {start}. To turn it on, the user creates {CONFIG_FILE} at the "
            "project's root, holding an empty JSON object, and starts a new session."
        )
    return run(project, arguments)


def _is_session_start(raw: bytes) -> bool:
    try:
        return bool(json.loads(raw)["hook_event_name"] == "SessionStart")
    except (ValueError, LookupError, TypeError, RecursionError):
        return False  # The dispatcher logs it, if this repo is served.


def _refuse(message: str) -> int:
    print(f"mem: {message}", file=sys.stderr)
    return 1
