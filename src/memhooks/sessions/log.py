"""The log's files: an entry for each session, and for each branch a copy of its last one."""

from __future__ import annotations

import os
import time
from zlib import crc32

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.core.session import is_session_id
from memhooks.text.wording import DAY, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from memhooks.core.project import Project

FOLDER = "session-log"
HANDOVERS = "handovers"
# So that a clock which is wrong for one session cannot empty the log.
DELETED_AT_ONCE = 25
STORED_TYPES: dict[type, Any] = {str: str, int: int, float: (int, float), tuple: list}


class Entry:
    """What one session was asked, did and left. Its texts are masked; its times are Unix times."""

    id = client = ""
    started = ended = 0.0
    # The time of its last turn, and of the last that changed a file or made a commit.
    worked_at = changed_at = 0.0
    # How many turns of substance it had, and how far its transcript was read.
    turns = cursor = 0
    # Where its work lies, the last commit there, and the default branch's when the work began.
    branch = sha = ""
    bases: Sequence[str] = ()
    branches: Sequence[str] = ()
    # The first request and the latest ones, and their sentences that limit the task.
    asked: Sequence[str] = ()
    limits: Sequence[str] = ()
    # The task that was handed over to it, where its own first request says little.
    earlier_task = ""
    files: Sequence[str] = ()
    uncommitted: Sequence[str] = ()
    commits: Sequence[str] = ()
    # The last reply that was long or followed tool calls; then the last exchange, whatever it was.
    report = last_prompt = last_reply = ""
    # The last compaction's summary, and whether it is newer than the report.
    summary = ""
    is_summary_current = False
    title = outcome = ""
    next_steps: Sequence[str] = ()
    # Only where the entry was a record before: all of that record.
    record: dict[str, Any] | None = None

    def __init__(self, **fields: Any) -> None:
        """A value of the wrong type counts as none."""
        for name, value in fields.items():
            if isinstance(value, STORED_TYPES.get(type(getattr(Entry, name, None)), object)):
                vars(self)[name] = list(map(str, value)) if isinstance(value, list) else value

    @property
    def heading(self) -> str:
        return self.title or one_line("".join(self.asked[:1]) or self.last_prompt, 100)


def entries(project: Project) -> list[Entry]:
    """Every entry that can be read, newest first."""
    paths = (p for folder in project.personal_paths(FOLDER) for p in files.listing(folder, ".json"))
    return sorted(filter(None, map(_read, paths)), key=lambda entry: entry.ended, reverse=True)


def find(project: Project, session_id: str) -> Entry | None:
    return _read(_path(project, session_id)) if is_session_id(session_id) else None


def last_on(project: Project, branch: str) -> Entry:
    """The entry that a branch hands over, as it was then. Its id is empty if there is none."""
    return _read(_handover_path(project, branch)) or Entry()


def lock(project: Project) -> files.Lock:
    return files.Lock(project.personal_path(".session-log.lock"))


def save(project: Project, entry: Entry) -> None:
    """The caller holds the lock."""
    _write(_path(project, entry.id), entry)


def hand_over(project: Project, entry: Entry) -> None:
    """Make an entry the last on its branch. The caller holds the lock."""
    _write(_handover_path(project, entry.branch), entry)


def describe(
    project: Project, session_id: str, title: str, outcome: str, next_steps: Sequence[str]
) -> None:
    """Add a model's words to a session's entry, if it has one."""
    from memhooks.text.secrets import mask

    with lock(project):
        if entry := find(project, session_id):
            entry.title = one_line(mask(title), 100) or entry.title
            entry.outcome = one_line(mask(outcome), 400)
            entry.next_steps = [one_line(mask(step), 200) for step in next_steps[:5]]
            save(project, entry)
            if last_on(project, entry.branch).id == entry.id:
                hand_over(project, entry)


def delete_expired(project: Project) -> None:
    """An entry that was a record before stays: it was stored with no such limit."""
    days = project.settings["sessions.keep_days"]
    oldest = time.time() - days * DAY if days else 0
    folders = (project.personal_path(FOLDER), project.personal_path(FOLDER, HANDOVERS))
    paths = (path for folder in folders for path in files.listing(folder, ".json"))
    old = ((path, _read(path)) for path in paths if os.path.getmtime(path) < oldest)
    expired = [path for path, entry in old if entry and not entry.record]
    for path in sorted(expired, key=os.path.getmtime)[:DELETED_AT_ONCE]:
        files.remove(path)


def shortened(text: str, limit: int, end_share: float = 0.3) -> str:
    """One line. A long text keeps its start and its end, where questions and next steps stand."""
    text = one_line(text.replace("**", "").replace("─", ""), len(text))
    if len(text) <= limit:
        return text
    kept = int(limit * end_share)
    start, end = text[: max(limit - kept - 3, 0)], text[len(text) - kept :]
    # Between words, where a gap is near.
    start, end = start[:-12] + start[-12:].rsplit(" ", 1)[0], end[:12].split(" ", 1)[-1] + end[12:]
    return f"{start} … {end}"


def uncommitted(paths: Sequence[str], modified: list[str] | None) -> list[str]:
    """Git names a new folder in place of its files. Where it gave no answer, all paths count."""
    if modified is None:
        return list(paths)
    folders = tuple(path.removeprefix("./") for path in modified if path.endswith("/"))
    return [path for path in paths if path in modified or path.startswith(folders)]


def _path(project: Project, session_id: str) -> str:
    return project.personal_path(FOLDER, f"{session_id}.json")


def _handover_path(project: Project, branch: str) -> str:
    # A name in brackets stands for no branch, which is another place in each worktree.
    name = branch + project.root if branch.startswith("(") else branch
    digest = crc32(name.encode(errors="replace"))
    return project.personal_path(FOLDER, HANDOVERS, f"{digest:08x}.json")


def _read(path: str) -> Entry | None:
    try:
        return Entry(**files.read_object(path))
    except (OSError, MemError):
        return None


def _write(path: str, entry: Entry) -> None:
    fields = {name: value for name, value in vars(entry).items() if value}
    files.write_text(path, quick_json.dumps(fields, ensure_ascii=False) + "\n")
