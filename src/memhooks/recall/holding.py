"""Refusing a call once, as context that a hook adds to a call arrives only after it has run."""

from __future__ import annotations

import os

from memhooks.core import activity_log
from memhooks.core.errors import MemError
from memhooks.core.event import Permission
from memhooks.recall import always
from memhooks.recall.by_call import about_call, with_check
from memhooks.recall.by_file import changed_files, current, from_root, hits_about, is_binding
from memhooks.recall.following import Visit
from memhooks.recall.history import RecallHistory, digest
from memhooks.records.document_file import DocumentFile
from memhooks.records.triggers import is_tentative, is_trusted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Edit, Event, Outputs
    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record
    from memhooks.records.store import Store

MOST_BINDING = 200
MOST_SHOWN = 20
HELD_BACK = (
    "Held back once, so that you see these first. Nothing was run or changed. If the call respects "
    "them, make it again and it will pass; if not, change course or ask the user."
)
HELD_BACK_TOO = (
    "Held back once too, as the memories that came for another of these calls also apply to this "
    "one. Nothing was run or changed. If it respects them, make it again and it will pass."
)
STOPPED = (
    "This call fails the check of {ids}, so nothing was run or changed. Change the call. If the "
    "user asked for exactly this, or the check is mistaken here, the same call again will pass."
)


def before_call(event: Event, store: Store) -> Outputs:
    history = RecallHistory(event)
    failed = _failed_checks(event, store, history)
    lessons, crowded_out = _lessons(event, store, history)
    if not failed and all(map(history.is_aware_of, lessons)):
        return
    from memhooks.recall.delivery import in_fences, offerable, tell_user

    with history:
        stopping = [record for record, call in failed if not history.has_refused(record, call)]
        new = [memory for memory in lessons if not history.is_aware_of(memory)]
        shown = offerable(store, [*stopping, *new])
        is_told = not stopping and all(map(history.is_unread, shown))
        shown, more = shown[:MOST_SHOWN], [*crowded_out, *shown[MOST_SHOWN:]]
        if shown and not history.hold_back_for([*shown, *more], failed):
            return
        history.give(shown, counts=False)
    if not shown:
        yield from _let_through(event, store, history, failed)
        return
    if is_told:
        yield Permission(False, HELD_BACK_TOO)
        activity_log.note(event.project, "held_back", ids=[memory.id for memory in shown])
        return
    ids = [record.id for record in stopping]
    reason = STOPPED.format(ids=", ".join(ids[:MOST_SHOWN])) if ids else HELD_BACK
    rest = f"\n{len(more)} more apply; `mem search` finds them." if more else ""
    yield Permission(False, f"{reason}\n{in_fences(store, shown)}{rest}")
    opening = "Stopped a call that goes against" if ids else "Held a call back once, to show"
    yield from tell_user(store, opening, stopping or shown)
    for record_id in ids:
        activity_log.note(event.project, "stopped", id=record_id)
    if not ids:
        activity_log.note(event.project, "held_back", ids=[memory.id for memory in shown])


def note_success(event: Event, store: Store) -> None:
    """Remember which checks a command that has succeeded satisfies, until the next edit."""
    if records := with_check(store, "ran", event.tool.command):
        from memhooks.records.checks import has_run

        for record in records:
            try:
                if has_run(record.check, event.tool.command) and event.host.has_succeeded(event):
                    RecallHistory(event).note_ran(record)
            except MemError:
                continue  # A slow pattern. The check itself logs it.


def _lessons(
    event: Event, store: Store, history: RecallHistory
) -> tuple[list[Memory], list[Memory]]:
    """What must be seen before this call, and the constraints for which there is no room."""
    found: list[Memory] = [*about_call(store, event.tool)]
    if not (paths := changed_files(event)):
        return list(filter(_may_hold_back, found)), []
    visit = Visit(event, store, history, paths)
    hits = hits_about(store, [] if visit.is_settled else paths, "", MOST_BINDING, only="constraint")
    binding = [m for m in current(store, hits) if is_binding(m) and not history.is_aware_of(m)]
    by_file = {memory.path for memory in binding}
    is_new = not all(map(os.path.lexists, event.tool.paths))
    found += [m for m in (visit.cited() if is_new else visit.lessons()) if m.path not in by_file]
    found += always.due(store, history)
    most = event.settings["retrieval.max_inject"]
    return [*binding[:most], *filter(_may_hold_back, found)], binding[most:]


def _may_hold_back(memory: Memory) -> bool:
    if isinstance(memory, DocumentFile) or memory.is_outdated:
        return False
    return is_binding(memory) or (is_trusted(memory) and not is_tentative(memory))


def _failed_checks(event: Event, store: Store, history: RecallHistory) -> list[tuple[Record, str]]:
    """Each record whose check the call fails, with a digest by which its retry is known."""
    tool = event.tool
    if tool.kind == "shell":
        records = with_check(store, "command", tool.command)
    else:
        records = with_check(store, "added_text", tool.new_text) if tool.edits else []
    if not records:
        return []
    from memhooks.recall.delivery import offerable
    from memhooks.recall.feedback import Feedback

    feedback = Feedback(event.project)
    live = (each for each in records if not each.is_outdated and not feedback.has_stopped(each))
    failed = [each for each in live if not history.has_run(each) and _fails(event, each)]
    call = [tool.command.strip(), *((edit.path, edit.new) for edit in tool.edits), event.agent_id]
    return [(each, digest([each.id, call])) for each in failed if offerable(store, [each])]


def _fails(event: Event, record: Record) -> bool:
    from memhooks.records.checks import covers, fails_command

    def is_covered(edit: Edit) -> bool:
        return any(covers(record, path) for path in from_root(event.project, [edit.path]))

    try:
        if event.tool.kind == "shell":
            return fails_command(record.check, event.tool.command)
        return any(_adds_mistake(record, edit) for edit in filter(is_covered, event.tool.edits))
    except MemError as error:
        activity_log.log_error(event.project, event.name, f"the check of {record.id}: {error}")
        return False


def _adds_mistake(record: Record, edit: Edit) -> bool:
    """One that a changed line had before does not count."""
    from memhooks.recall.narrowing import changed_lines, text_of
    from memhooks.records.checks import mistakes

    old, new = changed_lines(text_of(edit.path) if edit.old is None else edit.old, edit.new)
    added = [text for _, text in mistakes(record.check, new)]
    removed = [text for _, text in mistakes(record.check, old)] if added else []
    return any(added.count(text) > removed.count(text) for text in set(added))


def _let_through(
    event: Event, store: Store, history: RecallHistory, failed: list[tuple[Record, str]]
) -> Outputs:
    from memhooks.recall.delivery import tell_user
    from memhooks.recall.feedback import Feedback

    records = [record for record, _ in failed]
    Feedback(event.project).note_overridden(records, event.session.id)
    for record, call in failed:
        if history.note_override(record, call):
            activity_log.note(event.project, "overridden", id=record.id)
    yield from tell_user(store, "Let a repeated call through, although it goes against", records)
