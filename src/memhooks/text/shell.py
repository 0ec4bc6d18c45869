"""Splits a shell line into its commands. It does without `re`, as every shell call comes here."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# What follows this much of a line is a file's content or a script.
LONGEST_LINE = 20_000
SHELLS = ("sh", "bash", "zsh", "dash")
# Words that may stand before the program's name.
PREFIXES = ("sudo", "time", "command", "env", "exec", "if", "then", "else", "do", "!", "{")
ENDS = "\n;&|()`"


def simple_commands(line: str) -> Iterator[list[str]]:
    """The words of each command, also of those in `sh -c "..."`.

    Quoted text is one word. Comments, here-documents and the targets of output are left out.
    """
    words: list[str] = []
    redirect = ""
    for token, is_operator in _tokens(line[:LONGEST_LINE].replace("\0", "").replace("\\\n", " ")):
        if not is_operator:
            if token and redirect in ("", "<"):
                words.append(token)
            redirect = ""
        elif token[0] in "<>":
            redirect = token
        elif words:
            yield words
            run = from_program(words)
            for option, script in zip(run[1:], run[2:]) if program(run[0]) in SHELLS else ():
                if option[0] == "-" and option[1:].isalpha() and option[-1] == "c":
                    yield from simple_commands(script)
            words, redirect = [], ""


def from_program(words: list[str]) -> list[str]:
    """A command's words from the program's name on."""
    is_prefix = [word in PREFIXES or "=" in word for word in words[:-1]]
    return words[[*is_prefix, False].index(False) :]


def program(word: str) -> str:
    """One spelling for a program, however its path is given."""
    return word.replace("\\", "/").rpartition("/")[2].casefold().removesuffix(".exe")


def _tokens(line: str) -> Iterator[tuple[str, bool]]:
    """Each word without its quotes, and each operator, with whether it is one."""
    line += "\n"
    word = operator = delimiter = ""
    at = 0
    while at < len(line):
        sign, end = line[at], at + 1
        if sign in "'\"":
            text, end = _quoted(line, at)
            word += text
        elif sign == "\\" and not (os.sep == "\\" and line[end].isalnum()):
            word, end = word + line[end], end + 1
        elif sign == "#" and not word:
            end = line.index("\n", at)
        elif sign not in f" \t\r<>{ENDS}":
            word += sign
        else:
            if word and not (sign in "<>" and word.isdigit()):
                delimiter, operator = word if operator in ("<<", "<<-") else delimiter, ""
                yield word, False
            word = ""
            while sign in "<>" and line[end] in "<>&|-":
                end += 1
            if not sign.isspace() or sign == "\n":
                operator = line[at:end]
                yield operator, True
            while delimiter and sign == "\n" and end < len(line):
                start, end = end, line.index("\n", end) + 1
                delimiter = "" if line[start:end].strip() == delimiter else delimiter
        at = end
    yield "\n", True


def _quoted(line: str, start: int) -> tuple[str, int]:
    """The text in the quotes that open here, and the place after them."""
    text, at = "", start + 1
    while at < len(line) and line[at] != line[start]:
        at += line[start] == '"' and line[at] == "\\" and line[at + 1] in '"$`\\'
        text += line[at]
        at += 1
    return text, at + 1
