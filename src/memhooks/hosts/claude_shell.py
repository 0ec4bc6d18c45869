"""Adding to the shell of Claude Code's Bash tool, through the client's file for this session."""

from __future__ import annotations

import os


def define_mem(launcher: str) -> None:
    # Git Bash takes a Windows path only with forward slashes.
    path = _quoted(launcher.replace(os.sep, "/"))
    _add_line("mem() { sh " + path + ' --agent "$@"; }')


def export(name: str, value: str) -> None:
    _add_line(f"export {name}={_quoted(value)}")


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def _add_line(line: str) -> None:
    """Once, though the client keeps the file through each resume and compaction."""
    path = os.environ.get("CLAUDE_ENV_FILE")
    if path:
        # As bytes, since Windows would end the line with a CR that sh takes for part of it.
        content = f"\n{line}\n".encode(errors="surrogateescape")
        with open(path, "a+b") as file:
            file.seek(0)
            if content not in file.read():
                file.write(content)
