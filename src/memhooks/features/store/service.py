"""The store as the command line and the MCP server use it: plain values in, plain values out."""

from __future__ import annotations

import os

from memhooks.core.errors import MemError
from memhooks.recall.by_file import about_file
from memhooks.recall.by_prompt import Recall, is_recall_on
from memhooks.recall.lines import listing
from memhooks.records import lifecycle, listening, upkeep
from memhooks.records.captures import nearest
from memhooks.records.categories import FOLDERS
from memhooks.records.comparison import OPPOSED, SAME, relation
from memhooks.records.existing_lines import existing_matches
from memhooks.records.record import Record, document_of
from memhooks.records.saving import MARKS, PROVENANCE, REVERSAL, RecordWriter, described
from memhooks.records.store import Store
from memhooks.records.validation import DRAFT_FIELDS
from memhooks.search.similarity import NEAR_DUPLICATE
from memhooks.staleness import provenance
from memhooks.text import secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from memhooks.core.project import Project
    from memhooks.records.document_file import Memory
    from memhooks.review.findings import Review

    Values = dict[str, Any]

CANDIDATES = 5
LINE_BUDGET = 400
# Checking more records than this would keep a reader waiting. The hooks' job checks them.
CHECKED_BY_A_READER = 2000


class SimilarError(MemError):
    """Nothing was saved, because these memories are much like the new record."""

    def __init__(self, ids: list[str], lines: str) -> None:
        super().__init__(
            f"Nothing was saved, because it is much like {', '.join(ids)}. "
            f"If that says the same, stop. {REVERSAL}"
        )
        self.listing = lines


class ApprovalError(MemError):
    """A model tried to do with a lesson what only a person may."""


class StoreService:
    """A refusal is a MemError. What comes out is masked, but not yet fenced for a model.

    Where a method takes `draft`, that is the file which the fields came from. Errors name it.
    """

    def __init__(self, project: Project, by_agent: bool = False) -> None:
        self.store = Store(project)
        self._by_agent = by_agent
        self._warnings: list[str] = []
        # What other features want the model to hear about the last new record.
        self.remarks: list[str] = []
        # What anyone should hear about the checks that were saved or shared.
        self.notes: list[str] = []

    @property
    def warnings(self) -> list[str]:
        """What the caller should pass on, such as masked secrets and skipped files."""
        return [secrets.mask(text) for text in [*self.store.problems, *self._warnings]]

    def create(
        self, fields: Values, private: bool = False, draft: str = "", unless_similar: bool = False
    ) -> Values:
        save = RecordWriter(self.store, fields, draft)
        if self._by_agent:
            self._refuse_copy_of_lesson(Record("", {**save.new_fields(), "id": ""}, private))
        if unless_similar and (rivals := self._rivals(save.new_fields())):
            raise SimilarError([rival.id for rival in rivals], self._found(rivals)["text"])
        record = save.create(private)
        self._warnings += upkeep.crowding(self.store) + save.warnings
        self.remarks = save.remarks
        self._note_check(record)
        return described(record)

    def update(
        self,
        record_id: str,
        fields: Values,
        if_version: str | None = None,
        summary: str = "",
        draft: str = "",
        forget: bool = False,
    ) -> Values:
        """Change the given fields only. That reviews a capture. `forget` clears the history."""
        old = self.store.find(record_id, to_mend=True)
        if old.unreviewed:
            self._require_person(old, "Changing an unreviewed lesson")
        system_fields = lifecycle.reviewed_fields(old) if old.is_capture else {}
        if forget:
            system_fields["changes"] = []
        has_new_check = fields.get("check", old.check) != old.check
        if has_new_check and old.lesson.get("check_off"):
            system_fields["lesson"] = system_fields.get("lesson", old.lesson) | {"check_off": False}
        save = RecordWriter(self.store, fields, draft)
        record = save.update(record_id, if_version, summary, **system_fields)
        if has_new_check or "related_files" in fields:
            self._note_check(record)
        self._warnings += save.warnings
        return described(record)

    def move(self, record_id: str, verb: str, reason: str = "", successor: str = "") -> Values:
        """`verb` is retire, archive or restore."""
        if verb == "restore":
            self._require_person(self.store.find(record_id), "Restoring a lesson")
        record = lifecycle.move(self.store, record_id, verb, reason, successor)
        self._warnings += secrets.warnings({"the reason": reason})
        return {"record_status": record.status, **described(record)}

    def promote(self, record_id: str, share: bool) -> Values:
        """Mark a record as reviewed; with `share`, also move it to the team."""
        before = self.store.find(record_id)
        self._require_person(before, "Keeping or sharing a lesson")
        record = lifecycle.promote(self.store, record_id, share)
        if before.private and not record.private:
            self._warnings += secrets.warnings(before.values(DRAFT_FIELDS))
            if before.check and not record.check:
                self._warnings.append("its check was off, so it is shared without one")
            self._note_check(record)
            listening.announce(self.store, "on_record_saved", record, "")
        return described(record)

    def confirm(self, memory_ids: list[str]) -> list[Values]:
        """See `confirming.confirm`. A wrong id stops it before anything is written."""
        from memhooks.staleness.confirming import confirm

        ids = dict.fromkeys(self.store.find_memory(memory_id).id for memory_id in memory_ids)
        return [confirm(self.store, memory_id) for memory_id in ids]

    def resolve(self, record_id: str = "", choices: dict[str, str] | None = None) -> list[Values]:
        """See `conflicts.resolve`."""
        from memhooks.records.conflicts import resolve

        return resolve(self.store, record_id, choices or {})

    def collect_garbage(self) -> dict[str, list[str]]:
        return upkeep.collect_garbage(self.store)

    def show(self, memory_id: str) -> Values:
        """A record by its id, or a document by its path, with its authors and its marks."""
        memory = self.store.find_memory(memory_id)
        self._refresh_marks()
        marks = self.store.marks().all(memory) if memory.status == "active" else []
        facts = {
            PROVENANCE: provenance.of(self.store.project, [memory.path]).get(memory.path),
            MARKS: [mark.as_dict() for mark in marks],
        }
        return {**described(memory), **secrets.mask_all({k: v for k, v in facts.items() if v})}

    def to_edit(self, record_id: str) -> Values:
        """A record that may be changed. Refuses before a person has typed anything."""
        record = self.store.find(record_id)
        record.require_merged()
        return {
            **described(record),
            **secrets.mask_all({"check": record.check, "tools": record.tools}),
        }

    def records(self, category: str | None = None, status: str = "active") -> list[Values]:
        """Newest first. `status` may also be "all"."""
        records = [r for r in self.store.records(category) if status in ("all", r.status)]
        records.sort(key=lambda record: record.seconds("updated_at") or 0, reverse=True)
        return list(map(described, records))

    def search(
        self, query: str, limit: int | None = None, explain: bool = False, file: str = ""
    ) -> Values:
        """Gives `results`, a line for each as `text`, a `tally`, and an `explanation`."""
        store = self.store
        self._refresh_marks()
        store.index(deep=True)
        limit = max(limit or store.settings["retrieval.max_inject"] or CANDIDATES, 1)
        if file:
            found = about_file(store, file, query, limit)
            tally = f"Found {len(found)} about that file"
            return {**self._found(found), "tally": tally, "explanation": []}
        recall = Recall(store, query, limit)
        # Someone who searches would rather see a weak match than nothing; the hook would not.
        is_widened = not recall.records and not explain
        if is_widened:
            recall = Recall(store, query, limit, gate=False)
        recall.note("search")
        weak = " (weak matches only)" if is_widened and recall.records else ""
        return {
            **self._found(recall.records),
            "tally": recall.tally() + weak,
            "explanation": _reasons(recall) if explain else [],
        }

    def candidates(self, fields: Values, draft: str = "") -> Values:
        """What these fields may duplicate or replace: `results`, and a line for each as `text`."""
        like = self._similar(RecordWriter(self.store, fields, draft).new_fields())
        found = self._found(list(like))
        for row, score in zip(found["results"], like.values()):
            row["similarity"] = round(score, 2)
        return found

    def review(self) -> Review:
        """Its methods give plain values."""
        from memhooks.review.findings import Review

        review = Review(self.store)
        self._warnings += filter(None, [review.marks.caveat])
        return review

    def _refresh_marks(self) -> None:
        """For where no hook runs, as in a terminal or behind `mem serve`."""
        from memhooks.staleness.checking import recent_marks

        folders = filter(os.path.isdir, self.store.folders)
        if sum(len(os.listdir(folder)) for folder in folders) <= CHECKED_BY_A_READER:
            self.store.use_marks(recent_marks(self.store))

    def _note_check(self, record: Record) -> None:
        if note := existing_matches(self.store.project.root, record):
            self.notes.append(secrets.mask(note))

    def _require_person(self, record: Record, action: str) -> None:
        if self._by_agent and record.is_lesson and record.private:
            raise ApprovalError(
                f"{action} takes the user's approval, so nothing was done. "
                "They can give it in `mem review`, in a terminal of their own."
            )

    def _refuse_copy_of_lesson(self, new: Record) -> None:
        for old in nearest(self.store, new.statement()):
            if old.is_lesson and old.unreviewed and relation(new, old) == SAME:
                command = f"mem {'promote' if new.private else 'share'} {old.id}"
                self._require_person(old, f"A lesson says that already, and `{command}`")

    def _similar(self, fields: Values) -> dict[Memory, float]:
        hits = self.store.index().similar(document_of(fields), CANDIDATES)
        scores = {hit.path: hit.score for hit in hits}
        # A capture is no rival: saving the draft takes its place.
        like = self.store.memories_of(hits)
        return {each: scores[each.path] for each in like if not (each.is_capture or each.source)}

    def _rivals(self, fields: Values) -> list[Memory]:
        """A draft that names what it supersedes has been compared, so only a copy stops it."""
        like = self._similar(fields)
        if replaced := fields.get("supersedes"):
            return [m for m, score in like.items() if score >= NEAR_DUPLICATE and m.id != replaced]
        return list({m.path: m for m in [*self._contradicted(fields), *like]}.values())

    def _contradicted(self, fields: Values) -> list[Record]:
        """A reversal can share as little as one word with the record that it reverses."""
        hits = self.store.index().search(fields["title"], 4 * CANDIDATES, gate=False).hits
        near = self.store.read_hits([hit.path for hit in hits])
        own = [each for each in near if not (each.is_outdated or each.is_capture or each.source)]
        new = Record("", {**fields, "id": ""}, private=False)
        return [old for old in own if relation(new, old) == OPPOSED]

    def _found(self, records: Sequence[Memory]) -> Values:
        text = listing(self.store, records, LINE_BUDGET * len(records))
        return {"results": list(map(described, records)), "text": text}


def _reasons(recall: Recall) -> list[str]:
    lines = recall.result.explain()
    lines += [f"{record.id}: left out, as it has expired" for record in recall.expired]
    lines += [f"The category {name} is off." for name in FOLDERS if name not in recall.categories]
    if not is_recall_on(recall.store.settings):
        lines.append("Prompts get nothing: retrieval.enabled is off, or max_inject is 0.")
    return [secrets.mask(line) for line in lines]
