"""Where the launcher enters: a hook call, or a command."""

from __future__ import annotations

import os
import sys

from memhooks.project import Project


def main(hooks_folder: str, arguments: list[str]) -> None:
    project = Project.around(hooks_folder)
    if arguments[:1] != ["hook"]:
        from memhooks.cli import run

        sys.exit(run(project, arguments))

    from memhooks.dispatch import answer

    try:
        if os.environ.get("MEMSETUP_DISABLE") != "1":
            sys.stdout.write(answer(project, sys.stdin.buffer.read(), "async" in arguments))
            sys.stdout.flush()
    finally:
        # Hooks fail open, and the interpreter's tear-down would only add to the user's wait.
        os._exit(0)
