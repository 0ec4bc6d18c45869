"""Telling a new context where the work stands, and how far to trust that."""

from __future__ import annotations

import os
import re

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.features.checkpoints import working_state
from memhooks.text import secrets
from memhooks.text.wording import age, seconds_of, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.features.checkpoints.checkpoint import Checkpoint

PIPELINE_FILE = "pipeline_state.json"
PIPELINE_SHOWN = 3000


def introduction(project: Project, memory: working_state.MemoryFile) -> str:
    fields = memory.fields()
    path = working_state.path_of(project)
    written = os.path.getmtime(path) if os.path.exists(path) else None
    sentences = [f"MEMORY.md, last written {age(written)}."]
    # Each exit renews the file and its Branch, but the task is still the checkpoint's.
    task = re.search(r"(\d{4}-\S+Z), \S+, on (\S+)$", fields.get("Checkpoint", ""))
    if task:
        sentences.append(f"Its task was saved {age(seconds_of(task[1]))}.")
    now = Git(project.root, timeout=2).branch()
    earlier = [name for name in (task and task[2], fields.get("Branch")) if name and name != now]
    if earlier:
        name = re.sub(r"[^\w./+()-]", "", earlier[0])[:80]
        sentences.append(f"The branch has changed from {name} to {now}: this state may not apply.")
    return " ".join(sentences)


def current_task(project: Project, memory: working_state.MemoryFile) -> str:
    """The task and its next steps, unless they were saved on another branch."""
    fields = memory.fields()
    branch = fields.get("Checkpoint", "").partition(", on ")[2] or fields.get("Branch")
    if "Task" not in fields or branch not in (None, Git(project.root, timeout=1).branch()):
        return ""
    return f"{fields['Task']} {fields.get('Next', '')}".strip()


def resume(project: Project, chosen: Checkpoint | None, blockers: list[str]) -> dict[str, str]:
    """The briefing's parts, by title."""
    git = Git(project.root)
    memory = working_state.load(project)
    parts = {}
    if memory.fields():
        parts["Working State"] = f"{introduction(project, memory)}\n{''.join(memory.state).strip()}"
    modified = git.modified()
    parts["Git now"] = f"Branch {git.branch()}, at {git.sha()}."
    if modified is not None:
        parts["Git now"] += f" Modified: {some(modified, 30) or 'nothing'}."
    if chosen:
        where = f"{project.shown(chosen.path)}, {age(chosen.seconds)}, on {chosen.branch}"
        parts["Checkpoint"] = f"{where}\n{chosen.text.strip()}"
        parts.update(_changes_since(project, git, chosen))
    else:
        parts["Checkpoint"] = "This branch has none. `mem checkpoint list` shows the others'."
    parts["Open blockers"] = "\n".join(f"- {text}" for text in blockers) or "None."
    if pipeline := _pipeline_state(project):
        parts[PIPELINE_FILE] = pipeline
    return {title: secrets.mask(text) for title, text in parts.items()}


def _changes_since(project: Project, git: Git, checkpoint: Checkpoint) -> dict[str, str]:
    key_files = checkpoint.items("key files")
    changes = {}
    if re.fullmatch("[0-9a-f]{4,64}", checkpoint.sha):
        commits = git.log(20, since=checkpoint.sha)
        lost = "The checkpoint's commit is not in this repository."
        changes["Commits since"] = lost if commits is None else "\n".join(commits) or "None."
        changed = git.paths("diff", "--name-only", "--relative", checkpoint.sha, "--")
        touched = [
            path
            for path in key_files
            if any(files.is_within(name, os.path.normpath(path)) for name in changed)
        ]
        changes["Key files changed since"] = ", ".join(touched) or "None."
    if gone := project.missing(key_files):
        changes["Key files that are gone"] = ", ".join(gone)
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
