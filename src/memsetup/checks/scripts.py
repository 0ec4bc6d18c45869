"""Scripts that hooks run"""

import os
import re
from collections.abc import Iterator

from memsetup.checks.readers.hook_entries import Entry, hooks
from memsetup.checks.readers.names import CONTEXT_DROPPERS
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.shell import PROJECT_DIR, Script, script_of, scripts_in_line
from memsetup.checks.registry import Problem, check

# Taken out first, as it may stand inside other quotes: "$(cat "$CLAUDE_PROJECT_DIR/a")".
_QUOTED_PATH = re.compile(f'"{PROJECT_DIR.pattern}[^"]*"')
_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|\b\w+=\S+""")


@check("script-missing", "error")
def script_missing(repo: Repo) -> Iterator[Problem]:
    """Add the script, correct its path or remove the hook. A hook whose script is missing can block
    every prompt or tool call."""
    for hook, script in _scripts(repo):
        if not script.optional and repo.lacks(script.name):
            yield Problem(*hook.at("command"), repo.absence(script.name))


@check("script-relative", "warning")
def script_relative(repo: Repo) -> Iterator[Problem]:
    """Start the path with `"$CLAUDE_PROJECT_DIR"/`. A hook runs in whichever folder the model has
    changed to, so a relative path can fail."""
    for hook, script in _scripts(repo):
        if script.relative:
            cause = f"`{script.name}` is found only while the session is in the project's root."
            yield Problem(*hook.at("command"), cause)


@check("script-unquoted", "warning")
def script_unquoted(repo: Repo) -> Iterator[Problem]:
    """Write `"$CLAUDE_PROJECT_DIR"`, with the double quotes."""
    for hook in _command_hooks(repo):
        bare = _QUOTED.sub("", _QUOTED_PATH.sub("", hook.text("command")))
        if "args" not in hook.value and PROJECT_DIR.search(bare):
            cause = "The hook fails in a clone whose path has a space."
            yield Problem(*hook.at("command"), cause)


@check("script-not-executable", "error")
def script_not_executable(repo: Repo) -> Iterator[Problem]:
    """Run `chmod +x` on the script and commit that, or name its interpreter in the command."""
    for hook, script in _scripts(repo):
        path = repo.root / script.name
        if script.direct and repo.has(script.name) and not os.access(path, os.X_OK):
            yield Problem(*hook.at("command"), f"`{script.name}` is not executable.")


@check("script-crlf", "error")
def script_crlf(repo: Repo) -> Iterator[Problem]:
    """Save the script with LF line ends, and pin them with `eol=lf` in .gitattributes."""
    for _, script in _scripts(repo):
        read_by_shell = script.direct or script.name.endswith(".sh")
        if read_by_shell and repo.first_line(script.name).endswith(b"\r\n"):
            yield Problem(script.name, 1, "The script has CRLF line ends, on which a shell fails.")


@check("script-args", "error")
def script_args(repo: Repo) -> Iterator[Problem]:
    """Leave only the program in `command` and move its arguments to `args`, or remove `args`."""
    for hook in _command_hooks(repo):
        if "args" in hook.value and re.match(r"[\w.-]+ ", hook.text("command")):
            cause = "With `args` there is no shell, so all of `command` is the program's name."
            yield Problem(*hook.at("command"), cause)


@check("hook-context-dropped", "warning")
def hook_context_dropped(repo: Repo) -> Iterator[Problem]:
    """Print the context from an event that passes it to the model, such as UserPromptSubmit or
    PostToolUse. For the moment after a compaction, use SessionStart with the matcher `compact`."""
    scripts = list(_scripts(repo))
    heard = {script.name for hook, script in scripts if hook.event not in CONTEXT_DROPPERS}
    for hook in (hook for hook in hooks(repo) if hook.event in CONTEXT_DROPPERS):
        codes = [" ".join([hook.text("command"), *map(str, hook.file.items(*hook.path, "args"))])]
        for script in (script for owner, script in scripts if owner == hook):
            code = _COMMENT.sub("", repo.head(script.name).decode(errors="replace"))
            # A script that serves other events too may print its context only for those.
            if script.name not in heard or re.search(rf"hookEventName\W+{hook.event}\b", code):
                codes.append(code)
        if any("additionalContext" in code for code in codes):
            cause = f"The hook prints `additionalContext`, which Claude Code drops on {hook.event}."
            yield Problem(*hook.at("command"), cause)


def _command_hooks(repo: Repo) -> Iterator[Entry]:
    for hook in hooks(repo):
        if hook.text("type") == "command" and hook.text("shell") != "powershell":
            yield hook


def _scripts(repo: Repo) -> Iterator[tuple[Entry, Script]]:
    for hook in _command_hooks(repo):
        command = hook.text("command")
        if "args" in hook.value:
            arguments = map(str, hook.file.items(*hook.path, "args"))
            if script := script_of([command, *arguments]):
                yield hook, script
        else:
            yield from ((hook, script) for script in scripts_in_line(command))
