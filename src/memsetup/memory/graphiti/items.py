"""One file of the outbox, and what can become of it."""

import os
import time
from dataclasses import dataclass
from typing import Any

from memhooks.api import MemError, Project, activity_log, files, schema, secrets, server, wording

VERSION = 1
# Nothing else is sent. Above all no `uuid`: Graphiti would accept the episode, then drop it.
EPISODE_FIELDS = (
    *("name", "episode_body", "group_id"),
    *("source", "source_description", "reference_time"),
)
ITEM_SCHEMA = {
    "required": ["version", "queued_at", "tries", "episode"],
    "properties": {
        "version": {"type": "integer"},
        "queued_at": {"type": "number"},
        "tries": {"type": "integer", "minimum": 0},
        "episode": {
            "type": "object",
            "required": ["name", "episode_body", "group_id"],
            "properties": {field: {"type": "string"} for field in EPISODE_FIELDS},
        },
    },
}
ERROR_LIMIT = 300


@dataclass(eq=False)
class Item:
    project: Project
    path: str
    data: dict[str, Any]

    @classmethod
    def read(cls, project: Project, path: str) -> "Item":
        data = files.read_object(path)
        if faults := schema.faults(data, ITEM_SCHEMA):
            raise MemError(f"{path}: {faults[0]}")
        return cls(project, path, data)

    @property
    def episode(self) -> dict[str, str]:
        # Whichever group it was queued for: version 0.1.0 had one for each category.
        stored = self.data["episode"] | {"group_id": server.group_of(self.project)}
        return dict(
            secrets.mask_all({field: stored[field] for field in EPISODE_FIELDS if field in stored})
        )

    @property
    def tries(self) -> int:
        return int(self.data["tries"])

    def mark_accepted(self) -> None:
        files.remove(self.path)
        delay = max(time.time() - self.data["queued_at"], 0)
        activity_log.note(self.project, "delivered", delay=round(delay, 3))

    def count_failure(self, error: str) -> None:
        self.data.update(
            tries=self.tries + 1, error=wording.one_line(secrets.mask(error), ERROR_LIMIT)
        )
        files.write_text(self.path, files.pretty(self.data))


def set_aside(project: Project, path: str, suffix: str = "") -> str:
    """Move a file to `failed/` in one step, so that a kill leaves it in exactly one place."""
    target = project.personal_path("outbox", "failed", os.path.basename(path) + suffix)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    os.replace(path, target)
    return target
