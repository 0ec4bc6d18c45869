"""Hiding files from git for one person, in the repository's info/exclude."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from memhooks.api import files
from memsetup.git import ask, worktrees
from memsetup.install.place import Place

LABEL = "# memsetup: the next line"
OUR_PLACES = (
    ".claude/",
    ".copier-answers",
    ".mcp.json",
    "_memory",
    "CLAUDE.local.md",
    ".codex/",
    ".gemini/",
    ".github/hooks/",
    ".opencode/",
)


def hide(root: Path, paths: Iterable[str]) -> None:
    if place := _place(root):
        file, prefix, lines = place
        patterns = [_pattern(prefix + path) for path in paths]
        added = [line for pattern in patterns if pattern not in lines for line in (LABEL, pattern)]
        if added:
            _write(file, lines + added)


def forget_missing(root: Path) -> None:
    """Take out our lines for files that are gone. What the user keeps stays hidden."""
    # All worktrees share the one exclude file. Git lists a submodule by its git folder.
    tops = [*worktrees(root), Place(root).top]
    _unhide(root, lambda path: not any((top / path).exists() for top in tops))


def forget_trial(root: Path) -> None:
    """What a --local set-up left hidden is the team's now."""
    _unhide(root, lambda path: not path.endswith((".local.json", ".local.md")))


def _unhide(root: Path, is_due: Callable[[str], bool]) -> None:
    if place := _place(root):
        file, prefix, lines = place
        kept: list[str] = []
        for line in lines:
            path = re.sub(r"\\(.)", r"\1", line).removeprefix("/")
            is_here = path.startswith(tuple(prefix + name for name in OUR_PLACES))
            if kept[-1:] == [LABEL] and is_here and is_due(path):
                kept.pop()
            else:
                kept.append(line)
        if kept != lines:
            _write(file, kept)


def _place(root: Path) -> tuple[Path, str, list[str]] | None:
    answer = ask(root, "rev-parse", "--git-path", "info/exclude", "--show-prefix")
    if answer is None:
        return None
    name, _, prefix = answer.partition("\n")
    file = (root / name).resolve()
    return file, prefix, os.fsdecode(file.read_bytes()).splitlines() if file.exists() else []


def _pattern(path: str) -> str:
    return "/" + re.sub(r"([\\*?\[])", r"\\\1", path)


def _write(file: Path, lines: list[str]) -> None:
    files.write_bytes(str(file), os.fsencode("".join(f"{line}\n" for line in lines)))
