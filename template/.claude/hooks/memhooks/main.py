"""Where the launcher enters: a hook call, or a command."""

from __future__ import annotations

import gc
import os
import sys

from memhooks.project import Project


def main(hooks_folder: str, arguments: list[str]) -> None:
    gc.set_threshold(100_000)  # Collecting as often as usual only slows a short process.
    # Only `memsetup plugin` ships that folder. A plugin must first find out whom it serves.
    is_plugin = os.path.isdir(os.path.join(hooks_folder, "memhooks", "plugin"))
    if arguments[:1] != ["hook"]:
        sys.exit(_run_command(hooks_folder, arguments, is_plugin))
    try:
        if os.environ.get("MEMSETUP_DISABLE") != "1":
            sys.stdout.write(_answer_hook(hooks_folder, "async" in arguments, is_plugin))
            sys.stdout.flush()
    except Exception:
        sys.excepthook(*sys.exc_info())  # For `memsetup doctor`; the client shows it only in debug.
    finally:
        # Hooks fail open, and the interpreter's tear-down would only add to the user's wait.
        os._exit(0)


def _run_command(hooks_folder: str, arguments: list[str], is_plugin: bool) -> int:
    if is_plugin:
        from memhooks.plugin.entry import run_command

        return run_command(hooks_folder, arguments)
    from memhooks.cli import run

    return run(Project.around(hooks_folder), arguments)


def _answer_hook(hooks_folder: str, in_background: bool, is_plugin: bool) -> str:
    raw = sys.stdin.buffer.read()
    if is_plugin:
        from memhooks.plugin.entry import answer_hook

        return answer_hook(hooks_folder, raw, in_background)
    from memhooks.dispatch import answer

    return answer(Project.around(hooks_folder), raw, in_background)
