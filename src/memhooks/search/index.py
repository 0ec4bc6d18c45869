"""The index as its callers see it: always usable, whatever has happened to its file."""

from __future__ import annotations

import os
import sqlite3

from . import ranking
from .database import MEMORY, Database
from .results import Hit, Result
from .stamps import current_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import TypeVar

    from .document import Document

    T = TypeVar("T")

__all__ = ["Hit", "Index", "Result"]

# A damaged page can also yield a value of the wrong type, or a message that is not UTF-8.
_FAULTS = (sqlite3.Error, OSError, TypeError, ValueError)
# With these the file may be sound, and in use by others, so it is left alone.
_NOT_DAMAGE = ("locked", "readonly", "unable to open", "is full", "disk I/O")


class Index:
    """A derived index at `path` over the `*.json` files directly in `folders`.

    `load` reads one file, and gives None if it is bad. Call `refresh` before asking anything.
    """

    def __init__(
        self,
        path: str,
        folders: list[str],
        load: Callable[[str], Document | None],
        use_fts: bool = True,
    ) -> None:
        self._path = path
        self._folders = list(dict.fromkeys(map(os.path.normpath, folders)))
        self._load = load
        self._use_fts = use_fts
        self._database: Database | None = None

    def refresh(self, deep: bool = False) -> None:
        """Follow the files. Only `deep` sees every edit made in place: it checks each file."""
        self._run(lambda database: self._refresh(database, deep))

    def writing(self, file_path: str) -> _Writing:
        """Wrap one atomic write or delete, so that the index follows it without a rescan."""
        return _Writing(self, file_path)

    def search(
        self, query: str, limit: int, skip_groups: Collection[str] = (), gate: bool = True
    ) -> Result:
        """The best active documents. With `gate`, only those that the query is clearly about."""
        return self._verified(
            lambda database: ranking.search(database, query, limit, skip_groups, gate),
            lambda result: result.hits,
        )

    def similar(self, document: Document, limit: int) -> list[Hit]:
        """Active documents that say much the same, scored 0 to 1; 0.8 is a near duplicate."""
        from .similarity import similar

        return self._verified(lambda database: similar(database, document, limit), list)

    def with_key(self, key: str) -> list[str]:
        """The paths of the documents with this key, active or not."""
        files = self._run(lambda database: database.with_key(key))
        return [os.path.join(folder, name) for folder, name in files if folder in self._folders]

    def count(self, group: str) -> int:
        """The number of active documents in a group."""
        return self._run(lambda database: database.count(group))

    def rebuild(self) -> None:
        self._discard()
        self.refresh()

    def validate(self) -> list[str]:
        """How the index differs from the files, a line each."""
        from .validation import differences

        return self._run(lambda database: differences(database, self._folders, self._load))

    def close(self) -> None:
        if self._database:
            self._database.connection.close()
            self._database = None

    def _refresh(self, database: Database, deep: bool = False) -> None:
        current = {folder: current_stamp(folder) for folder in self._folders}
        if deep or database.folder_stamps() != current:
            from .sync import sync_folders

            sync_folders(database, self._folders, self._load, deep)

    def _verified(self, find: Callable[[Database], T], hits_of: Callable[[T], list[Hit]]) -> T:
        """Find again until no hit is out of date: an edit in place leaves its folder's time."""

        def find_current(database: Database) -> T:
            reread: set[str] = set()
            while True:
                with database.snapshot():
                    found = find(database)
                entries = [hit.entry for hit in hits_of(found) if hit.path not in reread]
                if any(entry.folder not in self._folders for entry in entries):
                    self._refresh(database)
                    continue
                stale = [e for e in entries if e.stamp != current_stamp(e.path, False)]
                if not stale:
                    return found
                from .sync import sync_files

                sync_files(database, [(entry.folder, entry.name) for entry in stale], self._load)
                reread.update(entry.path for entry in stale)

        return self._run(find_current)

    def _run(self, action: Callable[[Database], T]) -> T:
        """Act on the file; failing that on a new file, and failing that in memory."""
        try:
            return action(self._open())
        except _FAULTS as fault:
            is_damaged = not any(sign in str(fault) for sign in _NOT_DAMAGE)
        if is_damaged:
            self._discard()
            try:
                return self._fill_and_run(action)
            except _FAULTS:
                pass
        self.close()
        self._path = MEMORY
        return self._fill_and_run(action)

    def _fill_and_run(self, action: Callable[[Database], T]) -> T:
        database = self._open()
        self._refresh(database)
        return action(database)

    def _open(self) -> Database:
        if self._database is None:
            if self._path != MEMORY:
                if os.path.islink(self._path):  # SQLite would write wherever it points
                    os.unlink(self._path)
                if not os.path.exists(self._path):
                    os.makedirs(os.path.dirname(self._path) or ".", exist_ok=True)
            self._database = Database(self._path, self._use_fts)
        return self._database

    def _discard(self) -> None:
        from .schema import discard

        self.close()
        if self._path != MEMORY:
            discard(self._path)

    def _follow_write(self, folder: str, name: str, before: str) -> None:
        from .sync import sync_own_write

        if folder in self._folders:
            self._run(lambda database: sync_own_write(database, folder, name, self._load, before))


class _Writing:
    def __init__(self, index: Index, file_path: str) -> None:
        self._index = index
        self._folder, self._name = os.path.split(os.path.normpath(file_path))

    def __enter__(self) -> None:
        self._before = current_stamp(self._folder)

    def __exit__(self, error_type: object, *_: object) -> None:
        # After a failure the folder's stamp is left behind, so the next refresh rescans it.
        if error_type is None:
            self._index._follow_write(self._folder, self._name, self._before)
