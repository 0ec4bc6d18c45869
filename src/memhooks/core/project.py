"""A repository with a set-up: where its files are, and what is switched on."""

from __future__ import annotations

import os
import sys

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.repository import Checkout, git_root
from memhooks.core.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RULES_FILE = ".claude/rules/memsetup.md"
SETUP = ".claude/hooks/memhooks/setup.json"
PLUGIN = "memsetup"
# Beside the plugin's hooks folder: the rules file's CORE blocks, and the rest of it.
PLUGIN_CORE_RULES = "rules/memsetup-core.md"
PLUGIN_OTHER_RULES = "rules/memsetup-other.md"

# With setup.json unreadable, the rules must still arrive.
RULES_ONLY = {
    "features": ["guardian"],
    "handlers": {
        event: ["guardian"] for event in ("SessionStart", "UserPromptSubmit", "SubagentStart")
    },
}


class Project:
    # Rules files that the client does not load by itself: a plugin's, or the main checkout's.
    outside_rules: tuple[str, ...] = ()

    def __init__(self, root: str, hooks_folder: str | None = None) -> None:
        self.root = os.path.abspath(root)
        self.hooks_folder = hooks_folder or os.path.join(self.root, ".claude", "hooks")
        self.launcher = os.path.join(self.hooks_folder, "mem")
        self.problems: list[str] = []
        try:
            self.setup = files.read_object(os.path.join(self.hooks_folder, "memhooks/setup.json"))
        except (OSError, MemError) as error:
            self.setup = dict(RULES_ONLY)
            self.problems.append(str(error))
        self.features: list[str] = self.setup.get("features", [])
        # Whether it stores what people and models write. A set-up of rules alone lacks that code.
        self.has_memory = "access" in self.features
        self.checkout = Checkout(self.root)
        self.main_root = self.checkout.in_main
        self.personal_folder = personal_folder_in(self.checkout, self.checkout.prefix)
        self.home = self._home()
        if self.home != self.root:
            self.outside_rules = (os.path.join(self.home, RULES_FILE),)
        self.settings = Settings(self.home, self.main_root, self.setup.get("settings", {}))
        self.problems += self.settings.problems
        if self.has_memory:
            from memhooks.text import false_alarms

            false_alarms.follow(self.home)

    @classmethod
    def around(cls, hooks_folder: str) -> Project:
        hooks_folder = os.path.abspath(hooks_folder)
        return cls(os.path.dirname(os.path.dirname(hooks_folder)), hooks_folder)

    def in_worktree_of(self, folder: str) -> Project:
        """The same project in the linked worktree that a session has moved to, if it has."""
        top, own_top = git_root(os.path.abspath(folder)), self.checkout.top
        if top and own_top and top != own_top:
            root = os.path.normpath(os.path.join(top, self.checkout.prefix))
            if _is_set_up(root) and self.shares_repository_with(root):
                return Project(root, self.hooks_folder)
        return self

    def _home(self) -> str:
        """The checkout whose `.claude/` serves this one: a worktree has none if git ignores it."""
        is_borrowed = self.checkout.is_linked and not os.path.exists(os.path.join(self.root, SETUP))
        return self.main_root if is_borrowed and self._launcher_is_in(self.main_root) else self.root

    def _launcher_is_in(self, root: str) -> bool:
        return os.path.realpath(self.launcher) == os.path.realpath(f"{root}/.claude/hooks/mem")

    def shares_repository_with(self, folder: str) -> bool:
        """Whether a folder lies in this project, in any of its worktrees."""
        return files.is_within(
            os.path.realpath(Checkout(folder).in_main), os.path.realpath(self.main_root)
        )

    @property
    def name(self) -> str:
        return str(self.setup.get("project_name") or os.path.basename(self.main_root))

    def handlers(self, event: str) -> list[str]:
        """The features that listen to an event, rules first."""
        return list(self.setup.get("handlers", {}).get(event, []))

    def memory(self, *parts: str) -> str:
        """A path in `_memory/`. One that a link leads out of it is refused."""
        return _confined(self.root, parts)

    def local(self, *parts: str) -> str:
        """A path in `_memory/local/`: only for what the model or a person opens by its name."""
        return _hidden_from_git(self.root, parts)

    def draft_folders(self) -> list[str]:
        """This worktree's, and the main checkout's: a session may have moved from there."""
        roots = dict.fromkeys([self.root, self.main_root])
        return [os.path.realpath(_confined(root, ("local", "drafts"))) for root in roots]

    def personal_path(self, *parts: str) -> str:
        """Where to write personal data. All worktrees share it, and no clean-up of one takes it.

        Outside git, and where a sandbox makes the git folder read-only, that is `_memory/local/`.
        The next hook or command that can write to the git folder moves it there.
        """
        if self.personal_folder and os.access(self.checkout.common, os.W_OK):
            return os.path.join(self.personal_folder, *parts)
        return _hidden_from_git(self.root if self.personal_folder else self.main_root, parts)

    def personal_paths(self, *parts: str) -> list[str]:
        """Where to read personal data: `personal_path`, then the other place if it exists."""
        others = [os.path.join(self.personal_folder, *parts)] if self.personal_folder else []
        others.append(os.path.join(self.root, "_memory", "local", *parts))
        real = (path for path in others if os.path.exists(path) and not self._is_linked(path))
        return list(dict.fromkeys([self.personal_path(*parts), *real]))

    def _is_linked(self, path: str) -> bool:
        """Whether a link in the working tree, which any branch can bring, leads to this path."""
        while files.is_within(path, self.root) and path != self.root:
            if os.path.islink(path):
                return True
            path = os.path.dirname(path)
        return False

    def worktree_path(self, *parts: str) -> str:
        """A personal path of this worktree alone: its sessions' state, and its index."""
        if not self.personal_folder:
            return _hidden_from_git(self.root, parts)
        name = os.path.basename(self.checkout.own)
        linked = ["worktrees", name] if self.checkout.is_linked else []
        return os.path.join(self.personal_folder, *linked, *parts)

    def memory_rules(self) -> str:
        """The end of our rules file. Its CORE blocks come with each prompt."""
        path = os.path.join(self.home, RULES_FILE)
        lines = files.read_lines(path, errors="replace") if os.path.isfile(path) else []
        return "\n".join(lines).rpartition("-->")[2].strip()

    def masked(self, message: str) -> str:
        """An error's message, which may quote what is stored."""
        if not self.has_memory:
            return message
        from memhooks.text.secrets import mask

        return mask(message)

    def shown(self, path: str) -> str:
        """A path as messages give it: from the root, where it lies below the root."""
        if files.is_within(path, self.root):
            return os.path.relpath(path, self.root).replace(os.sep, "/")
        return path


def feature_module(feature: str, name: str) -> Any:
    # importlib would cost every hook another import.
    module = f"memhooks.features.{feature}.{name}"
    __import__(module)
    return sys.modules[module]


def feature_modules(features: list[str], name: str) -> list[Any]:
    """The module of this name from each feature that has one."""
    from importlib.util import find_spec

    packages = (each for each in features if find_spec(f"memhooks.features.{each}"))
    offering = (each for each in packages if find_spec(f"memhooks.features.{each}.{name}"))
    return [feature_module(feature, name) for feature in offering]


def _is_set_up(root: str) -> bool:
    """Where git ignores `.claude/`, only the answers file shows it in a new worktree."""
    answers = (os.path.join(root, f".copier-answers{name}.yml") for name in ("", ".memsetup"))
    return os.path.exists(os.path.join(root, SETUP)) or any(
        "\nmemsetup:" in files.read_text(path, errors="replace")
        for path in answers
        if os.path.isfile(path)
    )


def personal_folder_in(checkout: Checkout, prefix: str) -> str:
    """In the git folder, with a place of its own for each package of a monorepo."""
    if not checkout.common:
        return ""
    package = prefix.replace("%", "%25").replace("/", "%2F")
    return os.path.join(checkout.common, "memsetup", *(("packages", package) if package else ()))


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


def _hidden_from_git(root: str, parts: tuple[str, ...]) -> str:
    path = _confined(root, ("local", *parts))
    ignore_file = os.path.join(root, "_memory", "local", ".gitignore")
    if not os.path.lexists(ignore_file):
        try:
            files.write_text(ignore_file, "*\n", durable=False)
        except OSError:
            return path  # A read-only repo can still be read; a write there fails by itself.
    return path
