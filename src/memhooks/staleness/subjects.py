"""A project's records and documents, in the form that the comparison takes."""

from __future__ import annotations

import os
from functools import cached_property

from memhooks.core import files
from memhooks.records.document_file import DocumentFile
from memhooks.records.stale_marks import verified_of
from memhooks.staleness.claims import Claims
from memhooks.staleness.comparison import Comparison, Moment, Subject
from memhooks.staleness.confirmations import Confirmations
from memhooks.staleness.history import History
from memhooks.staleness.tree import Tree, joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record
    from memhooks.records.stale_marks import Mark


def claims_today(memory: Memory) -> bool:
    """Whether a memory claims to be true today."""
    if isinstance(memory, DocumentFile):
        return not (memory.is_outdated or memory.successor)
    return memory.status == "active" and not memory.source


class Subjects:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.history = History(project.checkout.top)
        self.comparison = Comparison(self.history, project.checkout.prefix)
        self.confirmations = Confirmations(project)

    def file_of(self, memory: Memory) -> str:
        """From the top of the working tree; empty for a memory that lies outside it."""
        top, _, file = memory.path.partition(os.path.join(self.project.checkout.top, ""))
        return "" if top else file.replace(os.sep, "/")

    def is_committed(self, memory: Memory) -> bool:
        file = self.file_of(memory)
        return file in self.history.files and file not in self.history.uncommitted

    def subject(self, memory: Memory) -> Subject:
        subject = Subject(self.file_of(memory), Claims.of(memory), self.is_committed(memory))
        if isinstance(memory, DocumentFile):
            subject.moments += self.confirmations.moments(memory)
            if not subject.is_committed:
                subject.written_at = os.path.getmtime(memory.file)
                subject.moments.append(Moment("", subject.written_at))
        elif subject.claims.names or subject.claims.paths:
            self._add_what_the_save_saw(subject, memory)
        return subject

    def unaccepted(self, memory: Memory, marks: list[Mark]) -> list[Mark]:
        """Less those that a confirmation has accepted."""
        if not marks or not isinstance(memory, DocumentFile):
            return marks
        accepted = self.confirmations.accepted(memory)
        return [mark for mark in marks if (mark.kind, mark.claim, mark.now) not in accepted]

    def _add_what_the_save_saw(self, subject: Subject, record: Record) -> None:
        subject.written_at = record.seconds("updated_at") or 0
        if (verified := verified_of(record))["text_hash"]:
            subject.is_verified = verified["text_hash"] == subject.claims.text_hash
            subject.held_names = set(verified["names"]).intersection(subject.claims.names)
            paths = Tree(joined(self.comparison.prefix, path) for path in verified["paths"])
            subject.held_paths = self.comparison.paths_in(subject, paths)
        # Its time may point at another branch, where what a confirmation accepted is still there.
        if not (subject.is_committed and record.is_confirmed):
            commit = self.logged_commits.get((record.id, record.updated_at), "")
            subject.moments.append(Moment(commit, subject.written_at))

    @cached_property
    def logged_commits(self) -> dict[tuple[str, str], str]:
        """Version 0.2.0 verified nothing, but logged the commit at which each record was saved."""
        return {
            (str(entry.get("id")), str(entry.get("updated_at"))): str(entry.get("commit"))
            for path in self.project.personal_paths("written.jsonl")
            for entry in files.json_lines(path)
        }
