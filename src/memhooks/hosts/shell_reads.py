"""The files that a shell command reads, for clients whose model reads with `cat` or `sed`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# What follows this much of a command is a file's content or a script, not a list of files.
COMMAND_LIMIT = 4000
MOST_FILES = 20
READERS = frozenset(
    ("cat", "head", "tail", "nl", "tac", "less", "more", "bat", "diff", "type", "get-content", "gc")
)
# Their first argument is a pattern or a program, unless an option gives that.
FILTERS = frozenset(("sed", "awk", "grep", "egrep", "rg", "jq", "yq", "select-string"))
PATTERN_OPTIONS = ("-e", "--regexp", "--expression", "-pattern")
SHELLS = ("sh", "bash", "zsh", "dash")
# Words that may stand before the program's name.
PREFIXES = ("sudo", "time", "command", "env", "exec", "if", "then", "else", "do", "!", "{")
BETWEEN_NAMES = dict.fromkeys(map(ord, ";&|()`<>'\"/\\"), " ")
TOKEN = (
    r"""(?P<comment>\#[^\n]*)|(?P<end>[;&|()`\n])|(?P<redirect>\d*[<>]+[&|]?-?)"""
    r"""|(?P<word>(?:[^\s;&|()`<>'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+)"""
)


def files_read(command: str, folder: str) -> tuple[str, ...]:
    """Absolute paths of existing files. Nothing is run, so variables and globs name no file."""
    command = command[:COMMAND_LIMIT]
    # Most commands name no reader, and need not wait for `re`.
    if (READERS | FILTERS).isdisjoint(command.lower().translate(BETWEEN_NAMES).split()):
        return ()
    found: dict[str, None] = {}
    for words in _simple_commands(command):
        while words and (words[0] in PREFIXES or "=" in words[0]):
            words = words[1:]
        program = os.path.basename(words[0]).lower() if words else ""
        if program == "cd" and len(words) > 1:
            folder = os.path.join(folder, os.path.expanduser(words[-1]))
        elif program in SHELLS and len(words) > 2 and words[1] in ("-c", "-lc"):
            found.update(dict.fromkeys(files_read(words[2], folder)))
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


def _simple_commands(command: str) -> Iterator[list[str]]:
    """The words of each command, less the targets of its output and its here-documents."""
    import re

    words: list[str] = []
    redirect = delimiter = ""
    command = command.replace("\0", "").replace("\\\n", " ") + "\n"
    for token in re.finditer(TOKEN, command):
        if token.lastgroup == "redirect":
            redirect = token.group()
        elif token.lastgroup == "word":
            if redirect in ("<<", "<<-"):
                delimiter = _unquoted(token.group())
            elif redirect in ("", "<"):
                words.append(_unquoted(token.group()))
            redirect = ""
        elif token.lastgroup == "end":
            yield words
            words, redirect = [], ""
            if delimiter and token.group() == "\n":
                last_line = re.search(rf"(?m)^\s*{re.escape(delimiter)}$", command[token.end() :])
                if last_line:
                    # Afresh, as a quote in the document must not pair with one after it.
                    yield from _simple_commands(command[token.end() + last_line.end() :])
                return


def _unquoted(word: str) -> str:
    if "'" not in word and '"' not in word and "\\" not in word:
        return word
    import re

    # On Windows a backslash before a letter is part of the path.
    escape = r"\\([^\w.])" if os.sep == "\\" else r"\\(.)"
    return re.sub(
        rf"""'([^']*)'|"((?:[^"\\]|\\.)*)"|{escape}""",
        lambda part: part[1] or part[3] or re.sub(r'\\(["$`\\])', r"\1", part[2] or ""),
        word,
    )
