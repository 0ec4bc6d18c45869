"""The session log's promise."""

from pathlib import Path

from memsetup.doctor.conversation import Turn
from memsetup.doctor.promises.promise import Trial, promise
from memsetup.doctor.scratch import Scratch


@promise("sessions", "A session leaves an entry in the log", "Stop", "SessionEnd")
def session_logged(scratch: Scratch) -> Trial:
    """no entry was there by the session's end; the client may keep no transcript"""
    folder = Path(scratch.project.personal_path("session-log"))
    return Trial(Turn("Tell me what there is to do today."), lambda _: any(folder.glob("*.json")))
