"""Which of the plugin's records to copy, and where to. No record of ours is ever replaced."""

import os
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

from memhooks.api import FOLDERS, PERSONAL_ONLY, MemError, Project, read_data, wording
from memsetup.memory.importers.conversion import Conversion, convert
from memsetup.memory.importers.source import Source

# Leaves room for a suffix within an id's 80 characters.
ID_STEM_LIMIT = 71


@dataclass
class RecordPlan:
    """`writes` is keyed by our paths; `changed` and `skipped` by the source's."""

    writes: dict[str, dict[str, Any]] = field(default_factory=dict)
    changed: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    # Those of the skipped that could not be read as records.
    unreadable: int = 0
    already_there: int = 0


def plan_records(project: Project, source: Source) -> RecordPlan:
    planner = _Planner(project)
    for path, reason in source.files():
        name = path.relative_to(source.root).as_posix()
        if reason:
            planner.plan.skipped[name] = reason
            continue
        try:
            planner.place(name, convert(path))
        except (OSError, MemError) as error:
            planner.plan.skipped[name] = str(error).removeprefix(f"{path}: ")
            planner.plan.unreadable += 1
    return planner.plan


class _Planner:
    def __init__(self, project: Project) -> None:
        self.plan = RecordPlan()
        self.team = {category: project.memory(name) for category, name in FOLDERS.items()}
        self.personal = {
            category: project.personal_path(name) for category, name in FOLDERS.items()
        }

    def place(self, name: str, record: Conversion) -> None:
        data = record.data
        # The plugin's ids are unique only within a category. The suffix is the same on every run.
        suffix = crc32(" ".join(_identity(data)).encode())
        ids = (data["id"], f"{data['id'][:ID_STEM_LIMIT].rstrip('-')}-{suffix:08x}")
        holders = {record_id: self._holders(record_id) for record_id in ids}
        for path, other in (holders[ids[0]] | holders[ids[1]]).items():
            if _identity(other) == _identity(data):
                self._keep_ours(name, data, other, is_planned=path in self.plan.writes)
                return
        free = next((record_id for record_id in ids if not holders[record_id]), None)
        if free is None:
            raise MemError(f"other records have the ids {ids[0]} and {ids[1]}")
        if free != data["id"]:
            record.changes.append(f"its id was taken, and is now {free}")
        folders = self.personal if data["category"] == PERSONAL_ONLY else self.team
        path = os.path.join(folders[data["category"]], f"{free}.json")
        self.plan.writes[path] = data | {"id": free}
        if record.changes:
            self.plan.changed[name] = "; ".join(record.changes)

    def _holders(self, record_id: str) -> dict[str, dict[str, Any]]:
        """The records with this id, on disk or planned. One that cannot be read raises."""
        folders = (*self.team.values(), *self.personal.values())
        paths = (os.path.join(folder, f"{record_id}.json") for folder in folders)
        return {
            path: self.plan.writes.get(path) or read_data(path)
            for path in paths
            if path in self.plan.writes or os.path.lexists(path)
        }

    def _keep_ours(
        self, name: str, theirs: dict[str, Any], ours: dict[str, Any], is_planned: bool
    ) -> None:
        if is_planned:
            self.plan.skipped[name] = f"another file in the store holds {ours['id']} too"
        elif _updated(theirs) > _updated(ours):
            self.plan.skipped[name] = f"newer than {ours.get('id')}, which is never overwritten"
        else:
            self.plan.already_there += 1


def _identity(data: dict[str, Any]) -> tuple[str, str]:
    """What no update changes, so a record is still known after an edit on either side."""
    return str(data.get("category")), str(data.get("created_at"))


def _updated(data: dict[str, Any]) -> float:
    return wording.seconds_of(str(data.get("updated_at"))) or 0
