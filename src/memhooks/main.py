"""Where the launcher enters: a hook call, or a command."""

from __future__ import annotations

import gc
import os
import sys

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.project import Project


def main(hooks_folder: str, arguments: list[str]) -> None:
    gc.set_threshold(100_000)  # Collecting as often as usual only slows a short process.
    # A plugin must first find out whom it serves.
    is_plugin = os.path.isfile(os.path.join(hooks_folder, "..", ".claude-plugin", "plugin.json"))
    if arguments[:1] != ["hook"]:
        sys.exit(_run_command(hooks_folder, arguments, is_plugin))
    try:
        if os.environ.get("MEMSETUP_DISABLE") != "1":
            files.start_hook_deadline()
            answer = _answer_hook(hooks_folder, arguments[1:], is_plugin)
            sys.stdout.buffer.write(answer.encode(errors="replace"))
            sys.stdout.flush()
    except Exception:
        import traceback

        traceback.print_exc()  # For `memsetup doctor`; the client shows it only in debug.
    finally:
        # Hooks fail open, and the interpreter's tear-down would only add to the user's wait.
        os._exit(0)


def _run_command(hooks_folder: str, arguments: list[str], is_plugin: bool) -> int:
    from memhooks.cli import AGENT_FLAG, run

    if not is_plugin:
        return run(Project.around(hooks_folder), arguments)
    from memhooks.features.plugin.project import project_of_command

    try:
        return run(project_of_command(hooks_folder, arguments[:1] == [AGENT_FLAG]), arguments)
    except MemError as refusal:
        sys.exit(f"mem: {refusal}")


def _answer_hook(hooks_folder: str, arguments: list[str], is_plugin: bool) -> str:
    from memhooks.dispatch import answer
    from memhooks.hosts import host_of_hook

    raw = sys.stdin.buffer.read()
    host = host_of_hook(arguments, raw)
    if not is_plugin:
        return answer(Project.around(hooks_folder), raw, host)
    from memhooks.features.plugin.project import project_of_hook

    project = project_of_hook(hooks_folder, raw, host)
    return answer(project, raw, host) if project else ""
