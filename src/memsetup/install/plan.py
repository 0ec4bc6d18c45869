"""What a command will change in a folder: checked as a whole, then applied or undone as a whole."""

import hashlib
import os
import time
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from memsetup.catalog import LAUNCHER
from memsetup.errors import SetupError
from memsetup.install.place import Place
from memsetup.install.transaction import Journal
from memsetup.limits import read_bytes

PERSONAL_MEMORY = "_memory/local"


@dataclass
class Plan:
    """Paths are from the root. For a monorepo's package, some start with `../`."""

    root: Path
    writes: dict[str, bytes] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)
    executables: set[str] = field(default_factory=set)
    kept: list[str] = field(default_factory=list)
    conflicts: dict[str, str] = field(default_factory=dict)  # path: what to do about it
    saved: dict[str, str] = field(default_factory=dict)  # edited path: where its copy is
    notes: list[str] = field(default_factory=list)
    # Why a file of the user's is written, where that would surprise them.
    reasons: dict[str, str] = field(default_factory=dict)
    # The answers as they will be recorded.
    answers: dict[str, Any] = field(default_factory=dict)
    # Our own files in the git folder, which no summary lists. None deletes one.
    records: dict[Path, bytes | None] = field(default_factory=dict)
    # For each other checkout that this touches, the paths that its info/exclude must name.
    hidden: dict[Path, list[str]] = field(default_factory=dict)
    _new: set[str] = field(default_factory=set)

    @cached_property
    def place(self) -> Place:
        return Place(self.root)

    @property
    def created(self) -> list[str]:
        return [path for path in self.writes if path in self._new]

    @property
    def changed(self) -> list[str]:
        return [path for path in self.writes if path not in self._new]

    def write(self, path: str, content: bytes, exactly: bool = False) -> None:
        """Unless `exactly`, a file that has CRLF line ends keeps them."""
        file = self.root / path
        if not file.is_file():
            self._new.add(path)
        else:
            old = read_bytes(file)
            if b"\r\n" in old and path != LAUNCHER and not exactly:
                content = content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
            if content == old:
                return
        self.writes[path] = content

    def save_copy(self, path: str) -> None:
        """Keep an edited file that is about to go, where `git clean` does not reach it."""
        folder = self.place.common_folder or self.place.root / PERSONAL_MEMORY
        digest = hashlib.sha256(read_bytes(self.root / path)).hexdigest()[:8]
        copy = folder / "removed" / f"{time.strftime('%Y-%m-%d')}-{digest}"
        self.saved[path] = self.place.from_root(copy / self.place.from_top(path))

    def check(self) -> None:
        copies = [] if self.place.common_folder else self.saved.values()
        if problems := set(map(self.obstacle, [*self.writes, *self.removed, *copies])) - {""}:
            raise SetupError("\n".join([*sorted(problems), "Nothing was changed."]))

    def apply(self) -> None:
        self.check()
        root = self.place.root
        writes = {copy: (root / path).read_bytes() for path, copy in self.saved.items()}
        ignore_file = f"{PERSONAL_MEMORY}/.gitignore"
        if writes and not self.place.common_folder and not (root / ignore_file).exists():
            writes[ignore_file] = b"*\n"
        # Through a link, so that it stays a link.
        changes: dict[Path, bytes | None] = {
            (root / path).resolve(): content for path, content in (writes | self.writes).items()
        }
        changes |= {Path(os.path.normpath(root / path)): None for path in self.removed}
        for file, content in self.records.items():
            if content != (read_bytes(file) if file.exists() else None):
                changes[file] = content
        executables = {(root / path).resolve() for path in self.executables & self.writes.keys()}
        if changes:
            Journal(root).apply(changes, executables)

    def obstacle(self, path: str) -> str:
        """Why the path cannot be written; empty if it can."""
        step = self.place.top
        path = self.place.from_top(path)
        for part in Path(path).parts:
            step /= part
            if step.is_symlink() and (part == "_memory" or not self.place.holds(step)):
                return (
                    f"{step} is a link to {step.resolve()}, and memsetup does not write there. "
                    "Replace the link with a real file or folder."
                )
            is_last = step == self.place.top / path
            if step.exists() and step.is_dir() == is_last:
                return f"{step} must be a {'file' if is_last else 'folder'}. Rename it."
        folder = next(parent for parent in step.resolve().parents if parent.exists())
        return "" if os.access(folder, os.W_OK) else f"{folder} is not writable."
