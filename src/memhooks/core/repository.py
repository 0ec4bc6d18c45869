"""Where a folder lies in git, read from git's own files: starting git is too slow for a hook."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError


class Checkout:
    """The working tree that holds a folder. Outside git, `top` and `common` are empty."""

    def __init__(self, folder: str) -> None:
        self.top = git_root(folder) or ""
        # The folder's path from the top, with forward slashes; empty for the top itself.
        self.prefix = folder[len(self.top) :].replace(os.sep, "/").strip("/") if self.top else ""
        # This worktree's git folder, and the one that all worktrees share.
        self.own = self.common = ""
        # The same folder in the main checkout. A bare repository has none.
        self.in_main = folder
        if self.top:
            self._follow(os.path.join(self.top, ".git"))

    @property
    def is_linked(self) -> bool:
        return self.own != self.common

    def _follow(self, entry: str) -> None:
        if not os.path.isdir(entry):
            entry = _pointed_at(self.top, entry)
        if not entry or not os.path.isfile(os.path.join(entry, "HEAD")):
            return  # Its repository is gone, or this is not git's at all.
        self.own = entry
        self.common = _pointed_at(entry, os.path.join(entry, "commondir")) or entry
        main, name = os.path.split(self.common)
        if self.is_linked and name == ".git":
            self.in_main = os.path.normpath(os.path.join(main, self.prefix))


def git_root(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def _pointed_at(base: str, pointer_file: str) -> str:
    try:
        line = files.read_lines(pointer_file)[0]
    except (OSError, MemError):
        return ""
    return os.path.realpath(os.path.join(base, line.removeprefix("gitdir: ")))
