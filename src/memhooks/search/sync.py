"""Brings the index in line with the files, in short transactions that a kill cannot undo."""

from __future__ import annotations

import os
import stat
import time

from . import stamps
from .database import DOCUMENTS
from .document import FILE_LIMIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator
    from typing import TypeVar

    from .database import Database
    from .document import Load
    from .writer import File

    T = TypeVar("T")
    # Told how many of a folder's files have been looked at, and how many there are.
    Progress = Callable[[int, int], None]

# How long files are read before they are stored. Storing takes less, and only it holds the lock.
_BATCH_SECONDS = 0.3
# A removal costs nothing to prepare, so time alone would not end its batch.
_BATCH_FILES_A_SECOND = 4000
# Reading a file cannot be cut short, so one that would pass the deadline at this rate is left.
_BYTES_A_SECOND = 400_000


class OutOfTimeError(Exception):
    """The deadline has passed. What was stored until then is kept."""


class Sync:
    def __init__(
        self, database: Database, load: Load, deadline: float, progress: Progress | None = None
    ) -> None:
        self._database = database
        self._load = load
        self._deadline = deadline
        self._progress = progress
        # False once a file has been left for a later run.
        self.is_complete = True

    def has_time_for(self, path: str) -> bool:
        status = _regular_file(path)
        seconds = max(self._deadline - time.monotonic(), 0.1)
        return not status or not seconds * _BYTES_A_SECOND < status.st_size <= FILE_LIMIT

    def folder(self, folder: str) -> None:
        # Each stamp is taken before the reads that it vouches for.
        stamp = stamps.folder_stamp_to_keep(folder)
        self._follow(folder, _record_names(folder), stamp)

    def documents(self, paths: Collection[str], stamp: str) -> None:
        self._follow(DOCUMENTS, paths, stamp)

    def forget(self, folder: str) -> None:
        from .writer import Writer

        self._follow(folder, (), stamps.UNSETTLED)
        with Writer(self._database, folder) as writer:
            writer.forget_folder()

    def file(self, folder: str, name: str, folder_stamps: tuple[str, str] | None = None) -> None:
        """Read one file again. If our own write changed it, give the stamps before and after."""
        from .writer import Writer

        file = self._read(folder, name)
        with Writer(self._database, folder) as writer:
            writer.replace({name: file})
            if folder_stamps and self._database.folder_stamps()[folder] == folder_stamps[0]:
                writer.stamp_folder(folder_stamps[1])

    def _follow(self, folder: str, listing: Iterable[str], stamp: str) -> None:
        indexed = dict(self._in_time(self._database.file_stamps(folder)))
        # Listed second, or a file that another process adds in between would seem to be gone.
        names = set(self._in_time(listing))
        # New files go first: with too little time for all, they are what a pull brought.
        queue = [*sorted(names - indexed.keys()), *(name for name in indexed if name not in names)]
        certain = len(queue)
        queue += [name for name in indexed if name in names]
        prefix = os.path.join(folder, "")
        batch: dict[str, File | None] = {}
        seconds, started = self._batch_seconds(), time.monotonic()
        for done, name in enumerate(queue):
            if done < certain or indexed[name] != stamps.current_stamp(prefix + name, False):
                if name in names and not self.has_time_for(prefix + name):
                    stamp, self.is_complete = stamps.UNSETTLED, False
                    continue
                batch[name] = self._read(folder, name) if name in names else None
            if max(time.monotonic() - started, len(batch) / _BATCH_FILES_A_SECOND) >= seconds:
                if batch:
                    self._store(folder, batch, stamps.UNSETTLED)
                    if self._progress:
                        self._progress(done + 1, len(queue))
                self._check_time()
                batch, seconds, started = {}, self._batch_seconds(), time.monotonic()
        if batch or self._database.folder_stamps().get(folder) != stamp:
            self._store(folder, batch, stamp)

    def _batch_seconds(self) -> float:
        """Near the deadline, half of the time that is left is kept for storing."""
        return min(_BATCH_SECONDS, max((self._deadline - time.monotonic()) / 2, 0.02))

    def _store(self, folder: str, files: dict[str, File | None], stamp: str) -> None:
        from .writer import Writer

        with Writer(self._database, folder) as writer:
            writer.replace(files)
            writer.stamp_folder(stamp)

    def _read(self, folder: str, name: str) -> File | None:
        from .writer import File

        status = _regular_file(os.path.join(folder, name))
        return File(folder, name, status, self._load) if status else None

    def _in_time(self, items: Iterable[T]) -> Iterator[T]:
        for count, item in enumerate(items, 1):
            if count % 1000 == 0:
                self._check_time()
            yield item

    def _check_time(self) -> None:
        if time.monotonic() >= self._deadline:
            raise OutOfTimeError


def _record_names(folder: str) -> Iterator[str]:
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                name = entry.name
                if name[-5:] == ".json" and name[0] != "." and entry.is_file(follow_symlinks=False):
                    yield name
    except OSError:
        return


def _regular_file(path: str) -> os.stat_result | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None
