"""Where a claude-memory store keeps its files. Nothing here writes, or leaves the project."""

from collections.abc import Iterator
from pathlib import Path

from memhooks.api import FOLDERS
from memsetup.errors import SetupError
from memsetup.memory.settings_file import SettingsFile

USUAL_ROOT = ".claude/memory"
CONFIG = f"{USUAL_ROOT}/memory-config.json"
# The plugin's own derived files and logs. Hidden files are its drafts and locks.
NOT_MEMORIES = ("index.md", "memory-config.json", "logs")


class Source:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.settings = SettingsFile(str(root), CONFIG).values
        # The plugin's scripts write to the usual places whatever its config says, so read both.
        tops = (self._configured("memory_root", USUAL_ROOT), USUAL_ROOT)
        names = [
            name
            for category, usual in FOLDERS.items()
            for name in (self._configured(f"categories.{category}.folder", usual), usual)
        ]
        self._tops = self._existing([self.root / top for top in tops])
        self._folders = self._existing([self.root / top / name for top in tops for name in names])
        if not self._tops:
            raise SetupError(f"there is no claude-memory store: {root / USUAL_ROOT} is no folder.")

    def files(self) -> Iterator[tuple[Path, str]]:
        """Each entry that could hold a memory, with the reason why it is not read, if any."""
        for folder in dict.fromkeys([*self._folders, *self._tops]):
            for path in sorted(folder.iterdir()):
                is_on_the_way = path.is_dir() and any(
                    inner.is_relative_to(path.resolve()) for inner in self._folders
                )
                if path.name.startswith(".") or path.name in NOT_MEMORIES or is_on_the_way:
                    continue
                if folder not in self._folders:
                    yield path, "not in a category's folder"
                elif path.is_symlink():
                    yield path, "a link, which is not followed"
                else:
                    yield path, "" if path.suffix.lower() == ".json" else "not a .json file"

    def _configured(self, key: str, usual: str) -> str:
        value = self.settings.get(key)
        if value in (None, ""):
            return usual
        if not isinstance(value, str) or "\0" in value:
            raise SetupError(f"{self.root / CONFIG}: {key} must be a folder's path.")
        return value.strip().replace("\\", "/")

    def _existing(self, folders: list[Path]) -> list[Path]:
        for folder in folders:
            is_in_home = folder.is_relative_to(self.root / "~")
            if is_in_home or not folder.resolve().is_relative_to(self.root):
                raise SetupError(
                    f"{folder} leads out of the project, so it is not read. Copy it into "
                    f"{USUAL_ROOT}/, and correct memory_root and the folders in {CONFIG}."
                )
        return list(dict.fromkeys(folder.resolve() for folder in folders if folder.is_dir()))
