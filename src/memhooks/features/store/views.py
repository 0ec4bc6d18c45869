"""The commands that only read the store: each asks the service, and prints."""

from __future__ import annotations

from memhooks.cli import Call
from memhooks.core import files
from memhooks.features.store.service import REVIEWED_AT_ONCE, STATUSES, StoreService
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def show(call: Call, service: StoreService) -> None:
    value = service.show(call.id)
    call.show_stored(value, files.pretty(value).rstrip())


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
    lines += [f"Problem: {problem}" for problem in found["problems"]]
    call.show(found, "\n".join(lines))


def search(call: Call, service: StoreService) -> None:
    found = service.search(" ".join(call.query), call.limit, call.explain)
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
    due = service.review()
    parts = (
        f"{reason} ({len(lines)}):\n"
        + "\n".join(one_line(line, 200) for line in list(lines.values())[:REVIEWED_AT_ONCE])
        for reason, lines in due.items()
        if lines
    )
    ids = {reason: list(lines) for reason, lines in due.items()}
    call.show_stored(ids, "\n".join(parts), "Nothing needs a review.")
