"""Keeps a usable database at hand and in step with the files, whatever has happened to its file."""

from __future__ import annotations

import os
import time

from memhooks.core import files

from .database import DOCUMENTS, MEMORY, Database
from .driver import sqlite3
from .stamps import UNSETTLED, current_stamp, joint_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from .database import Entry
    from .document import Load
    from .sync import Progress, Sync

    T = TypeVar("T")

# A damaged page can also yield a value of the wrong type, or a message that is not UTF-8.
_FAULTS = (sqlite3.Error, OSError, TypeError, ValueError, IndexError)
# With these the file may be sound, and in use by others, so it is left alone.
_NOT_DAMAGE = ("locked", "readonly", "unable to open", "is full", "disk I/O")
# Of a hook's time, this much is left for the search itself and for the other features.
_SPARED_SECONDS = 0.15
_LEAST_SECONDS = 0.05
# A hook leaves it to the job to look at every file of a larger store.
_MOST_FILES_CHECKED = 3000
_MOST_FILES_COPIED = 20_000


def is_hook() -> bool:
    return files.seconds_left() < files.COMMAND_WAIT_SECONDS


class IndexConnection:
    def __init__(
        self,
        path: str,
        folders: list[str],
        load: Load,
        use_fts: bool,
        documents: Callable[[], list[str]],
    ) -> None:
        self.path = path
        self.folders = list(dict.fromkeys(map(os.path.normpath, folders)))
        self.load = load
        self.documents = documents
        self.is_complete = False
        self._use_fts = use_fts
        self._database: Database | None = None
        # Set when the file can be read but not written, and is too large to copy.
        self._is_frozen = False
        self._has_read_again = False

    def run(self, action: Callable[[Database], T]) -> T:
        """Act on the file; failing that on a new file, and failing that in memory."""
        try:
            return action(self._open())
        except _FAULTS as fault:
            is_damaged = not any(sign in str(fault) for sign in _NOT_DAMAGE)
        try:
            if is_damaged:
                self.discard()
            else:
                self._leave_the_file()
            return self._fill_and_run(action)
        except _FAULTS:
            self.close()
            self.path, self._is_frozen = MEMORY, False
        return self._fill_and_run(action)

    def refresh(
        self,
        database: Database,
        deep: bool = False,
        documents: bool = True,
        seconds: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        known = database.folder_stamps()
        is_too_large = deep and is_hook() and database.size() > _MOST_FILES_CHECKED
        due = [
            folder
            for folder in self.folders
            if (deep and not is_too_large) or known.get(folder) != current_stamp(folder)
        ]
        gone = known.keys() - {DOCUMENTS, *self.folders}
        paths, stamp = [], None
        if documents or not known.get(DOCUMENTS):
            paths = self.documents()
            stamp = joint_stamp(paths)
        documents_are_due = stamp == UNSETTLED or stamp not in (None, known.get(DOCUMENTS))
        self.is_complete = not (due or gone or documents_are_due)
        if not self.is_complete and not self._is_frozen:
            from .sync import OutOfTimeError

            sync = self._sync(database, seconds, progress)
            # Small parts first, so that one huge folder cannot keep the others waiting.
            due.sort(key=_listing_size)
            few = sum(_listing_size(folder) < 20_000 for folder in due)
            try:
                for folder in due[:few]:
                    sync.folder(folder)
                if stamp is not None and documents_are_due:
                    sync.documents(paths, stamp)
                for folder in due[few:]:
                    sync.folder(folder)
                for folder in gone:
                    sync.forget(folder)
                self.is_complete = sync.is_complete
            except OutOfTimeError:
                pass
        self.is_complete &= not is_too_large

    def is_current(self, entry: Entry) -> bool:
        return self.covers(entry.folder) and entry.stamp == current_stamp(entry.file, False)

    def covers(self, folder: str) -> bool:
        return folder == DOCUMENTS or folder in self.folders

    def read_again(self, database: Database, entries: list[Entry]) -> bool:
        """Bring entries up to date, if they can be written and a hook has the time."""
        if self._is_frozen or (self._has_read_again and files.seconds_left() <= _LEAST_SECONDS):
            return False
        self._has_read_again = True
        sync = self._sync(database)
        for path, folder in {entry.file: entry.folder for entry in entries}.items():
            if not sync.has_time_for(path):
                return False
            if folder in self.folders:
                sync.file(folder, os.path.basename(path))
            elif folder == DOCUMENTS and path in self.documents():
                sync.file(DOCUMENTS, path)
            else:
                self.refresh(database)
        return True

    def follow_write(self, database: Database, path: str, stamps: tuple[str, str]) -> None:
        if not self._is_frozen:
            self._sync(database).file(*os.path.split(path), stamps)

    def close(self) -> None:
        if self._database:
            self._database.connection.close()
            self._database = None

    def discard(self) -> None:
        from .schema import discard

        self.close()
        if self.path != MEMORY:
            discard(self.path)

    def _sync(
        self, database: Database, seconds: float | None = None, progress: Progress | None = None
    ) -> Sync:
        from .sync import Sync

        if seconds is None:
            spare = max(files.seconds_left() - _SPARED_SECONDS, _LEAST_SECONDS)
            seconds = spare if is_hook() else float("inf")
        return Sync(database, self.load, time.monotonic() + seconds, progress)

    def _leave_the_file(self) -> None:
        """Go on with a copy in memory, since the file is locked or read-only."""
        if self._database is None or self._is_frozen:
            raise OSError("the index cannot be read")
        if is_hook() and self._open().size() > _MOST_FILES_COPIED:
            self._is_frozen = True
        else:
            copy = Database(MEMORY, self._use_fts, copy_of=self._open())
            self.close()
            self.path, self._database = MEMORY, copy

    def _fill_and_run(self, action: Callable[[Database], T]) -> T:
        database = self._open()
        self.refresh(database)
        return action(database)

    def _open(self) -> Database:
        if self._database:
            self._database.limit_waiting()
            return self._database
        if self.path != MEMORY:
            if os.path.islink(self.path):  # SQLite would write wherever it points
                os.unlink(self.path)
            if not os.path.exists(self.path):
                os.makedirs(os.path.dirname(self.path) or ".", exist_ok=True)
        self._database = Database(self.path, self._use_fts)
        return self._database


def _listing_size(folder: str) -> int:
    """A folder's own size grows with the number of its files, on most systems."""
    return os.path.getsize(folder) if os.path.isdir(folder) else 0
