"""The commands that only read the store."""

from __future__ import annotations

from collections import Counter

from memhooks.cli import Call
from memhooks.core import files
from memhooks.features.store import upkeep
from memhooks.features.store.recall import Recall, is_recall_on, listing
from memhooks.features.store.record import FOLDERS, Record, document_of, with_plain_labels
from memhooks.features.store.store import Store
from memhooks.features.store.validation import draft_faults
from memhooks.text import secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STATUSES = ("active", "retired", "archived")
CANDIDATES = 5
REVIEWED_AT_ONCE = 20
LINE_BUDGET = 400


def described(record: Record) -> dict[str, Any]:
    """A record as --json gives it."""
    facts = {"id": record.id, "version": record.version, "path": record.path}
    source = {"source": record.source} if record.source else {}
    return {**secrets.mask_all(record.data), **facts, "private": record.private, **source}


def show(call: Call) -> None:
    value = described(Store(call.project).find(call.id, to_change=False))
    call.show_stored(value, files.pretty(value).rstrip())


def show_list(call: Call) -> None:
    store = Store(call.project)
    records = [r for r in store.records(call.category) if call.status in ("all", r.status)]
    records.sort(key=lambda record: record.seconds("updated_at") or 0, reverse=True)
    call.warn(store.problems)
    lines = (
        f"{r.id} ({r.category}, {r.status}{', personal' if r.private else ''}): {r.title}"
        for r in records
    )
    call.show_stored(list(map(described, records)), secrets.mask("\n".join(lines)), "No records.")


def status(call: Call) -> None:
    store = Store(call.project)
    records = store.records()
    tally = Counter((record.category, record.status) for record in records)
    counts = {name: {state: tally[name, state] for state in STATUSES} for name in FOLDERS}
    totals = {
        "personal": sum(record.private for record in records),
        "unreviewed": sum(bool(record.data.get("unreviewed")) for record in records),
    }
    problems = [secrets.mask(problem) for problem in store.problems + upkeep.crowding(store)]
    rows: dict[str, dict[str, Any]] = {"": dict(zip(STATUSES, STATUSES)), **counts}
    lines = [f"{name:16}" + "".join(f"{n:>10}" for n in row.values()) for name, row in rows.items()]
    lines.append("Of those, {personal} are personal and {unreviewed} unreviewed.".format(**totals))
    lines += [f"Problem: {problem}" for problem in problems]
    call.show({"categories": counts, **totals, "problems": problems}, "\n".join(lines))


def search(call: Call) -> None:
    store, query = Store(call.project), " ".join(call.query)
    store.index(deep=True)
    limit = max(call.limit or store.settings["retrieval.max_inject"] or CANDIDATES, 1)
    recall = Recall(store, query, limit)
    # A person who searches would rather see a weak match than nothing; the hook would not.
    is_widened = not recall.records and not call.explain
    if is_widened:
        recall = Recall(store, query, limit, gate=False)
    recall.note("search")
    call.warn(store.problems)
    rows = list(map(described, recall.records))
    reasons = _reasons(recall) if call.explain else []
    if not call.json:
        weak = " (weak matches only)" if is_widened and rows else ""
        print("\n".join([recall.tally() + weak, *reasons]))
    if rows or call.json:
        text = listing(store, recall.records, LINE_BUDGET * len(rows))
        call.show_stored({"results": rows, "explanation": reasons} if call.explain else rows, text)


def _reasons(recall: Recall) -> list[str]:
    settings = recall.store.settings
    lines = recall.result.explain() + [
        f"{r.id}: left out, as it has expired" for r in recall.expired
    ]
    lines += [f"The category {name} is off." for name in FOLDERS if name not in recall.categories]
    if not is_recall_on(settings):
        lines.append("Prompts get nothing: retrieval.enabled is off, or max_inject is 0.")
    return [secrets.mask(line) for line in lines]


def candidates(call: Call) -> None:
    store, draft = Store(call.project), call.read_draft()
    fields = with_plain_labels(draft.data)
    draft.require(draft_faults(fields))
    scores = {hit.path: hit.score for hit in store.index().similar(document_of(fields), CANDIDATES)}
    # A capture is no rival: saving the draft takes its place.
    records = [r for r in store.read_hits(list(scores)) if not (r.is_capture or r.source)]
    rows = [
        {**described(record), "similarity": round(scores[record.path], 2)} for record in records
    ]
    text = listing(store, records, LINE_BUDGET * len(records))
    call.show_stored(rows, text, "The draft is valid, and no record is like it.")


def review(call: Call) -> None:
    store = Store(call.project)
    due = upkeep.due_for_review(store)
    call.warn(store.problems)
    parts = (
        f"{reason} ({len(records)}):\n"
        + listing(store, records[:REVIEWED_AT_ONCE], LINE_BUDGET * REVIEWED_AT_ONCE // 2)
        for reason, records in due.items()
        if records
    )
    ids = {reason: [record.id for record in records] for reason, records in due.items()}
    call.show_stored(ids, "\n".join(parts), "Nothing needs a review.")
