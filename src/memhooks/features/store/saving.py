"""`mem create` and `mem update`: from a draft to a record."""

from __future__ import annotations

import os

from memhooks.cli import Call
from memhooks.core import journal
from memhooks.core.drafts import Draft
from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.core.project import feature_module
from memhooks.features.store import lifecycle, upkeep
from memhooks.features.store.recall import reports_numbers
from memhooks.features.store.record import Record, with_plain_labels
from memhooks.features.store.store import PERSONAL_ONLY, Store
from memhooks.features.store.validation import DRAFT_FIELDS, draft_faults
from memhooks.features.store.views import described
from memhooks.text import secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Triage names the drafts that it asks for, so its settings hold whatever the model does.
TRIAGE_PREFIX = "triage-"


def create(call: Call) -> None:
    store, draft = Store(call.project), call.read_draft()
    fields = valid_fields(draft, draft.data)
    marks: dict[str, object] = {}
    if _is_triaged(draft):
        marks["origin"] = "triage"
        if not store.settings[f"categories.{fields['category']}.auto_capture"]:
            raise MemError(
                f"categories.{fields['category']}.auto_capture is off; nothing was saved"
            )
        if store.settings["triage.keep_personal"]:
            marks["unreviewed"] = True
    if fields["category"] == PERSONAL_ONLY:
        marks["branch"] = Git(call.project.root).branch()  # Progress on one misleads on another.
    record = lifecycle.create(store, fields, call.private or "unreviewed" in marks, **marks)
    trigger = marks.get("origin", "manual")
    journal.note(call.project, "capture", category=record.category, trigger=trigger, id=record.id)
    call.warn(upkeep.crowding(store))
    tally = "\nCaptured 1 new memory" if call.by_agent and reports_numbers(store) else ""
    _finish(call, store, record, draft, record.id + tally)


def update(call: Call) -> None:
    store, draft = Store(call.project), call.read_draft()
    with store.lock():
        record = store.find(call.id, to_mend=True)
        if _is_triaged(draft) and store.settings["triage.keep_personal"] and not record.private:
            raise MemError("triage.keep_personal is on: create a record with `supersedes` instead")
        # A draft may be the output of `mem show --json`, edited.
        current = described(record)
        given = {key: value for key, value in draft.data.items() if value != current.get(key)}
        if (
            call.if_version not in (None, record.version)
            or {"version", "updated_at"} & given.keys()
        ):
            raise MemError(f"{record.id} has changed since it was read. Run `mem show` again.")
        draft.require(
            [f"{key}: cannot change" for key in ("id", "category", "created_at") if key in given]
        )
        if isinstance(given.get("content"), dict):
            content = {**record.data["content"], **given["content"]}
            given["content"] = {key: value for key, value in content.items() if value is not None}
        before = secrets.mask_all({key: record.data.get(key) for key in DRAFT_FIELDS})
        fields = valid_fields(draft, {**before, **given})
        changed = {key: value for key, value in fields.items() if key in given}
        lifecycle.update(store, record, changed, secrets.mask(call.summary)[:300])
    _finish(call, store, record, draft, record.id)


def valid_fields(draft: Draft, data: dict[str, Any]) -> dict[str, Any]:
    # Masked again: an invisible character may have hidden a secret's shape.
    fields: dict[str, Any] = secrets.mask_all(with_plain_labels(data))
    draft.require(draft_faults(fields))
    return fields


def announce(call: Call, store: Store, record: Record, draft_name: str = "") -> None:
    """The record is safe by now, so another feature's failure is only a warning."""
    for feature in call.project.handlers("RecordSaved"):
        try:
            feature_module(feature, "listeners").on_record_saved(store, record, draft_name)
        except (OSError, MemError) as error:
            call.warn([f"{feature}: {error}"])


def _is_triaged(draft: Draft) -> bool:
    return os.path.basename(draft.path).startswith(TRIAGE_PREFIX)


def _finish(call: Call, store: Store, record: Record, draft: Draft, text: str) -> None:
    call.show(described(record), text)
    draft.discard()
    if draft.had_secrets:
        call.warn(["a secret in the draft was masked"])
    announce(call, store, record, os.path.basename(draft.path))
