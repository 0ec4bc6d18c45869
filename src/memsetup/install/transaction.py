"""Changing many files as one step.

What each file held is written down first. An error undoes the changes at once; after a kill, the
next command does, and so starts from the same files as the one that was killed.
"""

import hashlib
import json
import os
import shutil
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path

from memhooks.api import files
from memsetup.catalog import RUNTIME
from memsetup.errors import SetupError
from memsetup.install.place import Place, relative
from memsetup.limits import read_bytes

NAME = ".memsetup-unfinished.json"
SIZE_LIMIT = 100_000_000
HALF_WRITTEN = ".memsetup-*.tmp"
UNFINISHED = (
    "An earlier `memsetup init`, `update` or `remove` was interrupted here. "
    "Run it again, without --dry-run."
)
UNDONE = "An earlier command was interrupted here, so its changes were undone first."


@dataclass(frozen=True)
class Step:
    path: str  # From the top of the working tree.
    old: str | None  # In base 64; None if there was no file.
    old_mode: int
    old_link: str | None
    new_hash: str | None  # None if the file is to go.
    executable: bool


class Journal:
    def __init__(self, root: Path) -> None:
        self._place = Place(root)
        self._file = (self._place.own_folder or self._place.root) / NAME

    def is_open(self) -> bool:
        return self._file.exists()

    def apply(self, changes: dict[Path, bytes | None], executables: Collection[Path]) -> None:
        """Write each file, or delete it where its content is None."""
        with self._lock():
            if self.is_open():
                raise SetupError(UNFINISHED)
            steps = [self._step(file, new, file in executables) for file, new in changes.items()]
            files.write_text(str(self._file), json.dumps(list(map(asdict, steps))))
            try:
                for file, content in changes.items():
                    if content is None:
                        files.remove(str(file))
                    else:
                        files.write_bytes(str(file), content)
                    if file in executables:
                        file.chmod(file.stat().st_mode | 0o111)
            except BaseException:
                self._undo(steps)
                raise
            self._close(step for step in steps if step.new_hash is None)

    def settle(self, dry_run: bool = False) -> list[str]:
        """Undo what a killed command left half done. Returns notes for the user."""
        if dry_run and self.is_open():
            raise SetupError(UNFINISHED)
        if not (dry_run or self._place.own_folder):
            _sweep(self._file.parent)
        if not self.is_open():
            return []
        with self._lock():
            steps = self._read() if self.is_open() else []
            if all(map(self._is_done, steps)):
                self._close(step for step in steps if step.new_hash is None)
                return []
            self._undo(steps)
            return [UNDONE]

    def _lock(self) -> AbstractContextManager[None]:
        folder = self._place.own_folder
        return files.Lock(str(folder / ".setup.lock")) if folder else nullcontext()

    def _step(self, file: Path, new: bytes | None, executable: bool) -> Step:
        exists = file.is_file()
        return Step(
            relative(file, self._place.top),
            b64encode(read_bytes(file)).decode() if exists else None,
            file.stat().st_mode if exists else 0,
            os.readlink(file) if file.is_symlink() else None,
            None if new is None else _hash(new),
            executable,
        )

    def _read(self) -> list[Step]:
        try:
            steps = [Step(**step) for step in json.loads(read_bytes(self._file, SIZE_LIMIT))]
            # In the working tree, this file could have come with somebody else's files.
            if not self._place.own_folder and not all(map(self._is_inside, steps)):
                raise ValueError("it names a file outside the project")
        except (ValueError, TypeError) as error:
            raise SetupError(f"{self._file} is damaged: {error}. Delete it.") from None
        return steps

    def _is_inside(self, step: Step) -> bool:
        return self._place.holds(self._place.top / step.path)

    def _is_changed(self, step: Step) -> bool:
        """Whether the file is as this step leaves it. One that was edited since is not."""
        file = self._place.top / step.path
        return (_hash(read_bytes(file)) if file.is_file() else None) == step.new_hash

    def _is_done(self, step: Step) -> bool:
        may_run = not step.executable or os.access(self._place.top / step.path, os.X_OK)
        return self._is_changed(step) and may_run

    def _undo(self, steps: list[Step]) -> None:
        for step in reversed(steps):
            file = self._place.top / step.path
            _sweep(file.parent)
            if not self._is_changed(step):
                continue
            if step.old_link:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.symlink_to(step.old_link)
            elif step.old is None:
                files.remove(str(file))
            else:
                files.write_bytes(str(file), b64decode(step.old))
                file.chmod(step.old_mode)
        self._close(step for step in steps if step.old is None)

    def _close(self, gone: Iterable[Step]) -> None:
        paths = (Path(os.path.normpath(self._place.top / step.path)) for step in gone)
        remove_emptied_folders(paths, self._place)
        files.remove(str(self._file))


def remove_emptied_folders(gone: Iterable[Path], place: Place) -> None:
    """Those above files that are gone. In the runtime's folders, bytecode does not count."""
    folders = {folder for path in gone for folder in path.parents if place.top in folder.parents}
    for folder in sorted(folders - {place.root}, reverse=True):
        if folder.is_symlink() or not folder.is_dir():
            continue
        if f"/{RUNTIME}/" in f"{folder.as_posix()}/":
            shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        if not any(folder.iterdir()):
            folder.rmdir()


def _sweep(folder: Path) -> None:
    for file in folder.glob(HALF_WRITTEN):
        file.unlink()


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
