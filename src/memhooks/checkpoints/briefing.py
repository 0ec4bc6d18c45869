"""The briefing with which work is resumed: a checkpoint, and what has changed since."""

from __future__ import annotations

import os
import re

from memhooks.checkpoints import key_files, working_state
from memhooks.checkpoints.opening import Opening
from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.file_notes import missing
from memhooks.core.git import Git
from memhooks.core.reversals import reversals_of
from memhooks.text import secrets
from memhooks.text.wording import age, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.checkpoints.checkpoint import Checkpoint
    from memhooks.core.project import Project

PIPELINE_FILE = "pipeline_state.json"
PIPELINE_SHOWN = 3000


def resume(project: Project, chosen: Checkpoint | None, blockers: dict[str, str]) -> dict[str, str]:
    """The briefing's parts, by title."""
    git, opening, reversals = Git(project.root), Opening(project), reversals_of(project)
    if chosen and opening.checkpoint:
        opening.turn_to(chosen.name)
    parts = {}
    if opening.memory.fields():
        state = working_state.MemoryFile(opening.memory.with_fields({"Resume": ""})).state
        text = reversals.marked("".join(state).strip(), working_state.LABELS)
        parts["Working State"] = f"{opening.introduction()}\n{text}"
    modified = git.modified()
    parts["Git now"] = f"Branch {git.branch()}, at {git.sha()}."
    if modified is not None:
        parts["Git now"] += f" Modified: {some(modified, 30) or 'nothing'}."
    if chosen:
        where = f"{project.shown(chosen.path)}, {age(chosen.seconds)}, on {chosen.branch}"
        text = reversals.marked(chosen.text.strip(), working_state.LABELS)
        parts["Checkpoint"] = f"{where}\n{text}"
        parts.update(_changes_since(project, git, chosen))
    else:
        parts["Checkpoint"] = "This branch has none. `mem checkpoint list` shows the others'."
    lines = (f"- {text}" + (f" ({facts})" if facts else "") for text, facts in blockers.items())
    parts["Open blockers"] = "\n".join(lines) or "None."
    if pipeline := _pipeline_state(project):
        parts[PIPELINE_FILE] = pipeline
    return {title: secrets.mask(text) for title, text in parts.items()}


def _changes_since(project: Project, git: Git, checkpoint: Checkpoint) -> dict[str, str]:
    changes, differing, moves = {}, [], {}
    if re.fullmatch("[0-9a-f]{4,64}", checkpoint.sha):
        commits = git.log(20, since=checkpoint.sha)
        lost = "The checkpoint's commit is not in this repository."
        changes["Commits since"] = lost if commits is None else "\n".join(commits) or "None."
        since = ("--relative", checkpoint.sha, "--")
        differing = git.paths("diff", "--name-only", *since)
        renames = git.paths("diff", "--name-status", "-M", "--diff-filter=R", *since)
        moves = dict(zip(renames[1::3], renames[2::3]))
    if changes or checkpoint.fingerprints:
        changed = key_files.changed(project.root, checkpoint, differing)
        changes["Key files changed since"] = ", ".join(changed) or "None."
    paths = key_files.paths_of(checkpoint.items("key files"), project.root)
    if gone := missing(paths, project.root):
        named = (f"{path} (now {moves[path]})" if path in moves else path for path in gone)
        changes["Key files that are gone"] = ", ".join(named)
    return changes


def _pipeline_state(project: Project) -> str:
    path = os.path.join(project.root, PIPELINE_FILE)
    if not os.path.isfile(path) or os.path.islink(path):
        return ""
    try:
        text = files.pretty(secrets.mask_all(files.read_object(path))).strip()
    except MemError as error:
        return str(error)
    cut = f"\n(Cut for length. Read {PIPELINE_FILE} for the rest.)"
    return text if len(text) <= PIPELINE_SHOWN else secrets.mask(text)[:PIPELINE_SHOWN] + cut
