"""Where a project lies in its git repository."""

import os
import posixpath
from pathlib import Path

from memhooks.api import Checkout


class Place:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        checkout = Checkout(str(self.root))
        self.in_git = bool(checkout.common)
        # The working tree's top; outside git, the project's root.
        self.top = Path(checkout.top) if self.in_git else self.root
        # The project's path from the top; empty unless it is a package of a monorepo.
        self.package = checkout.prefix if self.in_git else ""
        # The same for all folders that share their branches: packages, and worktrees.
        self.repository = Path(checkout.common or self.root)
        # Our folders in the git folder: this worktree's, and the one that all worktrees share.
        is_writable = self.in_git and os.access(checkout.own, os.W_OK)
        self.own_folder = Path(checkout.own, "memsetup") if is_writable else None
        self.common_folder = Path(checkout.common, "memsetup") if is_writable else None

    def holds(self, path: Path) -> bool:
        """Whether a path, with its links followed, lies in the working tree."""
        real = path.resolve()
        return real.is_relative_to(self.top) and ".git" not in real.relative_to(self.top).parts

    def from_top(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.package, path))

    def from_root(self, path: Path) -> str:
        return relative(path, self.root)


def relative(path: Path, start: Path) -> str:
    is_same_drive = path.anchor == start.anchor
    return Path(os.path.relpath(path, start) if is_same_drive else path).as_posix()
