"""`mem stale` and `mem confirm`."""

from __future__ import annotations

from memhooks.records.store import Store
from memhooks.staleness import refresh
from memhooks.staleness.marks import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.cli import Call, Commands


def register(commands: Commands) -> None:
    summary = "List the memories whose files or quoted names have moved or left the code."
    parser = commands.add("stale", stale, summary)
    parser.add_argument(
        "--refresh", action="store_true", help="only update what the hooks show; print nothing"
    )
    summary = "Say that a memory still holds. It takes over the new paths of moved files."
    commands.add("confirm", confirm, summary, "id+")


def stale(call: Call) -> None:
    from memhooks.staleness import checking, subjects
    from memhooks.text.secrets import mask_all

    if call.refresh:
        return _refresh(call)
    store = Store(call.project)
    marks = checking.current_marks(store)
    found = ((memory.id, marks.all(memory)) for memory in subjects.current_memories(store))
    rows = mask_all({name: [mark.as_dict() for mark in each] for name, each in found if each})
    call.warn([*store.problems, *[checking.SHALLOW] * bool(refresh.depth(call.project))])
    lines = (f"{name}: {mark['text']}" for name, each in rows.items() for mark in each)
    return call.show_stored(rows, "\n".join(lines), "Every memory agrees with the code.")


def _refresh(call: Call) -> None:
    """A job that finds its work done ends at once."""
    from memhooks.staleness.checking import current_marks

    with refresh.lock(call.project):
        if Marks.load(call.project).stamp != refresh.stamp(call.project):
            current_marks(Store(call.project))


def confirm(call: Call) -> None:
    from memhooks.staleness import confirming

    store = Store(call.project)
    results = [confirming.confirm(store, memory_id) for memory_id in _known(store, call.id)]
    call.warn(store.problems)
    lines = []
    for result in results:
        lines.append(f"Confirmed {result['id']} in {call.project.shown(result['path'])}")
        lines += (f"Accepted: {mark['text']}" for mark in result["cleared"])
    call.show(results if call.id[1:] else results[0], "\n".join(lines))


def _known(store: Store, ids: list[str]) -> list[str]:
    """A wrong id stops the command before anything is written."""
    return list(dict.fromkeys(store.find_memory(memory_id).id for memory_id in ids))
