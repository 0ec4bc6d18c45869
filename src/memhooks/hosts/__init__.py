"""A module for each client. Nothing else knows a client's input, replies, tools or transcripts."""

from __future__ import annotations

import os
import sys

from memhooks.core import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.hosts.host import Host

# What a client sets in its model's shell.
SHELL_VARIABLES = {
    "CODEX_THREAD_ID": "codex",
    "COPILOT_AGENT_SESSION_ID": "copilot",
    "GEMINI_CLI": "gemini",
    "OPENCODE": "opencode",
}


def host_of_hook(arguments: list[str], raw: bytes = b"") -> Host:
    """The client that runs `mem hook ARGUMENTS` with this input."""
    named = [word for word in arguments if word != "async"]
    name = named[0] if named else _reader_of_claudes_settings(raw)
    if name == "claude":
        from memhooks.hosts.claude import ClaudeCode

        return ClaudeCode(in_background="async" in arguments)
    return _host(name)


def host_of_shell() -> Host:
    """The client whose model runs this `mem` command."""
    names = (name for variable, name in SHELL_VARIABLES.items() if variable in os.environ)
    try:
        return _host("claude" if "CLAUDE_CODE_SESSION_ID" in os.environ else next(names, "claude"))
    except ModuleNotFoundError:  # The team has not chosen this agent, so it has had no hooks.
        return _host("claude")


def runs_commands_unasked() -> bool:
    """Whether this is the shell of a client that may run a command without asking its user."""
    return any(variable in os.environ for variable in SHELL_VARIABLES)


def _host(name: str) -> Host:
    module = f"memhooks.hosts.{name}"
    __import__(module)
    host: Host = sys.modules[module].HOST()
    return host


def _reader_of_claudes_settings(raw: bytes) -> str:
    """The input decides first: a client that another one started has that one's variables too."""
    if b'"timestamp"' not in raw and b'"cursor_version"' not in raw:
        return "claude"
    try:
        keys = set(quick_json.loads(raw.decode("utf-8-sig", "replace")))
    except (ValueError, TypeError, RecursionError):
        return "claude"  # The dispatcher logs it.
    if "cursor_version" in keys:
        return "cursor"
    if "timestamp" not in keys:
        return "claude"
    if "COPILOT_CLI" in os.environ:
        return "copilot"
    return "claude" if "CLAUDE_CODE_ENTRYPOINT" in os.environ else "vscode"
