"""`mem stale` and `mem confirm`."""

from __future__ import annotations

from memhooks.records.store import Store
from memhooks.staleness import refresh

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.commands import Call, Commands


def register(commands: Commands) -> None:
    summary = "List the memories whose files or quoted names have moved or left the code."
    parser = commands.add("stale", stale, summary)
    parser.add_argument(
        "--refresh", action="store_true", help="only update what the hooks show; print nothing"
    )
    summary = "Say that a memory still holds. It takes over the new paths of moved files."
    commands.add("confirm", confirm, summary, "id+")


def stale(call: Call) -> None:
    from memhooks.staleness import checking
    from memhooks.text.secrets import mask_all

    store = Store(call.project)
    if call.refresh:
        with refresh.lock(call.project):
            checking.recent_marks(store)
        return
    marks = checking.current_marks(store)
    found = ((memory.id, marks.all(memory)) for memory in checking.current_memories(store))
    rows = mask_all({name: [mark.as_dict() for mark in each] for name, each in found if each})
    call.warn([*store.problems, *filter(None, [marks.caveat])])
    lines = (f"{name}: {mark['text']}" for name, each in rows.items() for mark in each)
    none = "No stale memory was found." if marks.caveat else "Every memory agrees with the code."
    call.show_stored(rows, "\n".join(lines), none)


def confirm(call: Call) -> None:
    from memhooks.staleness import confirming

    store = Store(call.project)
    # A wrong id stops the command before anything is written.
    ids = dict.fromkeys(store.find_memory(memory_id).id for memory_id in call.id)
    results = [confirming.confirm(store, memory_id) for memory_id in ids]
    call.warn(store.problems)
    lines = []
    for result in results:
        lines.append(f"Confirmed {result['id']} in {call.project.shown(result['path'])}")
        lines += (f"Accepted: {mark['text']}" for mark in result["cleared"])
    call.show(results if call.id[1:] else results[0], "\n".join(lines))
