"""Gives the model `mem`, and spares the user a prompt for what is safe."""

from __future__ import annotations

import os

from memhooks import files
from memhooks.event import Event, Permission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.event import Outputs

FUNCTION = """
mem() { sh 'LAUNCHER' --agent "$@"; }
"""


def on_session_start(event: Event) -> None:
    environment_file = os.environ.get("CLAUDE_ENV_FILE")
    if environment_file:
        launcher = os.path.join(event.project.hooks_folder, "mem").replace("'", "'\\''")
        with open(environment_file, "a", encoding="utf-8", errors="surrogateescape") as file:
            file.write(FUNCTION.replace("LAUNCHER", launcher))


def on_tool(event: Event) -> Outputs:
    """Allow rules with a path fail in a session that started in a subfolder. This does not."""
    project, tool = event.project, event.text("tool_name")
    target = target_of(event)
    if tool == "Read":
        allowed = [project.memory(), project.lasting()]
    elif tool in ("Write", "Edit") and not os.path.basename(target).startswith("."):
        allowed = [project.local("drafts"), project.lasting("drafts")]
    else:
        return
    if any(files.is_within(target, os.path.realpath(folder)) for folder in allowed):
        yield Permission(True, "memsetup's memory")


def target_of(event: Event) -> str:
    """The file that a tool call really reaches."""
    try:
        path = os.path.expanduser(event.text("tool_input", "file_path"))
        return os.path.realpath(os.path.join(event.text("cwd") or event.project.root, path))
    except ValueError:
        return ""  # No file can have that name.


HANDLERS = {"SessionStart": on_session_start, "PreToolUse": on_tool}
