"""What the hooks, the job and `doctor` know of learning: the last run, and what waits."""

from __future__ import annotations

import os
import time

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.event import Event
    from memhooks.core.project import Project
    from memhooks.hosts.headless import Headless

FOLDER = "learning"
# After this many failed runs in a row, the job tries only once a day.
FAILURES_BEFORE_REST = 3


class Status:
    # The session that announced learning, when, and whether the person has started another.
    announced_in = ""
    announced_at = 0.0
    is_accepted = False
    # What the job has sent on that day.
    day = ""
    requests = characters = 0
    ran_at = 0.0
    error = ""
    failures = 0
    # What the next start tells the person.
    news = ""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._load()

    def change(self, **fields: object) -> None:
        with files.Lock(_path(self._project, "status.lock")):
            self._load()
            vars(self).update(fields)
            stored = {name: value for name, value in vars(self).items() if name[0] != "_"}
            files.write_text(_path(self._project, "status.json"), quick_json.dumps(stored))

    def room_today(self) -> int:
        """The characters that the job may still send."""
        settings = self._project.settings
        requests, characters = self._spent_today()
        is_resting = requests > 0 and self.failures >= FAILURES_BEFORE_REST
        if is_resting or requests >= settings["learning.daily_requests"]:
            return 0
        return max(int(settings["learning.daily_characters"]) - characters, 0)

    def spend(self, characters: int) -> None:
        requests, sent = self._spent_today()
        self.change(day=_today(), requests=requests + 1, characters=sent + characters)

    def _spent_today(self) -> tuple[int, int]:
        return (self.requests, self.characters) if self.day == _today() else (0, 0)

    def _load(self) -> None:
        for name, value in _read(_path(self._project, "status.json")).items():
            if type(value) is type(getattr(Status, name, None)):
                setattr(self, name, value)


class Progress:
    """How far each session and note has been read: its file's size then, and its passages."""

    def __init__(self, project: Project) -> None:
        self._path = _path(project, "read.json")
        self._entries = {k: v for k, v in _read(self._path).items() if isinstance(v, dict)}

    def get(self, key: str, field: str) -> int:
        value = self._entries.get(key, {}).get(field)
        return value if isinstance(value, int) else 0

    def change(self, changes: dict[str, dict[str, int]]) -> None:
        for key, fields in changes.items():
            self._entries[key] = {**self._entries.get(key, {}), **fields}
        files.write_text(self._path, quick_json.dumps(self._entries))


def client_of(event: Event) -> Headless | None:
    """The session's client, if learning may read this session."""
    if not (event.settings["learning.enabled"] and event.attended):
        return None
    from memhooks.hosts.headless import HEADLESS

    client = HEADLESS.get(event.host.name)
    return client.of_session(event) if client else None


def may_send(project: Project, client: Headless) -> bool:
    """With a client that cannot serve the job, a command of one's own stands for a yes."""
    settings = project.settings
    is_agreed = Status(project).is_accepted if client.serves_job else settings["learning.command"]
    return bool(settings["learning.enabled"] and is_agreed)


def works_for(project: Project, client: Headless | None) -> bool:
    """Whether the job can be expected to read a session of this client."""
    settings = project.settings
    has_room = settings["learning.daily_requests"] and settings["learning.daily_characters"]
    if not (client and has_room and program_of(project, client)):
        return False
    state = Status(project)
    is_served = state.announced_in if client.serves_job else may_send(project, client)
    return bool(is_served) and not state.error


def program_of(project: Project, client: Headless) -> list[str]:
    """In a hook: the command that the job would ask. It is empty if there is none."""
    return list(project.settings["learning.command"] or client.running_program())


def lock(project: Project) -> files.Lock:
    """One run at a time. A second one does not wait."""
    return files.Lock(_path(project, "run.lock"), wait=0)


def destination(client: Headless) -> str:
    """Stands for a client and its endpoint, whose address may hold a secret."""
    from zlib import crc32

    return f"{client.name}-{crc32(repr(client.endpoint()).encode()):08x}"


def add_waiting(project: Project, session_id: str, where: str, transcript: str) -> str:
    """Gives our file for the session. It holds the transcript's path, or a copy of a lent one."""
    path = _path(project, "waiting", f"{session_id}.{where}")
    if not os.path.exists(path):
        # Of a session that went on elsewhere, only the last endpoint has had every turn.
        for earlier in (file for each, _, file in waiting(project) if each == session_id):
            files.remove(earlier)
        files.write_text(path, transcript, durable=False)
    return path


def waiting(project: Project) -> list[tuple[str, str, str]]:
    """Each attended session that is not read yet: its id, its destination, and our file for it."""
    paths = files.listing(_path(project, "waiting"), "")
    return [(files.stem(path), path.rpartition(".")[2], path) for path in paths]


def waiting_for(project: Project, client: Headless) -> list[tuple[str, str]]:
    """The ids and files of those that may go to this client, or all for a command of one's own."""
    here, takes_all = destination(client), project.settings["learning.command"]
    return [(each, path) for each, where, path in waiting(project) if takes_all or where == here]


def _today() -> str:
    return time.strftime("%Y-%m-%d")


def _path(project: Project, *names: str) -> str:
    return project.personal_path(FOLDER, *names)


def _read(path: str) -> dict[str, Any]:
    try:
        return files.read_object(path, limit=50_000_000)
    except (OSError, MemError):
        return {}
