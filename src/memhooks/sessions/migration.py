"""Moving the `session_summary` records that version 0.2.0 wrote by itself into the log."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.sessions import log
from memhooks.text.wording import seconds_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project


def move_automatic_summaries(project: Project) -> None:
    """An older branch's hooks may write more, so the folder is read whenever it has changed."""
    folder, stamp = project.personal_path("sessions"), project.personal_path(log.FOLDER, ".moved")
    if not os.path.isdir(folder) or (
        os.path.exists(stamp) and files.read_text(stamp) == str(os.stat(folder).st_mtime_ns)
    ):
        return
    with log.lock(project):
        for path in files.listing(folder, ".json"):
            try:
                record = files.read_object(path)
            except (OSError, MemError):
                continue  # The store reports it.
            origin, name = record.get("origin"), files.stem(path)
            # A task's outcome that a person has kept is that person's record.
            is_automatic = origin == "session" or (origin == "task" and record.get("unreviewed"))
            if is_automatic and isinstance(record.get("content"), dict):
                log.save(project, _entry_of(record, name))
                files.remove(path)
        files.write_text(stamp, str(os.stat(folder).st_mtime_ns), durable=False)


def _entry_of(record: dict[str, Any], name: str) -> log.Entry:
    from memhooks.text.secrets import mask_all

    record = mask_all(record)
    content = record["content"]
    done = list(map(str, content.get("completed") or ()))
    goal = "" if content.get("goal") == "Not stated." else str(content.get("goal", ""))
    return log.Entry(
        id=name,
        started=seconds_of(str(record.get("created_at"))),
        ended=seconds_of(str(record.get("updated_at"))),
        branch=record.get("branch"),
        title=goal or "".join(done[:1]),
        outcome=" ".join(done),
        next_steps=content.get("next_actions"),
        files=content.get("key_changes"),
        record=record,
    )
