"""Episodes that wait for Graphiti: a file each, removed only once it has been delivered."""

from __future__ import annotations

import os
import re
import time

from memhooks.core import files
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project
    from memhooks.features.store.record import Record


def is_open(project: Project) -> bool:
    """Whether this user has allowed this very URL."""
    url = project.setup.get("graphiti_url")
    allowed = project.settings["graphiti.consented_url"]
    return bool(url and url == allowed and project.settings["automation.outbox.enabled"])


def queue(project: Project, record: Record, trigger: str) -> None:
    if not is_open(project):
        return
    from memhooks.text.secrets import mask_all

    body = {
        key: record.data.get(key) for key in ("id", "title", "tags", "content", "related_files")
    }
    episode = {
        "name": f"[{record.category.upper()}]: {record.title}",
        "episode_body": files.pretty(mask_all(body)),
        "group_id": f"{_group_name(project)}-{record.category}",
        "source": "json",
        "source_description": f"memsetup, trigger: {trigger}",
        "reference_time": record.data["updated_at"],
    }
    item = {"version": 1, "queued_at": time.time(), "tries": 0, "episode": mask_all(episode)}
    name = f"{time.time_ns()}-{record.id}.json"
    files.write_text(project.personal_path("outbox", name), files.pretty(item))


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
    import subprocess

    subprocess.Popen(
        [*command, project.root, *([] if everything else ["--full-batches"])],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _group_name(project: Project) -> str:
    """Graphiti allows only ASCII letters, digits, - and _. Other names still get their own."""
    from zlib import crc32

    name = str(project.setup.get("project_name", ""))
    words = re.findall(r"[A-Za-z0-9_]+", name)
    return "-".join(words if words and name.isascii() else [*words, f"{crc32(name.encode()):08x}"])
