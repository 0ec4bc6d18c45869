"""The `mem` command line. Each feature adds its commands; unlike hooks, they fail loudly."""

from __future__ import annotations

import argparse
import errno
import json
import os
import sys

from memhooks.core import switch
from memhooks.core.commands import Call, Commands
from memhooks.core.errors import MemError
from memhooks.core.project import Project, feature_modules
from memhooks.hosts import host_of_shell

# The model's pre-approved `mem` function puts this first, so the model cannot leave it out.
AGENT_FLAG = "--agent"
PEOPLE_ONLY = ("hook", "gc", "off", "on", "edit", "learn", "not-secret", "graphiti-headers")
# How `mem --help` groups the commands. Any that is not named here goes into the last group.
HELP_GROUPS = {
    "Everyday": "search show add review learn sessions status",
    "Changing records": "edit share promote retire restore archive confirm resolve gc",
    "Looking closer": "list stale stats core transcript",
    "Your set-up": "config where off on not-secret index outbox serve",
    "For the model and the slash commands": "",
}


class Parser(argparse.ArgumentParser):
    commands: Commands

    def format_help(self) -> str:
        from textwrap import fill

        left = dict(self.commands.summaries)
        parts = [f"{self.format_usage()}\n{self.description}"]
        for title, names in HELP_GROUPS.items():
            lines = [
                fill(f"    {name:<11} {left.pop(name)}", 79, subsequent_indent=" " * 16)
                for name in names.split() or list(left)
                if name in left
            ]
            parts += ["\n".join([f"{title}:", *lines])] if lines else []
        return "\n\n".join([*parts, "`mem COMMAND --help` shows a command's options.\n"])


def build_parser(features: list[str]) -> Parser:
    parser = Parser(prog="mem", description="This repository's memory.", allow_abbrev=False)
    commands = parser.commands = Commands(parser)
    commands.add("off", _off, "Silence the hooks and the rules file, for you alone.")
    commands.add("on", _on, "Undo `off`.")
    commands.add("config", _config, "Show each setting, its value and its origin.", "prefix?")
    commands.add("where", _where, "Print the folders of the team's memory and of your own.")
    for module in feature_modules(features, "commands"):
        module.register(commands)
    return parser


def run(project: Project, arguments: list[str]) -> int:
    by_agent = arguments[:1] == [AGENT_FLAG]
    arguments = arguments[by_agent:] or ["--help"]
    # A shell takes a carriage return for part of what `$(mem graph path)` printed.
    sys.stdout.reconfigure(errors="replace", newline="\n")  # type: ignore[union-attr]
    try:
        if by_agent and (arguments[0] in PEOPLE_ONLY or arguments[0] == "--"):
            raise MemError(f"`{arguments[0]}` is for people: {_by_hand(project)} {arguments[0]}")
        if by_agent:
            project = project.in_worktree_of(os.getcwd())
        session_id = host_of_shell().shell_session_id()
        call = Call(project=project, session_id=session_id, by_agent=by_agent)
        build_parser(project.features).parse_args(arguments, call)
        call.warn(project.problems)
        for module in feature_modules(project.features, "commands"):
            if hasattr(module, "prepare"):  # Its migrations.
                module.prepare(project)
        call.action(call)
        sys.stdout.flush()  # Here, where a reader that has gone is no error.
    except (MemError, OSError) as error:
        if _has_reader_gone(error):
            os._exit(0)
        message = project.masked(str(error))
        if getattr(error, "errno", None) == errno.EROFS:
            message += ". A sandbox may let the agent write only below the folder it started in"
        if "--json" in arguments:
            print(json.dumps({"error": message}, ensure_ascii=False))
        print(f"mem: {message}", file=sys.stderr)
        return 1
    return 0


def _has_reader_gone(error: Exception) -> bool:
    """Windows tells of a closed pipe with an error of the C library's that names no file."""
    is_of_c = isinstance(error, OSError) and not (error.filename or getattr(error, "winerror", 0))
    is_vague = is_of_c and getattr(error, "errno", 0) in (errno.EINVAL, errno.ENOENT)
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and is_vague)


def _by_hand(project: Project) -> str:
    """How a person runs `mem`. A plugin's launcher lies outside the project."""
    return f"sh {project.shown(project.launcher)}"


def _off(call: Call) -> None:
    switch.turn(call.project.root, on=False)
    undo = f"{_by_hand(call.project)} on"
    call.show({"on": False}, f"Off for you from the next session. Undo: {undo}")


def _on(call: Call) -> None:
    switch.turn(call.project.root, on=True)
    call.show({"on": True}, "On from the next session.")


def _where(call: Call) -> None:
    project = call.project
    places = {
        "team": project.memory(),
        "personal": os.path.normpath(project.personal_path()),
        "drafts": project.memory("local", "drafts"),
    }
    call.show(places, "\n".join(f"{name}: {path}" for name, path in places.items()))


def _config(call: Call) -> None:
    settings = call.project.settings
    rows = {
        key: {"value": settings[key], "from": settings.origins[key], "help": rule["description"]}
        for key, rule in settings.rules.items()
        if key.startswith(call.prefix or "")
        and rule.get("x-feature", "") in ("", *call.project.features)
        and not (call.by_agent and rule.get("x-personal"))
    }
    if not rows:
        raise MemError(f"no setting of this set-up starts with {call.prefix}")
    lines = (
        f"{key} = {json.dumps(row['value'], ensure_ascii=False)} ({row['from']})  {row['help']}"
        for key, row in rows.items()
    )
    call.show(rows, "\n".join(lines))
