"""The records and documents of a project, and the index that follows them."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.documents.library import Library
from memhooks.records import indexing
from memhooks.records.categories import FOLDERS
from memhooks.records.document_file import DocumentFile, as_indexed
from memhooks.records.stale_marks import Marks
from memhooks.search.index import Index

# What reads a file is imported when one is read: most tool calls find no memory.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.core.project import Project
    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record
    from memhooks.search.document import Document
    from memhooks.search.results import Hit

PERSONAL_ONLY = "session_summary"
MENDABLE = ("title", "tags", "content.", "related_files", "commands", "confidence")
SKIPPED_REREAD = 20


class Store:
    def __init__(self, project: Project, lock_wait: float | None = None) -> None:
        self.project = project
        self._lock_wait = lock_wait
        self.settings = project.settings
        # What was wrong with the files and folders that had to be skipped so far.
        self.problems: list[str] = []
        self._library = Library(project, self.report)
        # folder: (whether it is personal, the other repo that it belongs to)
        self.folders: dict[str, tuple[bool, str]] = {}
        for category in FOLDERS:
            for private in (True,) if category == PERSONAL_ONLY else (False, True):
                try:
                    self.folders.update(
                        dict.fromkeys(self._places(category, private), (private, ""))
                    )
                except MemError as error:
                    self.problems.append(str(error))
        for path in self.settings["extra_stores"]:
            self._add_other_repo(path)
        self._index: Index | None = None
        self._marks: Marks | None = None

    def folder(self, category: str, private: bool) -> str:
        return (self.project.personal_path if private else self.project.memory)(FOLDERS[category])

    def library(self) -> Library:
        return self._library

    def report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def index(self, deep: bool = False, documents: bool = True) -> Index:
        """The index, brought up to date at the first call.

        Only `deep` looks at every record, not just at the folders. Without `documents`, the
        Markdown files are taken as they were last seen.
        """
        if self._index is None or deep:
            self._index = self._index or self.index_as_it_is()
            indexing.refresh(self.project, self._index, deep, documents)
            if not self._library.is_current:
                indexing.start_job(self.project)
        return self._index

    def marks(self) -> Marks:
        """What the last check against the code found. No git process is started."""
        self._marks = self._marks or Marks.load(self.project)
        return self._marks

    def use_marks(self, marks: Marks) -> Marks:
        """Go by the marks of a newer check."""
        self._marks = marks
        return marks

    def index_as_it_is(self) -> Index:
        path = os.path.join(self.project.worktree_path("cache"), "index.sqlite")
        use_fts = self.settings["retrieval.match_strategy"] == "fts5_bm25"
        return Index(path, list(self.folders), self._document, use_fts, self._library.paths)

    def lock(self) -> files.Lock:
        return files.Lock(self.project.personal_path(".store.lock"), self._lock_wait)

    def read(self, path: str, to_mend: bool = False) -> Record:
        """With `to_mend`, faults in the fields that a draft can replace are let through."""
        from memhooks.records.record import Record
        from memhooks.records.record_file import read_despite_conflict
        from memhooks.records.validation import file_faults

        data = read_despite_conflict(path)
        faults = file_faults(path, data)
        if faults and not (to_mend and all(fault.startswith(MENDABLE) for fault in faults)):
            raise MemError(f"{path}: {'; '.join(faults[:5])}")
        return Record(path, data, *self.folders[os.path.dirname(path)])

    def read_hits(self, paths: list[str]) -> list[Record]:
        """Records that the index has just vouched for, so they need no validation."""
        from memhooks.records.record import Record
        from memhooks.records.record_file import read_despite_conflict

        records = []
        for path in paths:
            try:
                owner = self.folders[os.path.dirname(path)]
                records.append(Record(path, read_despite_conflict(path), *owner))
            except (OSError, MemError, KeyError):
                continue  # A document, or changed in the last instant.
        return records

    def read_memories(self, paths: list[str]) -> list[Memory]:
        """As `read_hits`, for records and documents."""
        if not paths:
            return []
        from memhooks.records.document_lookup import indexed_documents

        records = [path for path in paths if path.endswith(".json")]
        found: dict[str, Memory] = {record.path: record for record in self.read_hits(records)}
        found.update(indexed_documents(self, [path for path in paths if path not in records]))
        return [found[path] for path in paths if path in found]

    def memories_of(self, hits: list[Hit]) -> list[Memory]:
        """Each document comes with the passage that matched."""
        by_path = {hit.path: hit for hit in hits}
        memories = self.read_memories(list(by_path))
        for memory in memories:
            if isinstance(memory, DocumentFile):
                memory.take_passage(by_path[memory.path])
        return memories

    def documents(self) -> list[DocumentFile]:
        from memhooks.records.document_lookup import all_documents

        return all_documents(self)

    def find_memory(self, memory_id: str) -> Memory:
        """The record with this id, or the document at this path."""
        from memhooks.records.document_lookup import document_at

        document = None if self.paths_of(memory_id) else document_at(self, memory_id)
        return document or self.find(memory_id, to_change=False)

    def paths_of(self, record_id: str) -> list[str]:
        paths = (os.path.join(folder, f"{record_id}.json") for folder in self.folders)
        is_a_name = os.path.basename(record_id) == record_id
        return [p for p in paths if is_a_name and os.path.isfile(p) and not os.path.islink(p)]

    def find(self, record_id: str, to_change: bool = True, to_mend: bool = False) -> Record:
        paths = self.paths_of(record_id)
        if not paths:
            from memhooks.records.document_lookup import document_at

            if document := document_at(self, record_id):
                raise MemError(f"{document.id} is a document, not a record. Edit that file.")
            raise MemError(f"there is no record {record_id}. `mem search` and `mem list` give ids.")
        record = self.read(paths[0], to_mend)
        if record.source and to_change:
            raise MemError(f"{record_id} belongs to {record.source}, which is read-only here")
        return record

    def records(
        self, category: str | None = None, private: bool | None = None, other_repos: bool = False
    ) -> list[Record]:
        return list(self.each_record(category, private, other_repos))

    def each_record(
        self, category: str | None = None, private: bool | None = None, other_repos: bool = False
    ) -> Iterator[Record]:
        """The valid records. A bad file goes to `problems`, and hides no other."""
        for folder, (is_private, source) in self.folders.items():
            is_wanted = not category or os.path.basename(folder) == FOLDERS[category]
            if is_wanted and (other_repos or not source) and private in (None, is_private):
                self._report_strays(folder)
                yield from filter(None, map(self._read_or_report, files.listing(folder, ".json")))

    def report_unread_files(self) -> None:
        """Add to `problems` what is being skipped, without reading the sound files."""
        for folder in self.folders:
            self._report_strays(folder)
        for path in self.index().skipped()[:SKIPPED_REREAD]:
            self._document(path)

    def write(self, record: Record, *others: Record) -> None:
        """All of them or, if the disk is full, none. The caller holds the lock, as for `delete`."""
        from memhooks.records.record_file import file_text

        # Once these are on the disk, putting them in place needs no more room.
        staged = {os.path.join(os.path.dirname(r.path), f".{r.id}.new"): r for r in others}
        try:
            for path, other in staged.items():
                files.write_text(path, file_text(other))
                os.chmod(path, os.stat(other.path).st_mode)
            with self.index().writing(record.path):
                files.write_text(record.path, file_text(record))
            for path, other in staged.items():
                with self.index().writing(other.path):
                    files.replace(path, other.path)
        finally:
            for path in staged:
                files.remove(path)

    def delete(self, record: Record) -> None:
        with self.index().writing(record.path):
            files.remove(record.path)

    def _read_or_report(self, path: str) -> Record | None:
        try:
            return self.read(path)
        except FileNotFoundError:
            return None
        except (OSError, MemError) as error:
            self.report(str(error))
            return None

    def _report_strays(self, folder: str) -> None:
        """Files that look like records, but lie or are named so that they are never read."""
        for entry in os.scandir(folder) if os.path.isdir(folder) else ():
            is_record = entry.name.endswith(".json") and entry.is_file(follow_symlinks=False)
            if is_record or entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                below = (os.path.join(at, n) for at, _, names in os.walk(entry.path) for n in names)
                if path := next((p for p in below if p.lower().endswith(".json")), ""):
                    self.report(f"{path}: subfolders are not read. Move it up into {folder}")
            elif entry.name.endswith(".json"):
                self.report(f"{entry.path}: a record must be a regular file, not a link")
            elif entry.name.lower().endswith(".json"):
                self.report(f"{entry.path}: a record's name must end in lower-case .json")

    def _document(self, path: str) -> Document | None:
        from memhooks.records.triggers import triggers_of
        from memhooks.text.secrets import mask

        if not path.endswith(".json"):
            page = self._library.read(path)
            return as_indexed(page) if page else None
        record = self._read_or_report(path)
        if record is None:
            return None
        document = record.document()
        document.triggers = list(triggers_of(record))
        document.title, document.body = mask(document.title), mask(document.body)
        return document

    def _places(self, category: str, private: bool) -> list[str]:
        """Where a category's records are read from. Personal ones may lie in two places."""
        name = FOLDERS[category]
        return self.project.personal_paths(name) if private else [self.project.memory(name)]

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
