"""Gives the model `mem`, and spares the user a prompt for what is safe."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.event import Command, Event, Permission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs


def on_session_start(event: Event) -> None:
    event.host.offer_mem(event.project.launcher)


def on_tool(event: Event) -> Outputs:
    if _may_write_memory(event):
        from memhooks.features.access import secret_guard

        yield from secret_guard.before_tool(event)
    if event.tool.kind != "shell":
        yield from _spare_a_prompt(event)
    elif call := event.host.with_mem(event.tool, event.project.launcher):
        command, is_only_mem = call
        yield Command(command)
        if is_only_mem and not event.tool.leaves_sandbox:
            yield Permission(True, "memsetup's memory")


def after_tool(event: Event) -> Outputs:
    if _may_write_memory(event):
        from memhooks.features.access import secret_guard

        yield from secret_guard.after_tool(event)


def _may_write_memory(event: Event) -> bool:
    """A quick look that spares most calls the guard's imports."""
    tool = event.tool
    places = tool.real_paths() if tool.changes_files else [tool.command, event.cwd]
    is_near = any(
        word in " ".join(places).lower() for word in ("_memory", "memsetup", "not-secret")
    )
    return tool.kind == "graph" or (is_near and tool.kind != "read")


def _spare_a_prompt(event: Event) -> Outputs:
    """Allow rules with a path fail in a session that started in a subfolder. This does not."""
    project, tool = event.project, event.tool
    targets = tool.real_paths()
    if tool.kind == "read":
        allowed = [project.memory(), *project.draft_folders(), project.personal_path()]
    elif tool.changes_files and not any(os.path.basename(t).startswith(".") for t in targets):
        allowed = project.draft_folders()
    else:
        return
    folders = list(map(os.path.realpath, allowed))
    if targets and all(any(files.is_within(t, folder) for folder in folders) for t in targets):
        yield Permission(True, "memsetup's memory")


HANDLERS = {"SessionStart": on_session_start, "PreToolUse": on_tool, "PostToolUse": after_tool}
