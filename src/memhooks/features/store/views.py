"""The commands that only read the store: each asks the service, and prints."""

from __future__ import annotations

import json
import shlex

from memhooks.core.commands import Call
from memhooks.features.store.service import STATUSES, StoreService
from memhooks.features.store.showing import as_text
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REVIEWED_AT_ONCE = 20
SHOWN_VALUE_LIMIT = 600


def show(call: Call, service: StoreService) -> None:
    value = service.show(call.id)
    call.show_stored(value, as_text(value))


def show_list(call: Call, service: StoreService) -> None:
    rows = service.records(call.category, call.status)
    call.show_stored(rows, "\n".join(map(_list_line, rows)), "No records.")


def _list_line(row: dict[str, Any]) -> str:
    marks = [row["category"], row.get("record_status") or "active", *["personal"] * row["private"]]
    return f"{row['id']} ({', '.join(marks)}): {row['title']}"


def status(call: Call) -> None:
    found = StoreService(call.project).status()
    rows: dict[str, dict[str, Any]] = {"": dict(zip(STATUSES, STATUSES)), **found["categories"]}
    lines = [f"{name:16}" + "".join(f"{n:>10}" for n in row.values()) for name, row in rows.items()]
    lines.append("Of those, {personal} are personal and {unreviewed} unreviewed.".format(**found))
    lines += found.pop("about_documents")
    lines += [f"Problem: {problem}" for problem in found["problems"]]
    call.show(found, "\n".join(lines))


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


def review(call: Call, service: StoreService) -> None:
    found = service.review()
    due = found.ids()
    if call.json:
        return call.show(list(found.items()) if call.all else due, "")
    lines, kind = [], ""
    for item in found.items(None if call.all else REVIEWED_AT_ONCE):
        if item["kind"] != kind:
            kind = item["kind"]
            lines.append(f"{kind} ({len(due[kind])}):")
        lines += _review_lines(item)
    if not call.all and max(map(len, due.values())) > REVIEWED_AT_ONCE:
        lines.append(f"Those are the first {REVIEWED_AT_ONCE} of each kind. --all lists the rest.")
    return call.show_stored(due, "\n".join(lines), found.all_clear)


def _review_lines(item: dict[str, Any]) -> list[str]:
    details = [item["reason"]]
    if item["kind"] == "unreviewed":
        details[0] += f" It ends on {item['ends_at'][:10]}." if item["ends_at"] else ""
        details = [*(f'From: "{quote}"' for quote in item["quotes"]), item["comes_up"], *details]
    return [item["line"], *item["lines"], *(f"    {line}" for line in (*details, item["command"]))]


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
