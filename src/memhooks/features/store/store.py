"""The record files of a project, and the index that follows them."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.features.store.record import FOLDERS, Record, document_of, read_data
from memhooks.search.index import Index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.search.document import Document

PERSONAL_ONLY = "session_summary"
MENDABLE = ("title", "tags", "content.", "related_files", "confidence")


class Store:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.settings = project.settings
        # What was wrong with the files and folders that had to be skipped so far.
        self.problems: list[str] = []
        # folder: (whether it is personal, the other repo that it belongs to)
        self.folders: dict[str, tuple[bool, str]] = {}
        for category in FOLDERS:
            for private in (True,) if category == PERSONAL_ONLY else (False, True):
                try:
                    self.folders[self.folder(category, private)] = (private, "")
                except MemError as error:
                    self.problems.append(str(error))
        for path in self.settings["extra_stores"]:
            self._add_other_repo(path)
        self._index: Index | None = None

    def folder(self, category: str, private: bool) -> str:
        return (self.project.personal_path if private else self.project.memory)(FOLDERS[category])

    def index(self, deep: bool = False) -> Index:
        """The index, up to date. Only `deep` looks at every file, not just at the folders."""
        if self._index is None or deep:
            self._index = self._index or self.index_as_it_is()
            self._index.refresh(deep)
        return self._index

    def index_as_it_is(self) -> Index:
        path = os.path.join(self.project.worktree_path("cache"), "index.sqlite")
        use_fts = self.settings["retrieval.match_strategy"] == "fts5_bm25"
        return Index(path, list(self.folders), self._document, use_fts)

    def lock(self) -> files.Lock:
        return files.Lock(self.project.personal_path(".store.lock"))

    def read(self, path: str, to_mend: bool = False) -> Record:
        """With `to_mend`, faults in the fields that a draft can replace are let through."""
        from memhooks.features.store.validation import file_faults

        data = read_data(path)
        faults = file_faults(path, data)
        if faults and not (to_mend and all(fault.startswith(MENDABLE) for fault in faults)):
            raise MemError(f"{path}: {'; '.join(faults[:5])}")
        return Record(path, data, *self.folders[os.path.dirname(path)])

    def read_hits(self, paths: list[str]) -> list[Record]:
        """Records that the index has just vouched for, so they need no validation."""
        records = []
        for path in paths:
            try:
                records.append(Record(path, read_data(path), *self.folders[os.path.dirname(path)]))
            except (OSError, MemError, KeyError):
                continue  # Changed in the last instant.
        return records

    def paths_of(self, record_id: str) -> list[str]:
        paths = (os.path.join(folder, f"{record_id}.json") for folder in self.folders)
        is_a_name = os.path.basename(record_id) == record_id
        return [p for p in paths if is_a_name and os.path.isfile(p) and not os.path.islink(p)]

    def find(self, record_id: str, to_change: bool = True, to_mend: bool = False) -> Record:
        paths = self.paths_of(record_id)
        if not paths:
            raise MemError(f"there is no record {record_id}. `mem search` and `mem list` give ids.")
        record = self.read(paths[0], to_mend)
        if record.source and to_change:
            raise MemError(f"{record_id} belongs to {record.source}, which is read-only here")
        return record

    def records(
        self, category: str | None = None, private: bool | None = None, other_repos: bool = False
    ) -> list[Record]:
        """The valid records. A bad file goes to `problems`, and hides no other."""
        records: list[Record] = []
        for folder, (is_private, source) in self.folders.items():
            is_wanted = not category or os.path.basename(folder) == FOLDERS[category]
            if is_wanted and (other_repos or not source) and private in (None, is_private):
                records += filter(None, map(self._read_or_report, files.listing(folder, ".json")))
        return records

    def write(self, record: Record) -> None:
        """The caller holds the lock, as for `delete`."""
        from memhooks.text.secrets import mask_all

        with self.index().writing(record.path):
            files.write_text(record.path, files.pretty({**mask_all(record.data), "id": record.id}))

    def delete(self, record: Record) -> None:
        with self.index().writing(record.path):
            files.remove(record.path)

    def _read_or_report(self, path: str) -> Record | None:
        try:
            return self.read(path)
        except FileNotFoundError:
            return None
        except (OSError, MemError) as error:
            if str(error) not in self.problems:
                self.problems.append(str(error))
            return None

    def _document(self, path: str) -> Document | None:
        from memhooks.text.secrets import mask

        record = self._read_or_report(path)
        if record is None:
            return None
        document = document_of(record.data)
        document.title, document.body = mask(document.title), mask(document.body)
        return document

    def _add_other_repo(self, path: str) -> None:
        memory = os.path.normpath(os.path.join(self.project.main_root, os.path.expanduser(path)))
        if os.path.isdir(os.path.join(memory, "_memory")):
            memory = os.path.join(memory, "_memory")
        if not os.path.isdir(memory):
            self.problems.append(f"extra_stores: {path} is not a folder")
        elif os.path.realpath(memory) != os.path.realpath(self.project.memory()):
            for category, name in FOLDERS.items():
                folder = os.path.join(memory, name)
                if category != PERSONAL_ONLY and not os.path.islink(folder):
                    self.folders.setdefault(
                        folder, (False, os.path.basename(os.path.dirname(memory)))
                    )
