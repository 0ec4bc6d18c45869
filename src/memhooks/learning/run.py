"""One run of learning: what is unread, in batches, through a model and into the store."""

from __future__ import annotations

import os
import time

from memhooks.core import activity_log
from memhooks.core.errors import MemError
from memhooks.core.files import BusyError
from memhooks.learning import answer, digest
from memhooks.learning.digest import Digest
from memhooks.learning.keeping import LessonWriter, renew_those_in_use
from memhooks.learning.proposal import Proposal
from memhooks.learning.request import Request
from memhooks.learning.status import Progress, Status
from memhooks.learning.triggers import Triggers, repo_files
from memhooks.records.store import Store
from memhooks.sessions import log
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.core.project import Project
    from memhooks.hosts.transcripts import Transcript
    from memhooks.learning.model import Model
    from memhooks.records.record import Record

# Digests for one request. A model that is given more overlooks more.
BATCH_SIZE = 30_000
# A session whose request has failed this often goes last and alone, so that it holds up no other.
FAILURES_BEFORE_LAST = 2


class Part(Digest):
    """The unread passages of a session or a note that go into one request."""

    # How far its source will then have been read.
    progress: dict[str, int]


class Run:
    """`past` is all of the person's sessions that a new check can be tried on, oldest first."""

    def __init__(
        self, project: Project, past: list[Transcript], batch_size: int = BATCH_SIZE
    ) -> None:
        self.project = project
        self.store = Store(project)
        self.progress = Progress(project)
        self._past = past
        self._batch_size = batch_size
        self._files = repo_files(project)
        self._new_ids: list[str] = []
        self.said_again: set[str] = set()

    def is_unread(self, transcript: Transcript) -> bool:
        return os.path.getsize(transcript.path) != self.progress.get(transcript.session_id, "size")

    def batches(self, transcripts: list[Transcript], notes: list[str]) -> list[list[Part]]:
        parts = [part for each in transcripts if self.is_unread(each) for part in self._parts(each)]
        for path in notes:
            note, changed = digest.of_note(path), int(os.path.getmtime(path))
            if changed != self.progress.get(note.key, "changed") and note.passages:
                parts.append(Part(note.key, note.heading, note.passages))
                parts[-1].progress = {"changed": changed}
        batches: list[list[Part]] = []
        size = self._batch_size
        for part in sorted(parts, key=self._has_failed):
            size += len(part.text)
            if size > self._batch_size or self._has_failed(part):
                batches.append([])
                size = len(part.text)
            batches[-1].append(part)
        return batches

    def request(self, batch: list[Part]) -> Request:
        return Request(self.store, [*batch], self._files)

    def learn(self, batch: list[Part], request: Request, model: Model) -> list[str]:
        """Gives what was not kept. An answer in a wrong form saves nothing, and marks nothing."""
        activity_log.note(self.project, "learning_request", characters=len(request.text))
        try:
            given = answer.parsed(model.ask(request.text))
        except (MemError, OSError):
            counts = {part.key: self.progress.get(part.key, "failures") + 1 for part in batch}
            self.progress.change({key: {"failures": count} for key, count in counts.items()})
            raise
        keys = {part.key for part in batch}
        read = [n for n, each in enumerate(self._past, 1) if each.session_id in keys]
        past = self._past[: max(read, default=len(self._past))]
        writer, refused = LessonWriter(self.store, Triggers(self.project, self._files, past)), []
        for proposed in given["lessons"]:
            try:
                writer.carry_out(Proposal(proposed, request))
            except BusyError:
                raise
            except MemError as cause:
                refused.append(f"{one_line(proposed.get('text', 'a repeat'), 100)} ({cause})")
        for told in given["sessions"]:
            if (part := request.sessions.get(told["id"].rstrip("*"))) and part.ending:
                words = (told.get("title", ""), told.get("outcome", ""), told.get("next", []))
                log.describe(self.project, part.key, *words)
        self.progress.change({part.key: {**part.progress, "failures": 0} for part in batch})
        self._new_ids += writer.learned
        self.said_again.update(writer.said_again)
        return refused

    def learned(self) -> list[Record]:
        """This run's new lessons, less those that a later answer replaced."""
        records = (self.store.find(each) for each in self._new_ids if self.store.paths_of(each))
        return [record for record in records if record.status == "active"]

    def finish(self) -> None:
        renew_those_in_use(self.store)
        Status(self.project).change(ran_at=time.time(), error="", failures=0)

    def _parts(self, transcript: Transcript) -> Iterator[Part]:
        size = os.path.getsize(transcript.path)
        whole = digest.of_session(self.project, transcript)
        start, length = self.progress.get(whole.key, "passages"), 0
        for number, passage in enumerate(whole.passages[start:], start):
            length += len(passage.text)
            if length > self._batch_size and number > start:
                part = Part(whole.key, whole.heading, whole.passages[start:number])
                part.progress = {"passages": number}
                yield part
                start, length = number, len(passage.text)
        if whole.passages[start:]:
            part = Part(whole.key, whole.heading, whole.passages[start:], whole.ending)
            part.progress = {"passages": len(whole.passages), "size": size}
            yield part

    def _has_failed(self, part: Part) -> bool:
        return self.progress.get(part.key, "failures") >= FAILURES_BEFORE_LAST
