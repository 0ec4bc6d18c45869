"""Which memories name a command that a shell line runs."""

from __future__ import annotations

from .paths import normal
from .ties import Tie

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .database import Database

_LONGEST_LINE = 20_000
_MOST_COMMANDS = 50
# Words that stand before the program that really runs.
_WRAPPER_WORDS = """
! { bash bundle command do elif else env exec if nice nohup npx pipenv pnpm poetry py python python3
run sh sudo then time timeout until uv uvx while xargs yarn zsh
"""
_WRAPPERS = frozenset(_WRAPPER_WORDS.split())
_SHELLS = ("sh", "bash", "zsh")


def ties_to_command(database: Database, line: str) -> dict[int, Tie]:
    ties = {}
    for _, words in zip(range(_MOST_COMMANDS), _commands(line[:_LONGEST_LINE])):
        for at, word in enumerate(words[:_MOST_COMMANDS]):
            program = normal(word).rpartition("/")[2].removesuffix(".exe")
            for number, named in database.pointers(program, "command"):
                if _holds(words[at + 1 :], named.split()[1:]):
                    ties[number] = Tie("command", named, len(named.split()))
            if not (program in _WRAPPERS or "=" in word or word[0] in "-0123456789"):
                break
    return ties


def _holds(arguments: list[str], wanted: list[str]) -> bool:
    """`git -C app commit -m x` holds `commit`, and `git log --grep commit` does not."""
    given = [argument.casefold() for argument in arguments]
    names = {argument.partition("=")[0] for argument in given}
    at = 0
    for word in (word.casefold().strip("'\"") for word in wanted):
        if word.startswith("-"):
            if word not in given and word not in names:
                return False
            continue
        # Options, their values and variables may stand between the words.
        while at < len(given) and given[at] != word:
            if not (given[at][0] == "-" or "=" in given[at] or (at and given[at - 1][0] == "-")):
                return False
            at += 1
        if at == len(given):
            return False
        at += 1
    return True


def _commands(line: str) -> Iterator[list[str]]:
    """The words of each simple command. Quoted text is one word, and a here-document none."""
    words: list[str] = []
    word = quote = ending = ""
    for text in line.replace("\\\n", " ").splitlines():
        if ending and not quote:
            ending = "" if text.strip() == ending else ending
            continue
        for sign in text + "\n":
            if quote:
                word, quote = (word, "") if sign == quote else (word + sign, quote)
            elif sign in "'\"":
                quote = sign
            elif sign == "#" and not word:
                sign = "\n"
            elif sign not in " \t\n;&|()`":
                word += sign
            if quote or sign not in " \t\n;&|()`":
                continue
            if word:
                if (word.startswith("<<") and word[2:3] != "<") or words[-1:] in (["<<"], ["<<-"]):
                    ending = word.lstrip("<-")
                words.append(word)
                word = ""
            if sign not in " \t" and words:
                yield words
                if len(words) > 2 and words[0].endswith(_SHELLS) and words[1] in ("-c", "-lc"):
                    yield from _commands(words[2])
                words = []
            if sign == "\n":
                break
