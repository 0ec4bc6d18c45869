"""Stands in for what a plugin cannot ship: the rules file, and the allow rules."""

from __future__ import annotations

import os
import re

from memhooks.core import files
from memhooks.core.event import Context, Event, Permission
from memhooks.core.project import PLUGIN, PLUGIN_CORE_RULES
from memhooks.hosts.claude import start_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs

# Only what every shell takes literally. zsh expands a word that starts with =.
PLAIN_MEM_COMMAND = r"""(?x) mem (?: [ ] (?:
    [\w @%+:,./-] | (?<=\w)= | ' [^'\x00-\x1f]* ' | " [^"$`\\!\x00-\x1f]* "
)* )?"""


def on_start(event: Event) -> Outputs:
    is_fresh = event.name == "SessionStart" and event.start != "compact"
    # After a compaction, and to a subagent, the guardian sends the CORE rules itself.
    skips_core = "guardian" in event.project.features and not is_fresh
    for path in event.project.outside_rules:
        if not (skips_core and path.endswith(PLUGIN_CORE_RULES)):
            lines = (line for line in files.read_lines(path) if not line.startswith("<!--"))
            if text := "\n".join(lines).strip():
                yield Context("memsetup's rules", text, source=path)


def on_tool(event: Event) -> Outputs:
    tool = event.tool
    if (
        (tool.kind == "shell" and _is_plain_mem_call(event))
        or (tool.kind == "skill" and _is_our_skill(event))
        or (tool.kind == "read" and any(p in event.project.outside_rules for p in tool.paths))
    ):
        yield Permission(True, "memsetup's plugin")


def _is_plain_mem_call(event: Event) -> bool:
    return (
        "access" in event.project.features
        and not event.tool.is_powershell
        and re.fullmatch(PLAIN_MEM_COMMAND, event.tool.command.strip(" \n")) is not None
        and not event.tool.leaves_sandbox
    )


def _is_our_skill(event: Event) -> bool:
    called = event.tool.name
    name = called.removeprefix(f"{PLUGIN}:")
    if "access" not in event.project.features or name not in event.project.setup["allowed_skills"]:
        return False
    # A bare name goes to the project's or the user's skill of that name, if there is one.
    start = start_folder() or event.project.root
    return called != name or not any(
        os.path.exists(os.path.join(folder, ".claude", path))
        for folder in (start, event.project.root, os.path.expanduser("~"))
        for path in (f"skills/{name}", f"commands/{name}.md")
    )


HANDLERS = {"SessionStart": on_start, "SubagentStart": on_start, "PreToolUse": on_tool}
