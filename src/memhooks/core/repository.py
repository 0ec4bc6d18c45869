"""Where a folder lies in git, read from git's own files: starting git is too slow for a hook."""

from __future__ import annotations

import os

# What HEAD names where the refs are in a reftable, which only git can read.
REFTABLE_HEAD = "ref: refs/heads/.invalid"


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

    @property
    def head(self) -> str:
        """The text of HEAD: `ref: NAME`, or a commit. Empty outside git."""
        return _text(self.own, "HEAD") if self.own else ""

    def tip(self, ref: str) -> str:
        """The commit of HEAD or of a ref's full name; empty if the files hold none."""
        value = self.head if ref == "HEAD" else f"ref: {ref}"
        for _ in range(5):  # As git does, so that a loop of symbolic refs ends.
            if not value.startswith("ref: "):
                return value
            name = value.removeprefix("ref: ")
            value = self.common and (_text(self.common, name) or self._packed(name))
        return ""

    def _packed(self, name: str) -> str:
        before, found, _ = f"{_text(self.common, 'packed-refs')}\n".partition(f" {name}\n")
        return before.rpartition("\n")[2] if found else ""

    def _follow(self, entry: str) -> None:
        if not os.path.isdir(entry):
            entry = _pointed_at(self.top, ".git")
        if not entry or not os.path.isfile(os.path.join(entry, "HEAD")):
            return  # Its repository is gone, or this is not git's at all.
        self.own = entry
        self.common = _pointed_at(entry, "commondir") or entry
        main, name = os.path.split(self.common)
        if self.is_linked and name == ".git":
            self.in_main = os.path.normpath(os.path.join(main, self.prefix))


def git_root(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def _pointed_at(folder: str, name: str) -> str:
    path = _text(folder, name).partition("\n")[0].removeprefix("gitdir: ")
    return path and os.path.realpath(os.path.join(folder, path))


def _text(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
            return file.read().strip()
    except OSError:
        return ""
