"""The store's `mem` commands."""

from __future__ import annotations

from memhooks.cli import Call, Commands
from memhooks.core.errors import MemError
from memhooks.features.store import lifecycle, saving, upkeep, views
from memhooks.features.store.record import FOLDERS
from memhooks.features.store.store import Store
from memhooks.features.store.validation import draft_schema

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOVE_SUMMARIES = {
    "retire": "Stop recalling a record. `gc` takes it after the grace period.",
    "restore": "Make a retired record active again.",
    "archive": "Stop recalling a record, and keep it for good.",
    "unarchive": "Make an archived record active again.",
}


def register(commands: Commands) -> None:
    parser = commands.add(
        "create", saving.create, "Save a draft as a record; prints its id.", "draft"
    )
    parser.add_argument("--private", action="store_true", help="keep it out of git")
    parser = commands.add(
        "update", saving.update, "Change the fields that a draft gives.", "id", "draft"
    )
    parser.add_argument("--if-version", metavar="V", help="refuse unless `show` still gives V")
    parser.add_argument("--summary", default="", help="for the record's change log")
    for verb, summary in MOVE_SUMMARIES.items():
        parser = commands.add(verb, move, summary, "id")
        parser.add_argument("--reason", default="", help="for the record's change log")
        parser.set_defaults(verb=verb)
    summary = "Move a personal record to the team."
    commands.add("share", promote, summary, "id").set_defaults(share=True)
    summary = "Mark a capture as reviewed. It stays personal, and no longer expires."
    commands.add("promote", promote, summary, "id").set_defaults(share=False)
    commands.add("show", views.show, "Print a record.", "id")
    parser = commands.add("list", views.show_list, "List records, newest first.")
    parser.add_argument("--category", choices=FOLDERS)
    parser.add_argument("--status", choices=[*views.STATUSES, "all"], default="active")
    parser = commands.add("search", views.search, "Find records.", "query+")
    parser.add_argument("--limit", type=int, help="the most results")
    parser.add_argument(
        "--explain", action="store_true", help="show what a prompt would get, and why"
    )
    commands.add(
        "candidates", views.candidates, "Find what a draft duplicates or replaces.", "draft"
    )
    commands.add("review", views.review, "List unreviewed, stale, duplicate and expired records.")
    commands.add("status", views.status, "Count the records, and name the files that are bad.")
    commands.add("gc", collect_garbage, "Clear out what was retired before the grace period.")
    group = commands.group("index", "The search index. It follows the files by itself.")
    group.add("rebuild", rebuild_index, "Build it anew.")
    group.add("validate", validate_index, "Compare it with the files.")


def draft_schemas() -> dict[str, Any]:
    return {category: draft_schema(category) for category in FOLDERS}


def move(call: Call) -> None:
    record = lifecycle.move(Store(call.project), call.id, call.verb, call.reason)
    call.show(views.described(record), f"{record.id} is {record.status}.")


def promote(call: Call) -> None:
    store = Store(call.project)
    was_private = store.find(call.id).private
    record = lifecycle.promote(store, call.id, call.share)
    call.show(views.described(record), f"{record.id} is in {call.project.shown(record.path)}")
    if was_private and not record.private:
        saving.announce(call, store, record)


def collect_garbage(call: Call) -> None:
    store = Store(call.project)
    result = upkeep.collect_garbage(store)
    call.warn(store.problems)
    call.show(
        result, "\n".join(f"{verb}: {', '.join(ids) or 'none'}" for verb, ids in result.items())
    )


def rebuild_index(call: Call) -> None:
    store = Store(call.project)
    index = store.index_as_it_is()
    with store.lock():
        index.rebuild()
    call.warn(store.problems)
    count = sum(map(index.count, FOLDERS))
    call.show({"active": count}, f"The index has {count} active records.")


def validate_index(call: Call) -> None:
    store = Store(call.project)
    if differences := store.index().validate():
        raise MemError("\n".join([*differences, "Run `mem index rebuild`."]))
    call.warn(store.problems)
    call.show({"valid": True}, "The index matches the files.")
