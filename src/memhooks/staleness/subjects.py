"""A store's records and documents, in the form that the comparison takes."""

from __future__ import annotations

import os
from itertools import islice

from memhooks.core import files
from memhooks.records.document_file import DocumentFile
from memhooks.records.record import texts
from memhooks.staleness import written
from memhooks.staleness.claims import Claims
from memhooks.staleness.comparison import Moment, Subject
from memhooks.staleness.confirmations import Confirmations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store
    from memhooks.staleness.history import History
    from memhooks.staleness.marks import Mark

# What was considered and not chosen says nothing about the code.
NOT_CLAIMS = ("alternatives",)
# A task or a rule is out of date once its subject is gone, whatever its words.
LITERAL = ("tech_debt", "runbook", "constraint")
BATCH = 2000


def current_memories(store: Store) -> Iterator[Memory]:
    """Those that claim to be true today."""
    yield from (record for record in store.each_record() if record.status == "active")
    yield from (each for each in store.documents() if not (each.is_outdated or each.successor))


def in_batches(store: Store) -> Iterator[list[Memory]]:
    """A batch shares its git processes, and a huge store still fits in little memory."""
    memories = current_memories(store)
    while batch := list(islice(memories, BATCH)):
        yield batch


def claims_of(memory: Memory) -> Claims:
    if isinstance(memory, DocumentFile):
        return Claims(memory.text)
    content = {key: value for key, value in memory.content.items() if key not in NOT_CLAIMS}
    text = "\n\n".join([memory.title, *texts(content)])
    return Claims(text, memory.related_files, is_literal=memory.category in LITERAL)


class Subjects:
    def __init__(self, store: Store, history: History) -> None:
        self.checkout = store.project.checkout
        self.history = history
        self.confirmations = Confirmations(store.project)
        store.problems += self.confirmations.problems
        self._saved_at = written.commits(store.project)
        self._uncommitted, self.staged_moves = history.uncommitted()

    def file_of(self, memory: Memory) -> str:
        """From the top of the working tree; empty for a memory that lies outside it."""
        if not files.is_within(memory.path, self.checkout.top):
            return ""
        return os.path.relpath(memory.path, self.checkout.top).replace(os.sep, "/")

    def basis(self, memory: Memory) -> str:
        """Changes whenever the memory must be checked again, though the code is the same."""
        confirmed = self.confirmations.moments(memory) if isinstance(memory, DocumentFile) else ()
        return f"{memory.version} {self._is_committed(memory)} {len(confirmed)}"

    def subject(self, memory: Memory) -> Subject:
        is_committed = self._is_committed(memory)
        if isinstance(memory, DocumentFile):
            own = Moment("", os.path.getmtime(memory.path))
            moments = self.confirmations.moments(memory)
        else:
            commit = self._saved_at.get((memory.id, memory.updated_at), "")
            own, moments = Moment(commit, memory.seconds("updated_at") or 0), ()
        moments += () if is_committed else (own,)
        return Subject(self.file_of(memory), claims_of(memory), is_committed, moments)

    def unaccepted(self, memory: Memory, marks: list[Mark]) -> list[Mark]:
        """Less those that a confirmation has accepted."""
        if not marks or not isinstance(memory, DocumentFile):
            return marks
        accepted = self.confirmations.accepted(memory)
        return [mark for mark in marks if (mark.kind, mark.claim, mark.now) not in accepted]

    def _is_committed(self, memory: Memory) -> bool:
        file = self.file_of(memory)
        return file in self.history.files and file not in self._uncommitted
