"""The store's part in each event."""

from __future__ import annotations

import os

from memhooks.core.event import Event, Notice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs
    from memhooks.features.store.store import Store


def on_session_start(event: Event) -> Outputs:
    from memhooks.features.store import upkeep
    from memhooks.features.store.store import Store

    if event.start != "resume":
        event.session.set("recalled", [])
    store = Store(event.project)
    store.index(deep=True)
    # Only personal records: a session that saves nothing must leave `git status` clean.
    if any(os.path.isdir(folder) for folder, (private, _) in store.folders.items() if private):
        upkeep.expire(store, private=True)
    yield from _problems(store)


def on_prompt(event: Event) -> Outputs:
    query = event.prompt.lstrip()
    command = query[:100].split(maxsplit=1)[0] if query.startswith("/") else ""
    if command.count("/") == 1:
        query = query[len(command) :].lstrip()
    is_wanted = event.settings["retrieval.enabled"] and event.settings["retrieval.max_inject"]
    if not is_wanted or not query:
        return
    from memhooks.features.store.recall import Recall, reports_numbers
    from memhooks.features.store.store import Store

    store = Store(event.project)
    recall = Recall(store, query)
    if recall.records:
        opening = recall.tally() if reports_numbers(store) else "Memories that may bear on this"
        if context := recall.as_context(event.session, f"{opening}:"):
            yield context
    recall.note("prompt")
    yield from _problems(store)


def before_tool(event: Event) -> Outputs:
    if event.tool.changes_files:
        from memhooks.features.store.guard import before_write

        yield from before_write(event)


def after_tool(event: Event) -> Outputs:
    if event.tool.changes_files:
        from memhooks.features.store.guard import after_write

        yield from after_write(event)


def _problems(store: Store) -> Outputs:
    if store.problems:
        from memhooks.text.secrets import mask

        yield Notice(f"skipped {mask(store.problems[0])}. `mem status` lists all.", once=True)


HANDLERS = {
    "SessionStart": on_session_start,
    "UserPromptSubmit": on_prompt,
    "PreToolUse": before_tool,
    "PostToolUse": after_tool,
}
