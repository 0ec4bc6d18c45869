"""`mem` under Claude Code's PowerShell tool, which does not load the session's shell file."""

from __future__ import annotations

import os
import re

# PowerShell takes typographic quotes for plain ones.
SINGLE, DOUBLE = "'‘’‚‛", '"“”„'
# One call whose arguments PowerShell takes literally.
PLAIN_CALL = rf"mem(?: +(?:[\w+:.=/\\-]+|'[^{SINGLE}\x00-\x1f]*'|\"[^{DOUBLE}$`\x00-\x1f]*\"))*"


def with_mem(command: str, launcher: str) -> tuple[str, bool] | None:
    """The command, with `mem` defined before it, and whether it is only one call of `mem`."""
    if not re.search(r"(?:^|[\s;|&({])mem(?:$|[\s;|)}])", command):
        return None
    from shutil import which

    # Git's sh is on a hook's PATH, but seldom on PowerShell's.
    sh, script = (_quoted(path) for path in (which("sh") or "sh", launcher.replace(os.sep, "/")))
    definition = "function mem { " + f"& {sh} {script} --agent @args" + " }"
    return f"{definition}; {command}", re.fullmatch(PLAIN_CALL, command.strip()) is not None


def _quoted(text: str) -> str:
    return "'" + re.sub(f"([{SINGLE}])", r"\1\1", text) + "'"
