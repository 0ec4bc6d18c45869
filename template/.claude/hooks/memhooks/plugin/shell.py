"""What a plugin adds to the model's shell, through the client's file for this session."""

from __future__ import annotations

import os

from memhooks.event import Event
from memhooks.project import Project

START_VARIABLE = "MEMSETUP_STARTED_IN"


def pin_start(start: str) -> None:
    """Keeps `mem` on the project that the hooks serve, wherever the model goes with `cd`."""
    environment_file = os.environ.get("CLAUDE_ENV_FILE")
    if environment_file:
        from shlex import quote

        with open(environment_file, "a", encoding="utf-8", errors="surrogateescape") as file:
            file.write(f"\nexport {START_VARIABLE}={quote(start)}\n")


def define_mem_unless_taken(start: str, hooks_folder: str) -> None:
    """Our commands are offered in every repo. Where the memory is off, `mem` is to say so."""
    if not any(os.path.isfile(os.path.join(folder, "mem")) for folder in os.get_exec_path()):
        from memhooks.toolkit.hooks import on_session_start

        on_session_start(Event(Project(start, os.path.abspath(hooks_folder)), "SessionStart", {}))
