"""The store's part in each event. Tool calls are many, so each handler imports what it needs."""

from __future__ import annotations

import os

from memhooks.core.event import Event, Notice, Permission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs
    from memhooks.recall.by_prompt import Recall
    from memhooks.records.store import Store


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
    refresh.at_start(event)
    if event.start != "resume" and _is_on(event):
        yield from following.at_start(event, store, history)
    # Only personal records: a session that saves nothing must leave `git status` clean.
    upkeep.expire_personal(store)


def on_prompt(event: Event) -> Outputs:
    if not event.prompt or not _is_on(event):
        return
    from memhooks.recall.by_prompt import Recall, hand_over_once
    from memhooks.recall.history import RecallHistory
    from memhooks.records.store import Store

    query = event.prompt.lstrip()
    command = query[:100].split(maxsplit=1)[0] if query.startswith("/") else ""
    if command.count("/") == 1:
        query = query[len(command) :].lstrip()
    history = RecallHistory(event)
    if not query:
        history.begin_turn([])
        return
    store = Store(event.project)
    recall = Recall(store, query, touched=history.touched)
    history.begin_turn(recall.result.known)
    if recall.records:
        yield from hand_over_once(store, history, recall.records, _introduction(recall))
    recall.note("prompt")
    yield from _problems(store)


def before_tool(event: Event) -> Outputs:
    if _may_write_memory(event):
        from memhooks.features.store.guard import before_write

        for output in before_write(event):
            yield output
            if isinstance(output, Permission) and not output.allow:
                return
    has_effect = event.tool.changes_files or event.tool.kind == "shell"
    if has_effect and _is_on(event) and event.settings["retrieval.hold_back"]:
        from memhooks.recall.following import hold_back
        from memhooks.records.store import Store

        yield from hold_back(event, Store(event.project))


def after_tool(event: Event) -> Outputs:
    if _may_write_memory(event):
        from memhooks.features.store.guard import after_write

        yield from after_write(event)
    yield from _follow_call(event)
    if event.tool.kind == "shell":
        from memhooks.recall.failures import hidden_error, runbooks_for
        from memhooks.staleness import refresh

        yield from runbooks_for(event, hidden_error(event.tool))
        refresh.after_tool(event)


def after_failed_tool(event: Event) -> Outputs:
    yield from _follow_call(event)
    # Another feature that listens to failures takes this over, under a setting of its own.
    if len(event.project.handlers(event.name)) == 1:
        from memhooks.recall.failures import runbooks_for

        yield from runbooks_for(event, event.tool.output)


def _follow_call(event: Event) -> Outputs:
    """What is known about a call's files and command holds however it ended."""
    if (event.tool.paths or event.tool.kind == "shell") and _is_on(event):
        from memhooks.recall.following import after_call
        from memhooks.records.store import Store

        yield from after_call(event, Store(event.project))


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
    "PreToolUse": before_tool,
    "PostToolUse": after_tool,
    "PostToolUseFailure": after_failed_tool,
}
