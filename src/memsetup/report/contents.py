"""What the page shows. Whatever is personal is read only when it was asked for."""

import json
import os
from collections import Counter
from typing import Any

from memhooks.core import journal
from memhooks.core.project import Project
from memhooks.features.checkpoints.checkpoint import SECTIONS, Checkpoint, load_all
from memhooks.features.store.record import Record
from memhooks.features.store.store import Store
from memhooks.text.secrets import mask, mask_all
from memhooks.text.wording import one_line, timestamp
from memsetup.report import plots

GIST_LIMIT = 220
# Only known fields are shown: a hand edit can put anything, under any name, beside them.
SHOWN_FIELDS = (
    *("category", "title", "tags", "created_at", "updated_at", "content", "related_files"),
    *("confidence", "origin", "supersedes", "superseded_by", "retired_reason", "archived_reason"),
)


def gather(project: Project, personal: bool) -> dict[str, Any]:
    records, problems = _read_records(project, personal)
    checkpoints, unreadable = load_all(project) if personal else ([], [])
    activity = journal.entries(project, journal.ACTIVITY) if personal else []
    recalls = Counter(record_id for entry in activity for record_id in plots.found_by(entry))
    records.sort(key=lambda record: record.seconds("updated_at") or 0, reverse=True)
    own = [record for record in records if not record.source]
    return {
        "project": mask(str(project.setup.get("project_name") or "This project")),
        "made_at": timestamp(),
        "personal": personal,
        "records": [_row(project, record, recalls[record.id]) for record in records],
        "problems": [mask(p.replace(project.root + os.sep, "")) for p in problems + unreadable],
        "checkpoints": [_checkpoint(checkpoint) for checkpoint in reversed(checkpoints)],
        "plots": [plots.of_records(own), *(plots.of_activity(activity) if personal else [])],
    }


def _read_records(project: Project, personal: bool) -> tuple[list[Record], list[str]]:
    if personal:
        store = Store(project)
        return store.records(other_repos=True), store.problems
    # Not even the names of this user's extra stores and folders may show, as problems.
    project.settings.values["extra_stores"] = []
    store = Store(project)
    records, local = store.records(private=False), os.path.join("_memory", "local")
    return records, [problem for problem in store.problems if local not in problem]


def _row(project: Project, record: Record, recalls: int) -> dict[str, Any]:
    is_active = record.status == "active"
    missing = record.missing_files(project.root) if is_active else []
    # Masked before it is cut: half a secret no longer has its shape.
    masked = Record(record.path, mask_all(record.data), record.private)
    row = {
        **{field: masked.data.get(field) for field in SHOWN_FIELDS},
        "id": record.id,
        "status": record.status,
        "gist": one_line(mask(one_line(masked.gist())), GIST_LIMIT),
        "changes": [_change(change) for change in masked.data.get("changes") or []],
        "private": record.private,
        "source": record.source,
        "missing": mask_all(missing),
        "expired": is_active and record.is_expired(project.settings),
        "unreviewed": is_active and record.data.get("unreviewed"),
        "recalls": recalls,
    }
    if row["confidence"] is not None:
        row["confidence"] = f"{row['confidence']:.0%}"
    return {key: value for key, value in row.items() if value}


def _change(change: dict[str, Any]) -> dict[str, str]:
    """All as text: a logged value can be any JSON."""
    fields = ("date", "summary", "field", "old_value", "new_value")
    values = {field: change[field] for field in fields if change.get(field) is not None}
    return {
        field: value if isinstance(value, str) else mask(json.dumps(value, ensure_ascii=False))
        for field, value in values.items()
    }


def _checkpoint(checkpoint: Checkpoint) -> dict[str, Any]:
    titles = [title for title in SECTIONS if title not in ("Metadata", "Task", "Decisions")]
    decisions = [f"{what} ({why})" if why else what for what, why in checkpoint.decisions()]
    sections = {"Decisions": decisions} | {t: checkpoint.items(t.lower()) for t in titles}
    return {
        "label": mask(checkpoint.label),
        "time": checkpoint.seconds and timestamp(checkpoint.seconds),
        "branch": checkpoint.branch,
        "sha": checkpoint.sha,
        "task": checkpoint.task,
        "sections": {title: items for title, items in sections.items() if items},
    }
