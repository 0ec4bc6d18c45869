"""A plugin's way into the dispatcher and the command line."""

from __future__ import annotations

import os
import sys

from memhooks.core import quick_json
from memhooks.core.settings import CONFIG_FILE
from memhooks.features.plugin.project import configured_root, find_project, own_launcher, ships
from memhooks.hosts.claude import start_folder
from memhooks.hosts.claude_shell import export
from memhooks.hosts.host import Host

# Keeps `mem` on the project that the hooks serve, wherever the model goes with `cd`.
START_VARIABLE = "MEMSETUP_STARTED_IN"


def answer_hook(hooks_folder: str, raw: bytes, host: Host) -> str:
    start = start_folder() or os.getcwd()
    if own_launcher(start):
        return ""
    if ships("access") and _is_session_start(raw, host):
        export(START_VARIABLE, start)
        if not configured_root(start):
            _offer_mem_unless_taken(host, hooks_folder)
    project = find_project(start, hooks_folder)
    if project is None:
        return ""
    from memhooks.dispatch import answer

    return answer(project, raw, host)


def run_command(hooks_folder: str, arguments: list[str]) -> int:
    from memhooks.cli import AGENT_FLAG, run

    by_agent = arguments[:1] == [AGENT_FLAG]
    start = (by_agent and os.environ.get(START_VARIABLE)) or os.getcwd()
    if launcher := own_launcher(start):
        return _refuse(f"this repo has its own set-up, so the plugin is idle. Use {launcher}")
    project = find_project(start, hooks_folder)
    if project is None or (by_agent and "access" not in project.features):
        return _refuse(
            f"the memory is off in {start}. To turn it on, the user creates {CONFIG_FILE} at the "
            "project's root, holding an empty JSON object, and starts a new session."
        )
    return run(project, arguments)


def _offer_mem_unless_taken(host: Host, hooks_folder: str) -> None:
    """Our commands are offered in every repo. Where the memory is off, `mem` is to say so."""
    if not any(os.path.isfile(os.path.join(folder, "mem")) for folder in os.get_exec_path()):
        host.offer_mem(os.path.join(os.path.abspath(hooks_folder), "mem"))


def _is_session_start(raw: bytes, host: Host) -> bool:
    try:
        event = host.read(quick_json.loads(raw.decode()), "")
        return event is not None and event.name == "SessionStart"
    except (ValueError, LookupError, TypeError, RecursionError):
        return False  # The dispatcher logs it, if this repo is served.


def _refuse(message: str) -> int:
    print(f"mem: {message}", file=sys.stderr)
    return 1
