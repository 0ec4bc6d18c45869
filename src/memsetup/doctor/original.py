"""The user's own set-up, which the doctor reads and never writes to."""

import os
from functools import cached_property
from pathlib import Path

from memhooks.api import Project, RulesFile, git_root, without_signal
from memsetup.checks.readers.runtime_view import is_outdated, nearest_set_up, project_of, rules_of
from memsetup.doctor.entries import Entries
from memsetup.errors import SetupError
from memsetup.install.installation import OUTDATED

# A file in one of these is an extension to the client, even if a rules file imports it.
_EXTENSION_FOLDERS = ("agents", "commands", "output-styles", "plugins", "skills")


class ReadOnlyProject(Project):
    """The runtime's own personal paths put a .gitignore in place on first use."""

    def local(self, *parts: str) -> str:
        return self.memory("local", *parts)

    def personal_path(self, *parts: str) -> str:
        return os.path.join(self.personal_folder or self.local(), *parts)

    def worktree_path(self, *parts: str) -> str:
        return super().worktree_path(*parts) if self.personal_folder else self.local(*parts)


class Original:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise SetupError(f"{folder} is not a folder.")
        top = git_root(str(folder))
        self.in_git = top is not None
        self.top = Path(top or folder)
        repo = nearest_set_up(folder)
        if is_outdated(repo):
            raise SetupError(f"{repo.root} {OUTDATED}")
        self.repo = repo
        self.root = repo.root
        self.project = ReadOnlyProject(str(self.root), project_of(repo).hooks_folder)
        self.settings = self.project.settings
        self.signal: str = self.project.setup.get("signal", "")
        self.entries = Entries(repo, self.project)

    def has(self, feature: str) -> bool:
        return feature in self.project.features

    @cached_property
    def rules_files(self) -> list[RulesFile]:
        """The repository's Markdown files that the client always loads."""
        return [file for file in rules_of(self.repo).files if self._is_plain_rules(file.path)]

    def core_blocks(self, signal: bool = True) -> list[str]:
        blocks = [block for file in self.rules_files for block in file.blocks]
        return list(filter(None, blocks if signal else map(without_signal, blocks)))

    def _is_plain_rules(self, name: str) -> bool:
        path = self.root / name
        if path.suffix.lower() != ".md" or not path.is_relative_to(self.top):
            return False
        place = f"/{path.relative_to(self.top).as_posix().lower()}"
        return not any(f"/.claude/{folder}/" in place for folder in _EXTENSION_FOLDERS)
