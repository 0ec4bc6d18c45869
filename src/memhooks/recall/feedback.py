"""What came of showing a person's memories: checks that were overridden, and memories left idle."""

from __future__ import annotations

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.recall.history import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from memhooks.core.project import Project
    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record

FILE = "feedback.json"
OVERRIDES_THAT_STOP = 3
IDLE_SESSIONS = 5
MOST_KEPT = 500


class Feedback:
    """Lists of sessions, each under a key that changes with the check or the memory."""

    def __init__(self, project: Project) -> None:
        self._path = project.personal_path(FILE)
        try:
            stored = files.read_object(self._path)
        except (OSError, MemError):
            stored = {}
        self._sessions = {key: ids for key, ids in stored.items() if isinstance(ids, list)}

    def overrides(self, record: Record) -> int:
        """In how many sessions its check was overridden, counted up to the number that stops it."""
        return len(self._sessions.get(_check_key(record), ()))

    def has_stopped(self, record: Record) -> bool:
        """Only a check that nobody has reviewed stops by itself."""
        return record.unreviewed and self.overrides(record) >= OVERRIDES_THAT_STOP

    def is_idle(self, memory: Memory) -> bool:
        """Whether it was shown in several sessions since it last bore on an edit."""
        return len(self._sessions.get(_memory_key(memory), ())) >= IDLE_SESSIONS

    def note_overridden(self, records: Sequence[Record], session: str) -> None:
        self._add(list(map(_check_key, records)), session, OVERRIDES_THAT_STOP)

    def note_shown(self, memories: Sequence[Memory], session: str) -> None:
        self._add(list(map(_memory_key, memories)), session, IDLE_SESSIONS)

    def note_useful(self, memories: Sequence[Memory]) -> None:
        idle = self._sessions.keys() & set(map(_memory_key, memories))
        self._sessions = {key: ids for key, ids in self._sessions.items() if key not in idle}
        if idle:
            self._save()

    def _add(self, keys: list[str], session: str, most: int) -> None:
        for key in keys:
            sessions = [each for each in self._sessions.pop(key, []) if each != session]
            self._sessions[key] = [*sessions, session][-most:]
        if keys:
            self._save()

    def _save(self) -> None:
        latest = dict(list(self._sessions.items())[-MOST_KEPT:])
        try:
            files.write_text(self._path, quick_json.dumps(latest), durable=False)
        except (OSError, MemError):
            return  # The dispatcher tells the user when nothing can be saved.


def _check_key(record: Record) -> str:
    return f"overridden:{record.id}:{digest(sorted(record.check.items()))}"


def _memory_key(memory: Memory) -> str:
    return f"shown:{memory.id}:{memory.version}"
