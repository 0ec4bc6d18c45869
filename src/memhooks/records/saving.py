"""The one way to save a record, by hand or automatically: masking, validation, the listeners."""

from __future__ import annotations

import os

from memhooks.core import activity_log
from memhooks.core.drafts import refuse
from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.core.resources import read_text
from memhooks.records import lifecycle, listening
from memhooks.records.listening import PendingSave
from memhooks.records.record import Record, texts, with_plain_labels
from memhooks.records.record_file import with_texts
from memhooks.records.store import PERSONAL_ONLY, Store
from memhooks.records.validation import DRAFT_FIELDS, draft_faults, record_schema, system_faults
from memhooks.text import secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.records.document_file import Memory

# Advice that several prompts give. The templates include the same file.
REVERSAL = read_text("records/reversal.md").strip()
FIXED_FIELDS = ("id", "category", "created_at")
SUMMARY_LIMIT = 300
# What `mem show` adds from git.
PROVENANCE, MARKS = "provenance", "marks"


def described(record: Memory) -> dict[str, Any]:
    """A record or a document as plain values, with its secrets masked."""
    facts = {"id": record.id, "version": record.version, "path": record.path}
    source = {"source": record.source} if record.source else {}
    return {**secrets.mask_all(record.data), **facts, "private": record.private, **source}


class RecordWriter:
    """One save. `draft` is the file that the fields came from, if there is one.

    `system_fields` are those that no draft may give, such as `origin`. None removes one.
    """

    def __init__(self, store: Store, given: dict[str, Any], draft: str = "") -> None:
        self.store = store
        self.given = given
        self.draft = draft
        self.draft_name = os.path.basename(draft)
        self.remarks: list[str] = []
        self.warnings: list[str] = []

    def new_fields(self) -> dict[str, Any]:
        fields = self._cleaned(self.given, {})
        refuse(self.draft, draft_faults(fields))
        return fields

    def create(self, private: bool, **system_fields: object) -> Record:
        saving = PendingSave(self.new_fields(), system_fields, self.draft_name, private)
        if saving.fields["category"] == PERSONAL_ONLY:
            # Progress on one branch misleads on another.
            system_fields["branch"] = Git(self.store.project.root).branch()
        record = lifecycle.create(self.store, self._vetted(saving), saving.private)
        trigger = record.origin or "manual"
        activity_log.note(
            self.store.project, "capture", category=record.category, trigger=trigger, id=record.id
        )
        listening.announce(self.store, "on_record_saved", record, self.draft_name)
        return record

    def update(
        self,
        record_id: str,
        if_version: str | None = None,
        summary: str = "",
        **system_fields: object,
    ) -> Record:
        """Change the given fields only. Inside `content`, None removes a field."""
        with self.store.lock():
            record = self.store.find(record_id, to_mend=True)
            record.require_merged()
            fields = self._changed_fields(record, if_version)
            saving = PendingSave(fields, system_fields, self.draft_name, record.private, record)
            self.warnings += secrets.warnings({"the summary": summary})
            summary = secrets.mask(summary)[:SUMMARY_LIMIT]
            lifecycle.update(self.store, record, self._vetted(saving), summary)
        listening.announce(self.store, "on_record_saved", record, self.draft_name)
        return record

    def _vetted(self, saving: PendingSave) -> dict[str, Any]:
        """All the fields to write, once the listeners have had their say."""
        listening.vet(self.store, saving)
        self.remarks = saving.remarks
        self.store.problems += saving.warnings
        refuse(self.draft, system_faults(saving.system_fields))
        return {**saving.fields, **saving.system_fields}

    def _changed_fields(self, record: Record, if_version: str | None) -> dict[str, Any]:
        # The fields may be the output of `mem show --json`, edited.
        shown = described(record) | {key: self.given.get(key) for key in (PROVENANCE, MARKS)}
        given = {key: value for key, value in self.given.items() if value != shown.get(key)}
        if if_version not in (None, record.version) or {"version", "updated_at"} & given.keys():
            raise MemError(f"{record.id} has changed since it was read. Run `mem show` again.")
        refuse(self.draft, [f"{key}: cannot change" for key in FIXED_FIELDS if key in given])
        if isinstance(given.get("content"), dict):
            old = record.content
            # A null removes a field, unless it stood there already.
            given["content"] = {
                key: value
                for key, value in {**old, **given["content"]}.items()
                if value is not None or (key, None) in old.items()
            }
        # A faulty trigger that is stored already must not stand in the way of other changes.
        before = record.values(
            name for name in DRAFT_FIELDS if name not in record_schema()["$defs"]
        )
        # A text that the record holds stays as it is, also when it comes back masked.
        held = {form: text for text in texts(before) for form in (secrets.mask(text), text)}
        fields = self._cleaned(given, held)
        refuse(self.draft, draft_faults({**before, **fields}))
        return fields

    def _cleaned(self, given: dict[str, Any], held: dict[str, str]) -> dict[str, Any]:
        if str(given.get("supersedes")).lower().endswith(".md"):
            self.store.find(given["supersedes"])  # It refuses a document, and says why.
        try:
            new = with_texts(given, lambda text: "" if text in held else text)
            # Each is done twice: an invisible character may have hidden a secret's shape.
            self.warnings = secrets.warnings(new) or secrets.warnings(with_plain_labels(new))
            return _masked(with_plain_labels(_masked(given, held)), held)
        except RecursionError:
            raise MemError(f"{self.draft or 'the record'}: nested too deeply") from None


def _masked(fields: dict[str, Any], held: dict[str, str]) -> dict[str, Any]:
    return dict(with_texts(fields, lambda text: held.get(text) or secrets.mask(text)))
