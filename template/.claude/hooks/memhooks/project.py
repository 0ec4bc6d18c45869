"""A repository with a set-up: where its files are, and what is switched on."""

from __future__ import annotations

import os
import sys

from memhooks import files
from memhooks.errors import MemError
from memhooks.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RULES_FILE = ".claude/rules/memsetup.md"

# With setup.json unreadable, the rules must still arrive.
RULES_ONLY = {
    "features": ["guardian"],
    "handlers": {
        event: ["guardian"] for event in ("SessionStart", "UserPromptSubmit", "SubagentStart")
    },
}


class Project:
    # Rules files that the client does not load by itself: a plugin's.
    outside_rules: tuple[str, ...] = ()

    def __init__(self, root: str, hooks_folder: str | None = None) -> None:
        self.root = os.path.abspath(root)
        self.hooks_folder = hooks_folder or os.path.join(self.root, ".claude", "hooks")
        self.problems: list[str] = []
        try:
            self.setup = files.read_object(os.path.join(self.hooks_folder, "memhooks/setup.json"))
        except (OSError, MemError) as error:
            self.setup = dict(RULES_ONLY)
            self.problems.append(str(error))
        self.features: list[str] = self.setup.get("features", [])
        self.main_root = _in_main_checkout(self.root)
        self.settings = Settings(self.root, self.main_root, self.setup.get("settings", {}))
        self.problems += self.settings.problems

    @classmethod
    def around(cls, hooks_folder: str) -> Project:
        hooks_folder = os.path.abspath(hooks_folder)
        return cls(os.path.dirname(os.path.dirname(hooks_folder)), hooks_folder)

    def in_worktree_of(self, folder: str) -> Project:
        """The same project in the linked worktree that a session has moved to, if it has."""
        top, own_top = git_root(os.path.abspath(folder)), git_root(self.root)
        if top and own_top and top != own_top:
            root = os.path.normpath(os.path.join(top, os.path.relpath(self.root, own_top)))
            is_set_up = os.path.exists(os.path.join(root, ".claude/hooks/memhooks/setup.json"))
            if is_set_up and self.shares_repository_with(root):
                return Project(root, self.hooks_folder)
        return self

    def shares_repository_with(self, folder: str) -> bool:
        """Whether a folder lies in this project, in any of its worktrees."""
        return files.is_within(
            os.path.realpath(_in_main_checkout(folder)), os.path.realpath(self.main_root)
        )

    def handlers(self, event: str) -> list[str]:
        """The features that listen to an event, rules first."""
        return list(self.setup.get("handlers", {}).get(event, []))

    def memory(self, *parts: str) -> str:
        """A path in `_memory/`. One that a link leads out of it is refused."""
        return _confined(self.root, parts)

    def local(self, *parts: str) -> str:
        """A personal path of this worktree."""
        return _personal(self.root, parts)

    def lasting(self, *parts: str) -> str:
        """A personal path in the main checkout, which outlives any worktree."""
        return _personal(self.main_root, parts)

    def missing(self, paths: list[str]) -> list[str]:
        """Those of the repo's files that are gone."""
        return [path for path in paths if not os.path.lexists(os.path.join(self.root, path))]

    def shown(self, path: str) -> str:
        """A path as messages give it: from the root, where it lies below the root."""
        if files.is_within(path, self.root):
            return os.path.relpath(path, self.root).replace(os.sep, "/")
        return path


def feature_module(feature: str, name: str) -> Any:
    # importlib would cost every hook another import.
    module = f"memhooks.{feature}.{name}"
    __import__(module)
    return sys.modules[module]


def _confined(root: str, parts: tuple[str, ...]) -> str:
    path = os.path.join(root, "_memory", *parts)
    step = root
    for part in ("_memory", *parts):
        step = os.path.join(step, part)
        if os.path.islink(step):
            inside = os.path.join(os.path.realpath(root), "_memory")
            if not files.is_within(os.path.realpath(step), inside):
                raise MemError(f"{step}: a link that leads out of _memory/ is not followed")
    return path


def _personal(root: str, parts: tuple[str, ...]) -> str:
    path = _confined(root, ("local", *parts))
    ignore_file = os.path.join(root, "_memory", "local", ".gitignore")
    if not os.path.lexists(ignore_file):
        try:
            files.write_text(ignore_file, "*\n", durable=False)
        except OSError:
            return path  # A read-only repo can still be read; a write there fails by itself.
    return path


def git_root(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def _in_main_checkout(root: str) -> str:
    """The same folder in the main checkout. Read from git's files: starting git is too slow."""
    top = git_root(root)
    if top is None or os.path.isdir(os.path.join(top, ".git")):
        return root
    try:
        pointer = files.read_lines(os.path.join(top, ".git"))[0]
        own = os.path.join(top, pointer.removeprefix("gitdir: "))
        common = os.path.join(own, files.read_lines(os.path.join(own, "commondir"))[0])
    except (OSError, MemError):
        return root  # A submodule, or a worktree whose repository is gone.
    main, name = os.path.split(os.path.realpath(common))
    if name != ".git":
        return root  # A bare repository has no main checkout.
    return os.path.normpath(os.path.join(main, os.path.relpath(root, top)))
