"""What a command will change in a folder: checked as a whole, then applied or undone as a whole."""

import os
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path

from memhooks.core.files import write_bytes
from memsetup.catalog import LAUNCHER, RUNTIME
from memsetup.errors import SetupError
from memsetup.git import top_level

PERSONAL_IGNORE_FILE = "_memory/local/.gitignore"


@dataclass
class Plan:
    root: Path
    writes: dict[str, bytes] = field(default_factory=dict)
    created: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    executables: set[str] = field(default_factory=set)
    kept: list[str] = field(default_factory=list)
    conflicts: dict[str, str] = field(default_factory=dict)  # path: what to do about it
    saved: dict[str, str] = field(default_factory=dict)  # edited path: where its copy is
    notes: list[str] = field(default_factory=list)

    @property
    def changed(self) -> list[str]:
        return [path for path in self.writes if path not in self.created]

    def write(self, path: str, content: bytes) -> None:
        file = self.root / path
        if not file.is_file():
            self.created.append(path)
        else:
            old = file.read_bytes()
            if b"\r\n" in old and path != LAUNCHER:
                content = content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
            if content == old:
                return
        self.writes[path] = content

    def save_copy(self, path: str) -> None:
        """Keep an edited file that is about to go, where git does not see it."""
        folder = f"_memory/local/removed/{time.strftime('%Y-%m-%d-%H%M%S')}"
        self.saved[path] = f"{folder}/{path}"

    def check(self) -> None:
        boundary = (top_level(self.root) or self.root).resolve()
        paths = [*self.writes, *self.removed, *self.saved.values()]
        problems = {self._obstacle(path, boundary) for path in paths} - {""}
        if problems:
            raise SetupError("\n".join([*sorted(problems), "Nothing was changed."]))

    def apply(self) -> None:
        self.check()
        copies = {copy: (self.root / path).read_bytes() for path, copy in self.saved.items()}
        if copies and not (self.root / PERSONAL_IGNORE_FILE).exists():
            copies[PERSONAL_IGNORE_FILE] = b"*\n"
        undo: dict[Path, bytes | None] = {}
        try:
            for path, content in {**copies, **self.writes}.items():
                file = (self.root / path).resolve()  # Through a link, so that it stays a link.
                undo[file] = file.read_bytes() if file.exists() else None
                write_bytes(str(file), content, durable=undo[file] is not None)
                if path in self.executables:
                    file.chmod(file.stat().st_mode | 0o111)
            for path in self.removed:
                undo[self.root / path] = (self.root / path).read_bytes()
                (self.root / path).unlink()
        except BaseException:
            for file, old in undo.items():
                if old is None:
                    file.unlink(missing_ok=True)
                else:
                    write_bytes(str(file), old)
            raise
        self._remove_emptied_folders()

    def _obstacle(self, path: str, boundary: Path) -> str:
        step = self.root
        for part in Path(path).parts:
            step /= part
            if step.is_symlink() and (
                part == "_memory" or not step.resolve().is_relative_to(boundary)
            ):
                return (
                    f"{step} is a link to {step.resolve()}, and memsetup does not write there. "
                    "Replace the link with a real file or folder."
                )
            is_last = step == self.root / path
            if step.exists() and step.is_dir() == is_last:
                return f"{step} must be a {'file' if is_last else 'folder'}. Rename it."
        folder = next(parent for parent in step.resolve().parents if parent.exists())
        return "" if os.access(folder, os.W_OK) else f"{folder} is not writable."

    def _remove_emptied_folders(self) -> None:
        folders = {folder for path in self.removed for folder in Path(path).parents if folder.parts}
        for name in sorted(folders, reverse=True):
            folder = self.root / name
            if folder.is_symlink() or not folder.is_dir():
                continue
            if name.is_relative_to(RUNTIME):
                shutil.rmtree(folder / "__pycache__", ignore_errors=True)
            if not any(folder.iterdir()):
                folder.rmdir()
