"""What the page shows. Whatever is personal goes in only when it was asked for."""

import os
from collections import Counter
from typing import Any

from memhooks.checkpoints.checkpoint import SECTIONS, Checkpoint, load_all
from memhooks.core import activity_log
from memhooks.core.project import Project
from memhooks.records.record import Record
from memhooks.records.stale_marks import Marks
from memhooks.records.store import Store
from memhooks.review.findings import Review
from memhooks.review.kinds import KINDS
from memhooks.staleness import provenance
from memhooks.text.secrets import mask
from memhooks.text.wording import timestamp
from memsetup.report import plots
from memsetup.report.rows import row_of


def gather(project: Project, personal: bool) -> dict[str, Any]:
    store = Store(project)
    # First: it checks the memories against the code, which leaves the marks up to date.
    findings = list(Review(store, personal).items())
    records = store.records(private=None if personal else False, other_repos=personal)
    memories: list[Any] = [*records, *(d for d in store.documents() if personal or not d.private)]
    memories.sort(key=lambda memory: memory.seconds("updated_at") or 0, reverse=True)
    checkpoints, unreadable = load_all(project) if personal else ([], [])
    activity = activity_log.entries(project, activity_log.ACTIVITY) if personal else []
    recalls = Counter(record_id for entry in activity for record_id in plots.found_by(entry))
    marks = Marks.load(project)
    origins = provenance.of(project, [m.path for m in memories if not (m.private or m.source)])
    problems = [p for p in store.problems if personal or _is_about_the_team(project, p)]
    own: list[Record] = [record for record in records if not record.source]
    return {
        "project": mask(project.name),
        "made_at": timestamp(),
        "personal": personal,
        "features": project.features,
        "mem": _mem_by_hand(project),
        "records": [
            row_of(project, m, marks, origins.get(m.path), recalls[m.id]) for m in memories
        ],
        "review": [{**item, "line": "", "lines": []} for item in findings],
        "review_kinds": {name: kind.heading for name, kind in KINDS.items()},
        "problems": [mask(p.replace(project.root + os.sep, "")) for p in problems + unreadable],
        "checkpoints": [_checkpoint(checkpoint) for checkpoint in reversed(checkpoints)],
        "plots": [plots.of_records(own), *(plots.of_activity(activity) if personal else [])],
    }


def _is_about_the_team(project: Project, problem: str) -> bool:
    """Not even the names of this person's files and other stores may show."""
    private = [project.memory("local"), project.checkout.common]
    return problem.startswith(project.root + os.sep) and not any(
        folder in problem for folder in filter(None, private)
    )


def _mem_by_hand(project: Project) -> str:
    """The model has `mem`; a person's terminal does not."""
    folder = ".claude" if os.path.exists(project.launcher) else "PLUGIN_FOLDER"
    return f"sh {folder}/hooks/mem"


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
