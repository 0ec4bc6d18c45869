"""The project's scripts that a shell command runs, as far as reading it can tell."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile, groupby
from typing import NamedTuple

PROJECT_DIR = re.compile(r"\$(?:CLAUDE_PROJECT_DIR\b|\{CLAUDE_PROJECT_DIR(?::?-[^}]*)?\})")

_PREFIX = re.compile(r"\w+=.*|exec|env|command|nohup|time|if|then|else|do|!|\{", re.DOTALL)
_INTERPRETER = re.compile(
    r"(ba|z|da)?sh|source|\.|python[\d.]*|py|node|tsx|ts-node|bun|deno|ruby|perl|php|pwsh"
    r"|uv|poetry|npx"
)
_SCRIPT = re.compile(r".*\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1)|.*\.claude/.*")
# These take code, or change the folder in which the script is looked up.
_OPAQUE_OPTION = re.compile(r"-[a-z]*c|-[emp]|--(eval|print|directory|cwd)(=.*)?")
_OPERATOR = re.compile(r"[;&|()\n]+")


class Script(NamedTuple):
    name: str
    relative: bool  # looked up in the hook's working directory
    direct: bool  # run as a program, not handed to an interpreter
    optional: bool  # the command tests for a file first


# A set-up repeats one command on many events, and shlex is slow.
@lru_cache(maxsize=256)
def scripts_in_line(command: str) -> tuple[Script, ...]:
    return tuple(_scripts_in_line(command))


def _scripts_in_line(command: str) -> Iterator[Script]:
    # A heredoc's lines are data, and what comes after one is beyond this reader.
    lexer = shlex.shlex(command.partition("<<")[0], posix=True, punctuation_chars=";&|()\n")
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    try:
        tokens = list(lexer)
    except ValueError:
        return
    folder: str | None = "."
    optional = False
    for is_operator, group in groupby(tokens, lambda token: bool(_OPERATOR.fullmatch(token))):
        words = list(dropwhile(_PREFIX.fullmatch, group))
        if is_operator or not words:
            continue
        if words[0] in ("cd", "pushd"):
            folder = words[-1] if PROJECT_DIR.match(words[-1]) else None
        elif words[0] in ("[", "[[", "test"):
            optional = True
        elif script := script_of(words, folder):
            yield script._replace(optional=optional)


def script_of(words: list[str], folder: str | None = ".") -> Script | None:
    """The script that one simple command runs in `folder` (None if that is unknown)."""
    word = _script_word(words)
    if not word or not (folder or PROJECT_DIR.match(word)):
        return None
    path = word if word.startswith(("$", "~", "/")) else f"{folder}/{word}"
    anchor = PROJECT_DIR.match(path)
    name = posixpath.normpath(f"./{path[anchor.end() :]}" if anchor else path)
    if re.search(r"[$`*?%:\\]|^[~/]|^\.\.", name):
        return None
    return Script(name, relative=not anchor, direct=word == words[0], optional=False)


def _script_word(words: list[str]) -> str | None:
    program, *arguments = words
    if not _INTERPRETER.fullmatch(program.rpartition("/")[2]):
        return program if "/" in program else None
    for word in arguments:
        if _OPAQUE_OPTION.fullmatch(word):
            return None
        if not (word.startswith("-") or word == "run" or _INTERPRETER.fullmatch(word)):
            return word if _SCRIPT.fullmatch(word) else None
    return None
