"""The store's part in each event. Tool calls are many, so each handler imports what it needs."""

from __future__ import annotations

import os

from memhooks.core.event import Event, Notice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs
    from memhooks.recall.by_prompt import Recall
    from memhooks.recall.history import RecallHistory
    from memhooks.records.store import Store

MADE_STALE = (
    "A commit of this session may have made these stale, and you know why. If one still holds, run "
    "`mem confirm ID`. If not, update, replace or retire it, or tell the user."
)


def on_session_start(event: Event) -> Outputs:
    from memhooks.recall import following
    from memhooks.recall.history import RecallHistory
    from memhooks.records import upkeep
    from memhooks.records.store import Store
    from memhooks.staleness import refresh

    store, history = Store(event.project, lock_wait=0), RecallHistory(event)
    if event.start != "resume":
        history.begin_context(is_same_work=event.start == "compact")
    store.index(deep=True)
    store.report_unread_files()
    yield from _problems(store)
    yield from refresh.at_start(event)
    if event.start != "resume" and _is_on(event):
        yield from _give_always(store, history)
        yield from following.at_start(event, store, history)
    # Only personal records: a session that saves nothing must leave `git status` clean.
    upkeep.expire_personal(store)


def on_prompt(event: Event) -> Outputs:
    if not event.prompt or not _is_on(event):
        return
    from memhooks.recall import always
    from memhooks.recall.by_call import asked_for
    from memhooks.recall.by_prompt import Recall
    from memhooks.recall.history import RecallHistory

    query = event.prompt.lstrip()
    command = query[:100].split(maxsplit=1)[0] if query.startswith("/") else ""
    if command.count("/") == 1:
        query = query[len(command) :].lstrip()
    store, history = _store(event), RecallHistory(event)
    recall = Recall(store, query, touched=history.touched) if query else None
    history.begin_turn(recall.result.known if recall else [])
    yield from _tell_of_stale(event, store)
    asked = [record for record in asked_for(store, event.prompt) if not history.has_had(record)]
    memories = [*always.due(store, history), *asked[: event.settings["retrieval.max_inject"]]]
    if memories := [*memories, *(recall.records if recall else ())]:
        from memhooks.recall.delivery import hand_over_once

        introduction = _introduction(recall) if recall and recall.records else "Keep in mind:"
        yield from hand_over_once(store, history, memories, introduction)
    if recall:
        recall.note("prompt")
    yield from _problems(store)


def on_subagent_start(event: Event) -> Outputs:
    if not event.is_read_only and _is_on(event):
        from memhooks.recall.history import RecallHistory

        yield from _give_always(_store(event), RecallHistory(event))


def before_tool(event: Event) -> Outputs:
    if _may_write_memory(event):
        from memhooks.features.store.guard import before_write

        if refusals := list(before_write(event)):
            yield from refusals
            return
    if event.tool.kind == "read" or not _is_on(event):
        return
    from memhooks.recall import following, holding

    store = _store(event)
    if event.settings["retrieval.hold_back"]:
        yield from holding.before_call(event, store)
    if event.tool.kind != "shell" and not event.tool.changes_files:
        yield from following.after_call(event, store)  # No hook runs after these tools.


def after_tool(event: Event) -> Outputs:
    """Also after a call that failed: what is known about its files and command holds still."""
    has_failed = event.name == "PostToolUseFailure"
    if not has_failed and _may_write_memory(event):
        from memhooks.features.store.guard import after_write

        yield from after_write(event)
    if event.tool.kind == "shell":
        from memhooks.staleness import refresh

        refresh.after_tool(event)
    if not _is_on(event):
        return
    from memhooks.recall import failures, following, holding

    store = _store(event)
    yield from _tell_of_stale(event, store)
    yield from following.after_call(event, store)
    error = event.tool.output if has_failed else failures.hidden_error(event.tool)
    if not has_failed or event.settings["automation.tasks.enabled"]:
        yield from failures.runbooks_for(event, store, error)
    if event.tool.kind == "shell" and not (has_failed or error):
        holding.note_success(event, store)


def _give_always(store: Store, history: RecallHistory) -> Outputs:
    from memhooks.recall import always

    if memories := always.due(store, history):
        from memhooks.recall.delivery import hand_over

        introduction = "These bear on every change:"
        yield from hand_over(store, memories, introduction, lambda sent: history.give(sent, False))


def _tell_of_stale(event: Event, store: Store) -> Outputs:
    from memhooks.staleness import refresh

    if memories := store.read_memories(refresh.made_stale(event)):
        from memhooks.recall.delivery import hand_over
        from memhooks.recall.history import RecallHistory

        yield from hand_over(store, memories, MADE_STALE, RecallHistory(event).give)


def _store(event: Event) -> Store:
    from memhooks.records.store import Store

    return Store(event.project)


def _is_on(event: Event) -> bool:
    from memhooks.recall.by_prompt import is_recall_on

    return is_recall_on(event.settings)


def _may_write_memory(event: Event) -> bool:
    """A quick look that spares most edits the guard's imports."""
    paths = (*event.tool.paths, *event.tool.real_paths()) if event.tool.changes_files else ()
    return any(
        path.endswith(".json") or "_memory" in path or "memsetup" in path
        for path in map(str.lower, paths)
    )


def _introduction(recall: Recall) -> str:
    if not recall.listed:
        return f"{recall.tally()}. Memories that may bear on this:"
    total = sum(map(recall.store.index().count, recall.listed))
    more = f" `mem search --limit {total} QUESTION` lists all." * (total > len(recall.records))
    return f"The project's memory has {total} of the kind asked for. The newest come first.{more}"


def _problems(store: Store) -> Outputs:
    if store.problems:
        from memhooks.text.secrets import mask

        problem = mask(store.problems[0]).replace(os.path.join(store.project.root, ""), "")
        yield Notice(f"skipped {problem}. `mem status` lists all.", once=True)


HANDLERS = {
    "SessionStart": on_session_start,
    "UserPromptSubmit": on_prompt,
    "SubagentStart": on_subagent_start,
    "PreToolUse": before_tool,
    "PostToolUse": after_tool,
    "PostToolUseFailure": after_tool,
}
