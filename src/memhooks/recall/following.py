"""Recall that follows the work: the files and commands of tool calls, and a session's start."""

from __future__ import annotations

from memhooks.core import activity_log
from memhooks.core.event import Permission
from memhooks.recall.by_file import current, from_root, hits_about, is_binding
from memhooks.recall.by_prompt import (
    CATEGORIES,
    Recall,
    hand_over,
    hand_over_once,
    listing,
    tell_user,
)
from memhooks.recall.history import RecallHistory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event, Outputs
    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store
    from memhooks.search.results import Hit

# How many memories one call brings that merely name its file. Those that cite it may be more.
NAMING_PER_CALL = 2
CANDIDATES = 30
CONSTRAINTS_CHECKED = 200
AT_START = 3
GIT_SECONDS = 0.3
HELD_BACK = (
    "Held back once, so that you see these high-severity constraints first. Nothing was run or "
    "changed. If the call respects them, make it again and it will pass; if not, change course "
    "or ask the user."
)


def hold_back(event: Event, store: Store) -> Outputs:
    """Context that is added to a call arrives after it has run, which is too late for these."""
    paths = from_root(event.project, event.tool.paths) if event.tool.changes_files else []
    hits = hits_about(store, paths, _command(event), "", CONSTRAINTS_CHECKED, only="constraint")
    binding = [memory for memory in current(store, hits) if is_binding(memory)]
    if not binding:
        return
    from memhooks.core.budget import fenced

    history = RecallHistory(event)
    with history:
        unseen = [memory for memory in binding if not history.is_aware_of(memory)]
        if not unseen or not history.hold_back_for(unseen):
            return
        shown = unseen[: event.settings["retrieval.max_inject"]]
        history.give(shown)
    _note(store, "hold", shown)
    more = len(unseen) - len(shown)
    rest = f"\n{more} more apply; `mem list --category constraint` has them." if more else ""
    yield Permission(False, f"{HELD_BACK}\n{fenced(listing(store, shown))}{rest}")
    yield from tell_user(store, "Held a call back once, to show", shown)


def after_call(event: Event, store: Store) -> Outputs:
    history = RecallHistory(event)
    paths, command = from_root(event.project, event.tool.paths), _command(event)
    most = event.settings["retrieval.max_per_turn"]
    hits = hits_about(store, paths, command, history.prompt, CANDIDATES) if most else []
    if not hits:
        history.touch(paths)
        return
    memories = [m for m in current(store, hits) if store.project.shown(m.path) not in paths]
    with history:
        # A file's first visit brings its best new memories. Later ones do not dig deeper.
        if not set(paths).issubset(history.touched):
            memories = [memory for memory in memories if not history.has_had(memory)]
        best = _few(memories, hits)[: event.settings["retrieval.max_inject"]]
        fresh = [m for m in best if not history.has_had(m)][: max(most - history.spent, 0)]
        history.touch(paths)
        if not fresh:
            return
        history.give(fresh)
    _note(store, "file" if paths else "command", fresh)
    yield from hand_over(store, fresh, f"Memories about this {'file' if paths else 'command'}:")


def at_start(event: Event, store: Store, history: RecallHistory) -> Outputs:
    """What bears on the Working State's task, and on the files that the branch has changed."""
    if not any(map(store.index().count, CATEGORIES)):
        return
    from memhooks.core.git import Git

    limit = min(AT_START, event.settings["retrieval.max_inject"])
    task = event.shared.get("task", "")
    changed = Git(event.project.root, GIT_SECONDS).branch_files()
    paths = [*reversed(history.touched), *(p for p in changed if not p.startswith("_memory/"))]
    by_task = Recall(store, task, limit, touched=paths[::-1]).records if task else []
    by_file = current(store, hits_about(store, paths, "", task or history.prompt, CANDIDATES))
    # Each source gets a place before the other fills the rest.
    mixed = [*by_task[:1], *by_file[:1], *by_task[1:], *by_file[1:]]
    memories = list({memory.path: memory for memory in mixed}.values())[:limit]
    if memories:
        _note(store, "start", memories)
    yield from hand_over_once(store, history, memories, "Memories about the work in progress:")


def _few(memories: list[Memory], hits: list[Hit]) -> list[Memory]:
    cited = {hit.path for hit in hits if hit.link != "text"}
    naming = [memory for memory in memories if memory.path not in cited]
    return [memory for memory in memories if memory not in naming[NAMING_PER_CALL:]]


def _command(event: Event) -> str:
    return event.tool.command if event.tool.kind == "shell" else ""


def _note(store: Store, trigger: str, memories: list[Memory]) -> None:
    activity_log.note(store.project, "search", trigger=trigger, found=[m.id for m in memories])
