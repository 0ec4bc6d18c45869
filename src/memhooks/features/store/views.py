"""The commands that only read the store: each asks the service, and prints."""

from __future__ import annotations

import json
import shlex
from collections import Counter

from memhooks.core import files
from memhooks.core.commands import Call
from memhooks.features.store.service import StoreService
from memhooks.records import upkeep
from memhooks.records.categories import FOLDERS
from memhooks.records.store import Store
from memhooks.text.secrets import mask, mask_all
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STATUSES = ("active", "retired", "archived")
SHOWN_VALUE_LIMIT = 600


def show(call: Call, service: StoreService) -> None:
    value = service.show(call.id)
    call.show_stored(value, as_text(value))


def as_text(shown: dict[str, Any]) -> str:
    """JSON. A document's Markdown follows it, as it is written."""
    if shown["path"].endswith(".json"):
        return files.pretty(shown).rstrip()
    about = files.pretty({key: value for key, value in shown.items() if key != "content"})
    return f"{about}\n{shown['content']['text']}".rstrip()


def show_list(call: Call, service: StoreService) -> None:
    rows = service.records(call.category, call.status)
    call.show_stored(rows, "\n".join(map(_list_line, rows)), "No records.")


def _list_line(row: dict[str, Any]) -> str:
    marks = [row["category"], row.get("record_status") or "active", *["personal"] * row["private"]]
    return f"{row['id']} ({', '.join(marks)}): {row['title']}"


def status(call: Call) -> None:
    from memhooks.documents import survey

    store = Store(call.project)
    store.documents()  # Reports each reference that fits several.
    tally: Counter[object] = Counter()
    for record in store.each_record():
        tally[record.category, record.status] += 1
        tally.update(personal=record.private, unreviewed=record.unreviewed)
    found: dict[str, Any] = {
        "categories": {name: {s: tally[name, s] for s in STATUSES} for name in FOLDERS},
        "personal": int(tally["personal"]),
        "unreviewed": int(tally["unreviewed"]),
        "documents": survey.counts(store.library()),
        "problems": [mask(problem) for problem in [*upkeep.crowding(store), *store.problems]],
    }
    rows: dict[str, dict[str, Any]] = {"": dict(zip(STATUSES, STATUSES)), **found["categories"]}
    lines = [f"{name:16}" + "".join(f"{n:>10}" for n in row.values()) for name, row in rows.items()]
    lines.append("Of those, {personal} are personal and {unreviewed} unreviewed.".format(**found))
    lines += survey.describe(store.library(), found["documents"])
    lines += [f"Problem: {problem}" for problem in found["problems"]]
    call.show(found, "\n".join(lines))


def stale(call: Call) -> None:
    from memhooks.staleness import checking, refresh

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


def search(call: Call, service: StoreService) -> None:
    if not (call.query or call.file):
        call.misuse("give words to search for, or --file PATH")
    found = service.search(" ".join(call.query), call.limit, call.explain, call.file)
    rows = found["results"]
    if not call.json:
        print("\n".join([found["tally"], *found["explanation"]]))
    if rows or call.json:
        value = {"results": rows, "explanation": found["explanation"]} if call.explain else rows
        call.show_stored(value, found["text"])


def candidates(call: Call, service: StoreService) -> None:
    draft = call.read_draft()
    found = service.candidates(draft.written, draft.path)
    nothing = "The draft is valid, and no record is like it."
    call.show_stored(found["results"], found["text"], nothing)


def resolution(result: dict[str, Any], choices: dict[str, str]) -> str:
    """What `mem resolve` did with one record. Each command repeats the choices made so far."""
    lines = [f"{'Merged' if result['resolved'] else 'Not merged:'} {result['file']}"]
    chosen = [word for field, side in choices.items() for word in (f"--{side}", field)]
    for clash in result["clashes"]:
        lines.append(f"  Both sides changed {clash['field']}. Choose one:")
        for side in ("ours", "theirs"):
            value = one_line(json.dumps(clash[side], ensure_ascii=False), SHOWN_VALUE_LIMIT)
            command = ["mem", "resolve", result["id"], *chosen, f"--{side}", clash["field"]]
            lines += [f"    {side}: {value}", f"      {shlex.join(command)}"]
    if result["clashes"]:
        lines.append("  In a merge, your change is ours. In a rebase or a stash pop, it is theirs.")
    if result["note"]:
        lines.append(f"  {result['note']}")
    return "\n".join(lines)
