"""`mem checkpoint` and `mem graph`."""

from __future__ import annotations

import os

from memhooks.checkpoints.service import CheckpointService
from memhooks.core import files
from memhooks.core.commands import Call, Commands
from memhooks.text.wording import age, one_line, seconds_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def register(commands: Commands) -> None:
    group = commands.group("checkpoint", "Save, list, resume and end checkpoints.")
    group.add("save", save, "Save a draft as a checkpoint.", "draft")
    group.add("list", show_list, "List the checkpoints, newest first.")
    group.add("resume", resume, "Brief from a checkpoint; by default the latest.", "label?")
    group.add("done", done, "End a task, so that no later session is told of it.", "label?")
    group = commands.group("graph", "The graph of checkpoints, decisions and blockers.")
    parser = group.add(
        "search", search, "Find this branch's entities that hold every word.", "words+"
    )
    parser.add_argument("--all", action="store_true", help="on every branch")
    group.add("rebuild", rebuild, "Add all checkpoint files again. Other entities stay.")
    group.add("path", show_path, "Print the graph file's path.")


def draft_schemas() -> dict[str, Any]:
    return {"checkpoint": CheckpointService.draft_schema}


def save(call: Call) -> None:
    service, draft = _service(call), call.read_draft()
    saved = service.save(draft.written, draft.path)
    draft.discard()
    call.warn(service.problems)
    still_open = "".join(f"\nOpen blocker: {text}" for text in saved["open_blockers"])
    call.show(saved, f"Saved {call.project.shown(saved['path'])}{still_open}")


def show_list(call: Call) -> None:
    service = _service(call)
    rows = service.listing()
    call.warn(service.problems)
    lines = (
        f"{files.stem(row['path'])} ({row['branch']}, {age(seconds_of(row['time']))}): "
        + one_line(row["task"], 100)
        + (" (done)" if row["is_done"] else "")
        for row in rows
    )
    call.show_stored(rows, "\n".join(lines), "There are no checkpoints yet.")


def resume(call: Call) -> None:
    service = _service(call)
    parts = service.resume(call.label or "")
    call.warn(service.problems)
    call.show_stored(
        parts, "\n\n".join(f"=== {title} ===\n{text}" for title, text in parts.items())
    )


def done(call: Call) -> None:
    task = _service(call).finish(call.label or "")
    call.show_stored({"task": task}, f"Ended: {one_line(task, 100)}")


def search(call: Call) -> None:
    found = _service(call).search_graph(" ".join(call.words), call.all)
    lines = [
        f"{entity['name']}: {'; '.join(entity['observations'])}" for entity in found["entities"]
    ]
    lines += [f"{r['from']} --{r['relationType']}--> {r['to']}" for r in found["relations"]]
    nothing = "Nothing found." + ("" if call.all else " --all searches every branch.")
    call.show_stored(found, "\n".join(lines), nothing)


def rebuild(call: Call) -> None:
    service = _service(call)
    counts = service.rebuild_graph()
    call.warn(service.problems)
    text = "The graph has {entities} entities and {relations} relations."
    call.show(counts, text.format(**counts))


def show_path(call: Call) -> None:
    path = os.path.abspath(call.project.personal_path("graph.jsonl"))
    call.show({"path": path}, path)


def _service(call: Call) -> CheckpointService:
    return CheckpointService(call.project, call.session_id)
