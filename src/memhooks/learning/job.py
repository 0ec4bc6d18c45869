"""The job that a hook starts: it reads the sessions that wait, within the day's limits."""

from __future__ import annotations

import os
import time

from memhooks.core import files
from memhooks.hosts import transcripts
from memhooks.hosts.headless import HEADLESS, ClaudeCode, own_notes
from memhooks.learning import status
from memhooks.learning.model import Model, require_own_settings
from memhooks.learning.run import BATCH_SIZE, Part, Run
from memhooks.learning.status import Status
from memhooks.text.wording import counted, one_line, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.hosts.headless import Headless
    from memhooks.records.record import Record

# After this it starts no further request, and each request has a limit of its own.
JOB_SECONDS = 600
# The job leaves a session to `mem learn` once its request has failed this often.
MOST_FAILURES = 4


def run(project: Project, client: str, provider: str, program: list[str], but: str) -> None:
    """`but` is the session that has just started."""
    headless = HEADLESS[client](provider)
    try:
        with status.lock(project):
            if status.may_send(project, headless):
                _read_waiting(project, headless, program, but)
    except files.BusyError:
        return
    except Exception as error:  # Nobody sees this process, so even a bug must be told.
        state = Status(project)
        told = f"Learning failed: {one_line(str(error), 200)}. `mem learn` tries again."
        news = state.news if state.error else f"{state.news} {told}".strip()
        state.change(ran_at=time.time(), error=str(error), failures=state.failures + 1, news=news)


def _read_waiting(project: Project, client: Headless, program: list[str], but: str) -> None:
    require_own_settings(project)
    state, command = Status(project), project.settings["learning.command"]
    paths = (path for each, path in status.waiting_for(project, client) if each != but)
    waiting = {p: transcripts.opened(p) or transcripts.opened(files.read_text(p)) for p in paths}
    # With a third of the day's room for digests, a request that holds them still fits.
    reading = Run(
        project, transcripts.of_project(project), min(BATCH_SIZE, state.room_today() // 3)
    )
    found = sorted(filter(None, waiting.values()), key=lambda each: each.started)
    due = [t for t in found if reading.progress.get(t.session_id, "failures") < MOST_FAILURES]
    notes = own_notes(project.main_root) if command or client.name == ClaudeCode.name else []
    notes = [path for path in notes if os.path.getmtime(path) > state.announced_at > 0]
    model = Model(project, command, None) if command else Model(project, program, client)
    batches = reading.batches(due, notes)
    sent = _send(reading, batches, model, state)
    unsent = {part.key for batch in batches[sent:] for part in batch}
    for path, transcript in waiting.items():
        if not transcript or transcript.session_id not in unsent:
            files.remove(path)
    if sent:
        reading.finish()


def _send(reading: Run, batches: list[list[Part]], model: Model, state: Status) -> int:
    """Gives the number of batches for which there was room and time."""
    deadline = time.monotonic() + JOB_SECONDS
    for number, batch in enumerate(batches):
        request = reading.request(batch)
        if len(request.text) > state.room_today() or time.monotonic() > deadline:
            return number
        state.spend(len(request.text))
        reading.learn(batch, request, model)
        if learned := reading.learned():
            state.change(news=_news(learned))
    return len(batches)


def _news(learned: list[Record]) -> str:
    named = some([f'"{one_line(each.title, 80)}"' for each in learned], 3)
    for_team = sum(not each.lesson.get("habit") for each in learned)
    offer = f"{for_team} may help your team: share with" if for_team else "Keep or drop with"
    return f"Learned {counted(len(learned), 'lesson')}: {named}. {offer} /memory:review."
