"""The files that a shell command reads, for clients whose model reads with `cat` or `sed`."""

from __future__ import annotations

import os

from memhooks.text import shell

MOST_FILES = 20
READERS = frozenset(
    ("cat", "head", "tail", "nl", "tac", "less", "more", "bat", "diff", "type", "get-content", "gc")
)
# Their first argument is a pattern or a program, unless an option gives that.
FILTERS = frozenset(("sed", "awk", "grep", "egrep", "rg", "jq", "yq", "select-string"))
PATTERN_OPTIONS = ("-e", "--regexp", "--expression", "-pattern")


def files_read(command: str, folder: str) -> tuple[str, ...]:
    """Absolute paths of existing files. Nothing is run, so variables and globs name no file."""
    found: dict[str, None] = {}
    for words in map(shell.from_program, shell.simple_commands(command)):
        program = shell.program(words[0])
        if program == "cd" and len(words) > 1:
            folder = os.path.join(folder, os.path.expanduser(words[-1]))
        elif program in READERS or program in FILTERS:
            for name in _operands(program, words[1:]):
                path = os.path.normpath(os.path.join(folder, os.path.expanduser(name)))
                if os.path.isfile(path):
                    found[path] = None
    return tuple(found)[:MOST_FILES]


def _operands(program: str, arguments: list[str]) -> list[str]:
    """An option's value may be among them: it is no file, so it drops out later."""
    operands = []
    needs_pattern = program in FILTERS
    remaining = iter(arguments)
    for argument in remaining:
        if program in FILTERS and argument.lower() in PATTERN_OPTIONS:
            next(remaining, None)
            needs_pattern = False
        elif not argument.startswith("-") and not argument.isdigit():
            operands.append(argument)
    return operands[needs_pattern:]
