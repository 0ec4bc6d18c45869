"""Episodes that wait for Graphiti: a file each, removed only once the server has accepted it."""

from __future__ import annotations

import os
import time

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.graphiti import server
from memhooks.text.wording import timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project
    from memhooks.records.record import Record


def is_open(project: Project) -> bool:
    return server.is_allowed(project) and project.settings["automation.outbox.enabled"]


def queue(project: Project, record: Record, trigger: str) -> None:
    if is_open(project):
        episode = episode_of(project, record, trigger)
        item = {"version": 1, "queued_at": time.time(), "tries": 0, "episode": episode}
        name = f"{time.time_ns()}-{record.id}.json"
        files.write_text(project.personal_path("outbox", name), files.pretty(item))


def episode_of(project: Project, record: Record, trigger: str) -> dict[str, str]:
    from memhooks.text.secrets import mask_all

    body: dict[str, Any] = {"id": record.id, "title": record.title, "project": project.name}
    kind = record.category
    if record.status != "active":
        # Graphiti's model reads the body, and ends the facts that it contradicts.
        kind = f"{record.status} {kind}"
        body["no_longer_holds"] = f"This {record.category} was {record.status}. Do not follow it."
        body |= {"reason": record.retired_reason, "superseded_by": record.superseded_by}
    body |= {"supersedes": record.supersedes, "tags": record.tags, "content": record.content}
    body["related_files"] = record.related_files
    episode = {
        "name": f"[{kind.upper()}]: {record.title}",
        "episode_body": files.pretty(mask_all({key: part for key, part in body.items() if part})),
        "group_id": server.group_of(project),
        "source": "json",
        "source_description": f"memsetup, trigger: {trigger}",
        "reference_time": timestamp(record.seconds("updated_at")),
    }
    return dict(mask_all(episode))


def waiting(project: Project) -> list[str]:
    """Paths, oldest first."""
    return files.listing(project.personal_path("outbox"), ".json")


def failed(project: Project) -> list[str]:
    return files.listing(project.personal_path("outbox", "failed"), ".json")


def read_item(path: str) -> dict[str, Any]:
    """Empty for a damaged file, which `memsetup sync` will name and set aside."""
    try:
        return files.read_object(path)
    except (OSError, MemError):
        return {}


def queued_at(path: str) -> float:
    """A file's own time changes with each try."""
    queued = read_item(path).get("queued_at")
    return queued if isinstance(queued, (int, float)) else os.path.getmtime(path)


def retry_failed(project: Project) -> int:
    paths = failed(project)
    for path in paths:
        if item := read_item(path):
            files.write_text(path, files.pretty({**item, "tries": 0}))
        os.replace(path, project.personal_path("outbox", os.path.basename(path)))
    return len(paths)


def start_sync(project: Project, everything: bool) -> None:
    """Start `memsetup sync`, detached, for each full batch or for all that is left."""
    command = project.settings["graphiti.sync_command"]
    least = 1 if everything else project.settings["automation.outbox.batch_size"]
    if not (is_open(project) and command and len(waiting(project)) >= least):
        return
    from memhooks.core.jobs import start_detached

    options = [] if everything else ["--full-batches"]
    start_detached([*command, project.root, *options], project.root)
