"""`mem checkpoint` and `mem graph`."""

from __future__ import annotations

import os

from memhooks.cli import Call, Commands
from memhooks.core import files
from memhooks.core.drafts import Draft
from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.features.checkpoints import briefing, checkpoint, counter, working_state
from memhooks.features.checkpoints.checkpoint import Checkpoint
from memhooks.features.checkpoints.graph import Graph
from memhooks.text import secrets
from memhooks.text.wording import age, one_line, slug, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def register(commands: Commands) -> None:
    group = commands.group("checkpoint", "Save, list and resume checkpoints.")
    group.add("save", save, "Save a draft to all three tiers.", "draft")
    group.add("list", show_list, "List the checkpoints, newest first.")
    group.add("resume", resume, "Brief from a checkpoint; by default this branch's last.", "label?")
    group = commands.group("graph", "The graph of checkpoints, decisions and blockers.")
    parser = group.add(
        "search", search, "Find this branch's entities that hold every word.", "words+"
    )
    parser.add_argument("--all", action="store_true", help="on every branch")
    group.add("rebuild", rebuild, "Add all checkpoint files again. Other entities stay.")
    group.add("path", show_path, "Print the graph file's path.")


def draft_schemas() -> dict[str, Any]:
    return {"checkpoint": checkpoint.DRAFT}


def save(call: Call) -> None:
    project, draft = call.project, call.read_draft()
    data = draft.valid(checkpoint.DRAFT)
    git = Git(project.root)
    metadata = {"Time": timestamp(), "Branch": git.branch(), "SHA": git.sha()}
    label = slug(data.get("label", ""), 50) or slug(data["task"], 30) or "checkpoint"
    with files.Lock(project.personal_path(".checkpoints.lock")):
        earlier = _load(call)
        data["resolves"] = _resolved(draft, data.get("resolves", []), earlier)
        # Read both first: if one cannot be read, nothing is half saved.
        graph = Graph(project)
        working_state.load(project)
        saved = checkpoint.write_new(project, label, checkpoint.render(data, label, metadata))
        for each in [saved] if graph.entities and not graph.unreadable else [*earlier, saved]:
            graph.add(each)
        graph.save()
        blockers = checkpoint.open_blockers(
            [c for c in [*earlier, saved] if c.branch == saved.branch]
        )
        working_state.update(project, _working_state(data, saved, blockers))
    counter.reset(project, call.session_id)
    draft.discard()
    result = {"label": label, "path": saved.path, "open_blockers": blockers}
    still_open = "".join(f"\nOpen blocker: {text}" for text in blockers)
    call.show(result, f"Saved {project.shown(saved.path)}{still_open}")


def _resolved(draft: Draft, named: list[str], earlier: list[Checkpoint]) -> list[str]:
    known = {text.casefold(): text for each in earlier for text in each.blockers(resolved=False)}
    choices = "; ".join(checkpoint.open_blockers(earlier)) or "none"
    unknown = [text for text in named if one_line(text).casefold() not in known]
    draft.require([f"resolves: no blocker is called {text!r}. Open: {choices}" for text in unknown])
    return [known[one_line(text).casefold()] for text in named]


def _working_state(data: dict[str, Any], saved: Checkpoint, blockers: list[str]) -> dict[str, str]:
    steps = data.get("progress", [])
    left = [step["item"] for step in steps if not step["done"]]
    progress = f"{len(steps) - len(left)} of {len(steps)} done" if steps else "not tracked"
    return {
        **dict.fromkeys(working_state.FIELDS, ""),
        "Branch": saved.branch,
        "Task": data["task"],
        "Phase": data.get("phase", "not stated"),
        "Progress": progress + (f"; left: {'; '.join(left)}" if left else ""),
        "Approach": data.get("approach", "not stated"),
        "Blockers": "; ".join(blockers) or "none",
        "Next": "; ".join(data["next_steps"]),
        "Checkpoint": f"{saved.label}, {saved.time}, {saved.sha}, on {saved.branch}",
    }


def show_list(call: Call) -> None:
    newest_first = _load(call)[::-1]
    keys = ("label", "time", "branch", "sha", "task", "path")
    lines = (
        f"{files.stem(each.path)} ({each.branch}, {age(each.seconds)}): {one_line(each.task, 100)}"
        for each in newest_first
    )
    rows = [{key: getattr(each, key) for key in keys} for each in newest_first]
    call.show_stored(rows, "\n".join(lines), "There are no checkpoints yet.")


def resume(call: Call) -> None:
    everything = _load(call)
    branch = Git(call.project.root).branch()
    here = [each for each in everything if each.branch == branch]
    matching = here
    if call.label:
        wanted = slug(call.label.removesuffix(".md"), 100)
        matching = [c for c in everything + here if wanted in (c.label, files.stem(c.path))]
        if not matching:
            raise MemError(f"no checkpoint is called {call.label}. See `mem checkpoint list`.")
    chosen = matching[-1] if matching else None
    blockers = checkpoint.open_blockers(
        [c for c in everything if chosen and c.branch == chosen.branch]
    )
    parts = briefing.resume(call.project, chosen, blockers)
    call.show_stored(
        parts, "\n\n".join(f"=== {title} ===\n{text}" for title, text in parts.items())
    )


def search(call: Call) -> None:
    branch = None if call.all else Git(call.project.root).branch()
    found = secrets.mask_all(Graph(call.project).search(" ".join(call.words), branch))
    lines = [
        f"{entity['name']}: {'; '.join(entity['observations'])}" for entity in found["entities"]
    ]
    lines += [f"{r['from']} --{r['relationType']}--> {r['to']}" for r in found["relations"]]
    nothing = "Nothing found." + ("" if call.all else " --all searches every branch.")
    call.show_stored(found, "\n".join(lines), nothing)


def rebuild(call: Call) -> None:
    with files.Lock(call.project.personal_path(".checkpoints.lock")):
        graph = Graph(call.project)
        for each in _load(call):
            graph.add(each)
        graph.save()
    counts = {"entities": len(graph.entities), "relations": len(graph.relations)}
    aside = " Unreadable lines were moved to a file beside it." if graph.unreadable else ""
    call.show(
        counts,
        "The graph has {entities} entities and {relations} relations.".format(**counts) + aside,
    )


def show_path(call: Call) -> None:
    path = os.path.abspath(call.project.personal_path("graph.jsonl"))
    call.show({"path": path}, path)


def _load(call: Call) -> list[Checkpoint]:
    checkpoints, problems = checkpoint.load_all(call.project)
    call.warn(problems)
    return checkpoints
