"""What the page shows. Whatever is personal goes in only when it was asked for."""

import os
import posixpath
from collections import Counter
from functools import cache
from typing import Any

from memhooks.api import (
    KINDS,
    RENAMED,
    SECTIONS,
    Checkpoint,
    DocumentFile,
    Git,
    Marks,
    Project,
    Record,
    Review,
    Store,
    activity_log,
    load_all,
    log,
    provenance,
    secrets,
    with_folders,
    wording,
)
from memsetup.memory.report import plots
from memsetup.memory.report.rows import row_of

Row = dict[str, Any]
FINDING_FIELDS = (
    "kind",
    "id",
    "title",
    "file",
    "private",
    "reason",
    "command",
    "others",
    "ends_at",
)


class _ReadOnce(Store):
    """The page needs every record in memory, so its several passes share one reading."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._read: dict[str, Record] = {}

    def read(self, path: str, to_mend: bool = False) -> Record:
        if path not in self._read:
            self._read[path] = super().read(path)
        return self._read[path]


def gather(project: Project, personal: bool) -> dict[str, Any]:
    store = _ReadOnce(project)
    # First: it checks the memories against the code, which leaves the marks up to date.
    review = Review(store, personal)
    records = store.records(private=None if personal else False, other_repos=personal)
    memories: list[Any] = [*records, *(d for d in store.documents() if personal or not d.private)]
    memories.sort(key=lambda memory: memory.seconds("updated_at") or 0, reverse=True)
    checkpoints, unreadable = load_all(project) if personal else ([], [])
    activity = activity_log.entries(project, activity_log.ACTIVITY) if personal else []
    rows, moves = _rows(project, memories, review.marks, activity)
    findings = [{key: item[key] for key in FINDING_FIELDS} for item in review.items()]
    if not personal:
        _hide_links_to_others(store, rows, findings)
    problems = [p for p in store.problems if personal or _is_about_the_team(store, p)]
    team, own = (
        [r for r in records if r.private == is_own and not r.source] for is_own in (False, True)
    )
    return {
        "project": secrets.mask(project.name),
        "made_at": wording.timestamp(),
        "personal": personal,
        "features": project.features,
        "mem": _mem_by_hand(project),
        "records": [{key: value for key, value in row.items() if value} for row in rows],
        "folders": _folders(project),
        "moves": moves,
        "caveat": secrets.mask(review.marks.caveat.replace(project.root, ".")),
        "review": findings,
        "review_kinds": {name: kind.heading for name, kind in KINDS.items()},
        "problems": [
            secrets.mask(p.replace(project.root + os.sep, "")) for p in problems + unreadable
        ],
        "checkpoints": [_checkpoint(checkpoint) for checkpoint in reversed(checkpoints)],
        "sessions": [_session(entry) for entry in log.entries(project)] if personal else [],
        "plots": [plots.of_team(team), *(plots.of_person(own, activity) if personal else [])],
    }


def _rows(
    project: Project,
    memories: list[Record | DocumentFile],
    marks: Marks,
    activity: list[dict[str, Any]],
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """Each memory's row, and the new path of each moved file that one of them cites."""
    origins = provenance.of(project, [m.path for m in memories if not (m.private or m.source)])
    recalls = Counter(record_id for entry in activity for record_id in plots.found_by(entry))
    counts = Counter((str(entry.get("kind")), str(entry.get("id"))) for entry in activity)
    rows, masked_once = [], cache(secrets.mask)
    moves: dict[str, str] = {}
    for memory in memories:
        found = marks.all(memory) if memory.status == "active" and not memory.source else []
        moves.update(
            (secrets.mask(mark.claim), secrets.mask(mark.now))
            for mark in found
            if mark.kind == RENAMED
        )
        origin, overridden = origins.get(memory.path), counts["overridden", memory.id]
        more = {
            "in_git": origin and masked_once(provenance.sentence(origin)),
            "recalls": recalls[memory.id],
            "stopped": max(counts["stopped", memory.id] - overridden, 0),
            "overridden": overridden,
        }
        rows.append(row_of(project, memory, found) | more)
    return rows, moves


def _hide_links_to_others(store: Store, rows: list[Row], findings: list[Row]) -> None:
    """An id spells a title, and one that is not on the team's page may be a personal record's."""
    shown = {row["id"] for row in rows}
    for row in rows:
        for key in ("supersedes", "superseded_by"):
            if (linked := row.get(key)) and linked not in shown:
                row[key] = ""
                if store.paths_of(linked):  # Version 0.2.0 also wrote it into these.
                    row.update(retired_reason="", archived_reason="", history=[])
                    findings[:] = (each for each in findings if linked not in each["reason"])


def _folders(project: Project) -> list[str]:
    """So that the page can tell a folder from a file."""
    direct = set(map(posixpath.dirname, Git(project.root).paths("ls-files")))
    return sorted({secrets.mask(folder) for each in direct for folder in with_folders(each)})


def _is_about_the_team(store: Store, problem: str) -> bool:
    """Not even the names of this person's files and other stores may show."""
    project = store.project
    ignored = (p for p in store.library().paths() if store.library().is_among("ignored", p))
    private = [project.memory("local"), project.checkout.common, *ignored]
    return problem.startswith(project.root + os.sep) and not any(
        folder in problem for folder in filter(None, private)
    )


def _mem_by_hand(project: Project) -> str:
    """The model has `mem`; a person's terminal does not."""
    folder = ".claude" if os.path.exists(project.launcher) else "PLUGIN_FOLDER"
    return f"sh {folder}/hooks/mem"


def _session(entry: log.Entry) -> dict[str, Any]:
    sections = {"Asked": entry.asked, "Next steps": entry.next_steps}
    sections |= {"Files": entry.files, "Commits": entry.commits}
    return {
        "heading": entry.heading,
        "client": entry.client,
        "time": entry.ended and wording.timestamp(entry.ended),
        "branch": entry.branch,
        "outcome": entry.outcome or entry.report,
        "sections": {title: items for title, items in sections.items() if items},
    }


def _checkpoint(checkpoint: Checkpoint) -> dict[str, Any]:
    titles = [title for title in SECTIONS if title not in ("Metadata", "Task", "Decisions")]
    decisions = [f"{what} ({why})" if why else what for what, why in checkpoint.decisions()]
    sections = {"Decisions": decisions} | {t: checkpoint.items(t.lower()) for t in titles}
    return {
        "label": secrets.mask(checkpoint.label),
        "time": checkpoint.seconds and wording.timestamp(checkpoint.seconds),
        "branch": checkpoint.branch,
        "sha": checkpoint.sha,
        "task": checkpoint.task,
        "sections": {title: items for title, items in sections.items() if items},
    }
