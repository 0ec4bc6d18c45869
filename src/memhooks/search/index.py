"""The index as its callers see it."""

from __future__ import annotations

import os

from .connection import IndexConnection
from .database import MEMORY
from .results import Hit, Result
from .stamps import current_stamp, settle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence

    from .database import Database
    from .document import Document, Load
    from .sync import Progress

__all__ = ["Hit", "Index", "Result"]


class Index:
    """A derived index at `path`, over the `*.json` files directly in `folders` and `documents`.

    `documents` lists Markdown files by their absolute paths. `load` reads a file of either kind,
    and gives None to skip it. Call `refresh` before asking anything.
    """

    def __init__(
        self,
        path: str,
        folders: list[str],
        load: Load,
        use_fts: bool = True,
        documents: Callable[[], list[str]] = list,
    ) -> None:
        self._connection = IndexConnection(path, folders, load, use_fts, documents)
        self._run = self._connection.run

    @property
    def is_complete(self) -> bool:
        """Whether the last refresh got through all its work."""
        return self._connection.is_complete

    def refresh(
        self,
        deep: bool = False,
        documents: bool = True,
        seconds: float | None = None,
        progress: Progress | None = None,
    ) -> bool:
        """Follow the files for at most `seconds`, by default for as long as a hook may wait.

        Only `deep` sees every record that was edited in place. Without `documents`, the Markdown
        files are taken as unchanged once they are all indexed. Returns `is_complete`.
        """
        self._run(lambda db: self._connection.refresh(db, deep, documents, seconds, progress))
        return self.is_complete

    def writing(self, file_path: str) -> _Writing:
        """Wrap one atomic write or delete, so that the index follows it without a rescan."""
        return _Writing(self._connection, os.path.normpath(file_path))

    def search(
        self,
        query: str,
        limit: int,
        skip_groups: Collection[str] = (),
        gate: bool = True,
        files: Sequence[str] = (),
    ) -> Result:
        """The best active documents. With `gate`, only those that the query is clearly about.

        Memories about `files`, which the session has touched, rank higher.
        """
        from .ranking import search

        return self._verified(lambda db: search(db, query, limit, skip_groups, gate, files))

    def about_files(
        self,
        files: Sequence[str],
        prompt: str,
        limit: int,
        skip_groups: Collection[str] = (),
    ) -> list[Hit]:
        """The memories that cite or name one of the files, which are given from the root."""
        from .ties import about_files

        arguments = (files, prompt, limit, skip_groups)
        return self._verified(lambda db: Result(about_files(db, *arguments))).hits

    def triggered(
        self,
        kind: str,
        keys: Collection[str],
        accepts: Callable[[str], bool],
        skip_groups: Collection[str] = (),
    ) -> list[Hit]:
        """The memories with a trigger of this kind, under one of the keys, whose target fits."""

        def find(database: Database) -> Result:
            pointers = database.all_pointers(keys, kind)
            numbers = sorted({number for number, target in pointers if accepts(target)})
            return Result([Hit(entry, 1, []) for entry in database.entries(numbers, skip_groups)])

        return self._verified(find).hits

    def similar(
        self, document: Document, limit: int, skip_groups: Collection[str] = ()
    ) -> list[Hit]:
        """Active documents that say much the same, scored 0 to 1; 0.8 is a near duplicate."""
        from .similarity import similar

        return self._verified(lambda db: Result(similar(db, document, limit, skip_groups))).hits

    def with_key(self, key: str) -> list[str]:
        """The paths of the documents with this key, active or not."""
        found = self._run(lambda database: database.with_key(key))
        return [path for folder, path in found if self._connection.covers(folder)]

    def in_group(self, group: str, limit: int) -> list[str]:
        """The paths of a group's active documents, the last changed first."""
        found = self._run(lambda database: database.in_group(group, limit))
        return [path for folder, path in found if self._connection.covers(folder)]

    def inactive(self, limit: int, skip_groups: Collection[str] = ()) -> list[str]:
        """The paths of the inactive documents of full weight, the last changed first."""
        found = self._run(lambda database: database.inactive(limit, skip_groups))
        return [path for folder, path in found if self._connection.covers(folder)]

    def cards(self, paths: Collection[str]) -> dict[str, str]:
        """The cards of those Markdown files that are indexed and active, by path."""
        return self._run(lambda database: database.cards(paths))

    def skipped(self) -> list[str]:
        """The paths of the files for which `load` gave None."""
        found = self._run(lambda database: database.with_key(None))
        return [path for folder, path in found if self._connection.covers(folder)]

    def count(self, group: str) -> int:
        """The number of active documents in a group."""
        return self._run(lambda database: database.count(group))

    def rebuild(self, progress: Progress | None = None) -> None:
        self._connection.discard()
        self.refresh(progress=progress)

    def validate(self) -> list[str]:
        """How the index differs from the files, a line each."""
        from .validation import differences

        own = self._connection
        fresh = IndexConnection(MEMORY, own.folders, own.load, False, own.documents)
        try:
            fresh.run(fresh.refresh)
            return self._run(lambda database: fresh.run(lambda new: differences(database, new)))
        finally:
            fresh.close()

    def close(self) -> None:
        self._connection.close()

    def _verified(self, find: Callable[[Database], Result]) -> Result:
        """Find again until no hit is out of date: an edit in place leaves its folder's time."""
        connection = self._connection

        def find_current(database: Database) -> Result:
            just_read: set[str] = set()
            while True:
                with database.snapshot():
                    result = find(database)
                unread = (hit for hit in result.hits if hit.entry.file not in just_read)
                stale = [hit for hit in unread if not connection.is_current(hit.entry)]
                if not stale or not connection.read_again(database, [hit.entry for hit in stale]):
                    break
                just_read.update(hit.entry.file for hit in stale)
            result.hits = [
                h for h in result.hits if h not in stale and connection.covers(h.entry.folder)
            ]
            return result

        return self._run(find_current)


class _Writing:
    def __init__(self, connection: IndexConnection, path: str) -> None:
        self._connection = connection
        self._path = path
        self._folder = os.path.dirname(path)

    def __enter__(self) -> None:
        self._before = current_stamp(self._folder)

    def __exit__(self, error_type: object, *_: object) -> None:
        # After a failure the folder's stamp is left behind, so the next refresh rescans it.
        if error_type is None and self._folder in self._connection.folders:
            stamps = (self._before, settle(self._folder))
            self._connection.run(lambda db: self._connection.follow_write(db, self._path, stamps))
