"""The store's `mem` commands."""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from contextlib import suppress

from memhooks.core import files
from memhooks.core.commands import Call, Commands
from memhooks.core.errors import MemError
from memhooks.features.store import editing, stats, views
from memhooks.features.store.service import ApprovalError, SimilarError, StoreService
from memhooks.hosts import runs_commands_unasked
from memhooks.records import indexing
from memhooks.records.categories import FOLDERS
from memhooks.records.validation import any_draft_schema, draft_schema

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

FORGET = "clear the record's history, which keeps the text that was changed"
MOVE_SUMMARIES = {
    "retire": "Stop recalling a record. `gc` takes it after the grace period.",
    "restore": "Make a retired or archived record active again.",
    "archive": "Stop recalling a record, and keep it for good.",
}


def register(commands: Commands) -> None:
    _register_writing(commands)
    _register_reading(commands)
    _register_upkeep(commands)
    commands.add("stats", stats.show, "Count lessons, mistakes stopped, and what they cost.")


def _register_writing(commands: Commands) -> None:
    summary = "Save a title and a text as a record. Without the text, it opens your editor."
    parser = commands.add("add", served(editing.add), summary, "title?", "text?")
    parser.add_argument("--category", choices=FOLDERS, default="decision", help="default: decision")
    parser.add_argument("--why", default="", metavar="TEXT", help="the reason for it")
    parser.add_argument("--tag", action="append", help="a word to find it by; may be repeated")
    _add_triggers(parser)
    parser.add_argument("--supersedes", metavar="ID", help="the record that it replaces")
    parser.add_argument("--private", action="store_true", help="keep it out of git")
    parser = commands.add("edit", served(editing.edit), "Change a record in your editor.", "id")
    parser.add_argument("--forget", action="store_true", help=FORGET)
    parser = commands.add(
        "create", served(create), "Save a draft as a record; prints its id.", "draft"
    )
    parser.add_argument("--private", action="store_true", help="keep it out of git")
    parser.add_argument(
        "--unless-similar",
        action="store_true",
        help="save nothing if a record is much like it, and list those records",
    )
    parser = commands.add(
        "update", served(update), "Change the fields that a draft gives.", "id", "draft?"
    )
    parser.add_argument("--forget", action="store_true", help=FORGET)
    parser.add_argument("--if-version", metavar="V", help="refuse unless `show` still gives V")
    parser.add_argument("--summary", default="", help="for the record's change log")
    for verb, summary in MOVE_SUMMARIES.items():
        aliases = ("unarchive",) if verb == "restore" else ()
        parser = commands.add(verb, served(move), summary, "id", aliases=aliases)
        parser.add_argument("--reason", default="", help="for the record's change log")
        parser.set_defaults(verb=verb, by="")
        if verb == "retire":
            parser.add_argument("--by", metavar="ID", help="the record that holds instead")
    summary = "Move a personal record to the team."
    commands.add("share", served(promote), summary, "id+").set_defaults(share=True)
    summary = "Keep a lesson or a capture. It stays personal, and no longer expires."
    commands.add("promote", served(promote), summary, "id+").set_defaults(share=False)
    summary = "Merge the records that git could not merge, field by field."
    parser = commands.add("resolve", served(resolve), summary, "id?")
    for side in ("ours", "theirs"):
        parser.add_argument(
            f"--{side}",
            action="append",
            nargs="?",
            const="",
            default=[],
            metavar="FIELD",
            help=f"where both sides changed FIELD, take {side}; without FIELD, in all such fields",
        )


def _add_triggers(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("when it comes up").add_argument
    add("--file", action="append", metavar="PATH", help="in this file, folder or glob; repeatable")
    add("--command", action="append", help="before this command, such as `git commit`; repeatable")
    add("--tool", action="append", metavar="NAME", help="before a call of this tool; repeatable")
    add("--always", action="store_true", help="before the first change of any kind")
    check = parser.add_argument_group("its check, which stops a mistake")
    either = check.add_mutually_exclusive_group().add_argument
    either("--check-command", metavar="REGEX", help="a shell command that is the mistake")
    either("--check-text", metavar="REGEX", help="added text that is the mistake")
    check.add_argument("--unless", metavar="REGEX", help="what excuses it")
    check.add_argument("--unless-ran", metavar="REGEX", help="a command whose success excuses it")


def _register_reading(commands: Commands) -> None:
    commands.add("show", served(views.show), "Print a record, or a document by its path.", "id")
    parser = commands.add("list", served(views.show_list), "List records, newest first.")
    parser.add_argument("--category", choices=FOLDERS)
    parser.add_argument("--status", choices=[*views.STATUSES, "all"], default="active")
    parser = commands.add("search", served(views.search), "Find records and documents.")
    parser.set_defaults(misuse=parser.error)
    parser.add_argument("query", metavar="QUERY", nargs="*")
    parser.add_argument("--file", default="", metavar="PATH", help="what is known about this file")
    parser.add_argument("--limit", type=int, help="the most results")
    parser.add_argument(
        "--explain", action="store_true", help="show what a prompt would get, and why"
    )
    commands.add(
        "candidates", served(views.candidates), "Find what a draft duplicates or replaces.", "draft"
    )
    summary = "Go through the new lessons and all else that waits. Piped, it lists them."
    commands.add("review", served(review), summary).add_argument(
        "--all", action="store_true", help="list every item; with --json, each with its details"
    )
    commands.add("status", views.status, "Count the records, and name the files that are bad.")


def _register_upkeep(commands: Commands) -> None:
    summary = "List the memories whose files or quoted names have moved or left the code."
    commands.add("stale", views.stale, summary).add_argument(
        "--refresh", action="store_true", help="only update what the hooks show; print nothing"
    )
    summary = "Say that a memory still holds. It takes over the new paths of moved files."
    commands.add("confirm", served(confirm), summary, "id+")
    commands.add(
        "gc", served(collect_garbage), "Clear out what was retired before the grace period."
    )
    group = commands.group(
        "index", "The index updates itself. Use these if search results look wrong."
    )
    group.add(
        "update", served(update_index), "Add the files that changed. Hooks start this themselves."
    )
    group.add("rebuild", served(rebuild_index), "Build the index anew.")
    group.add("validate", served(validate_index), "Compare the index with the files.")


def draft_schemas() -> dict[str, Any]:
    return {**{name: draft_schema(name) for name in FOLDERS}, "record": any_draft_schema()}


def served(action: Callable[[Call, StoreService], None]) -> Callable[[Call], None]:
    """A command that gets the service, and prints its warnings afterwards."""

    def run(call: Call) -> None:
        # A client that runs any command unasked approves nothing by running this one.
        service = StoreService(call.project, call.by_agent or runs_commands_unasked())
        try:
            action(call, service)
        except ApprovalError as error:
            raise MemError(f"{error}{_way_to_ask(call)}") from None
        call.warn(service.warnings)
        for note in service.notes:
            print(note, file=sys.stderr)  # Scripts read the id, or JSON, from standard output.

    return run


def _way_to_ask(call: Call) -> str:
    if runs_commands_unasked():
        return ""
    own = os.path.join(call.project.home, ".claude", "hooks", "mem")
    launcher = own if os.path.exists(own) else call.project.launcher
    command = shlex.join(["sh", launcher.replace(os.sep, "/")])
    return f" If they asked for this, run it again with `{command}` for `mem`, which prompts them."


def review(call: Call, service: StoreService) -> None:
    from memhooks.features.store import reviewing

    if call.json or call.all or not editing.has_terminal(call):
        return reviewing.show_list(call, service.review())
    parser = argparse.ArgumentParser()
    register(Commands(parser))

    def run(arguments: list[str]) -> None:
        chosen = Call(project=call.project, session_id=call.session_id, by_agent=False)
        with suppress(SystemExit):  # The command has said what went wrong.
            parser.parse_args(arguments, chosen).action(chosen)

    return reviewing.walk(service.review(), run)


def create(call: Call, service: StoreService) -> None:
    draft = call.read_draft()
    try:
        record = service.create(draft.written, call.private, draft.path, call.unless_similar)
    except SimilarError as error:
        if not call.json:
            call.show_stored(None, error.listing)
        raise MemError(
            f"{error} If it is a different fact, run this without --unless-similar."
        ) from None
    draft.discard()
    call.show(record, "\n".join([record["id"], *(service.remarks if call.by_agent else [])]))


def update(call: Call, service: StoreService) -> None:
    if not (call.draft or call.forget):
        raise MemError("give a DRAFT with the fields to change, or --forget")
    draft = call.read_draft() if call.draft else None
    fields, path = (draft.written, draft.path) if draft else ({}, "")
    record = service.update(call.id, fields, call.if_version, call.summary, path, call.forget)
    if draft:
        draft.discard()
    call.show(record, record["id"])


def move(call: Call, service: StoreService) -> None:
    record = service.move(call.id, call.verb, call.reason, call.by)
    call.show(record, f"{record['id']} is {record['record_status']}.")


def promote(call: Call, service: StoreService) -> None:
    records = [service.promote(record_id, call.share) for record_id in call.id]
    lines = (f"{record['id']} is in {call.project.shown(record['path'])}" for record in records)
    call.show(records if call.id[1:] else records[0], "\n".join(lines))


def confirm(call: Call, service: StoreService) -> None:
    results, lines = service.confirm(call.id), []
    for result in results:
        lines.append(f"Confirmed {result['id']} in {call.project.shown(result['path'])}")
        lines += (f"Accepted: {mark['text']}" for mark in result["cleared"])
    call.show(results if call.id[1:] else results[0], "\n".join(lines))


def resolve(call: Call, service: StoreService) -> None:
    if both := set(call.ours) & set(call.theirs):
        raise MemError(f"{both.pop() or 'a clash'} can take --ours or --theirs, not both")
    choices = dict.fromkeys(call.ours, "ours") | dict.fromkeys(call.theirs, "theirs")
    # Git names a conflict by its file, so that will do for the id.
    given = call.id or ""
    results = service.resolve(files.stem(given) if given.endswith(".json") else given, choices)
    text = "\n".join(views.resolution(result, choices) for result in results)
    call.show_stored(results, text, "No record has a merge conflict.")
    if not all(result["resolved"] for result in results):
        raise SystemExit(1)


def collect_garbage(call: Call, service: StoreService) -> None:
    result = service.collect_garbage()
    lines = (f"{verb}: {', '.join(ids) or 'none'}" for verb, ids in result.items())
    call.show(result, "\n".join(lines))


def rebuild_index(call: Call, service: StoreService) -> None:
    index = service.store.index_as_it_is()
    indexing.rebuild(call.project, index)
    count = sum(map(index.count, FOLDERS))
    call.show({"active": count}, f"The index has {count} active records.")


def update_index(call: Call, service: StoreService) -> None:
    indexing.update(call.project, service.store.index_as_it_is())
    call.show({"updated": True}, "The index is up to date.")


def validate_index(call: Call, service: StoreService) -> None:
    if differences := service.store.index().validate():
        raise MemError("\n".join([*differences, "Run `mem index rebuild`."]))
    call.show({"valid": True}, "The index matches the files.")
