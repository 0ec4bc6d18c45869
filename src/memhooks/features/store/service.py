"""The store as the command line and the MCP server use it: plain values in, plain values out."""

from __future__ import annotations

from collections import Counter

from memhooks.core.errors import MemError
from memhooks.features.store import indexing, lifecycle, listening, upkeep
from memhooks.features.store.advice import REVERSAL
from memhooks.features.store.recall import Recall, is_recall_on, line_of, listing
from memhooks.features.store.record import FOLDERS, Record, document_of
from memhooks.features.store.saving import Save, described
from memhooks.features.store.store import Store
from memhooks.search.similarity import NEAR_DUPLICATE
from memhooks.text import secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

    Values = dict[str, Any]

STATUSES = ("active", "retired", "archived")
CANDIDATES = 5
LINE_BUDGET = 400
REVIEWED_AT_ONCE = 20


class SimilarError(MemError):
    """Nothing was saved, because these memories are much like the new record."""

    def __init__(self, ids: list[str], lines: str) -> None:
        super().__init__(
            f"Nothing was saved, because it is much like {', '.join(ids)}. "
            f"If that says the same, stop. {REVERSAL}"
        )
        self.listing = lines


class StoreService:
    """A refusal is a MemError. What comes out is masked, but not yet fenced for a model.

    Where a method takes `draft`, that is the file which the fields came from. Errors name it.
    """

    def __init__(self, project: Project) -> None:
        self._store = Store(project)
        self._warnings: list[str] = []
        # What other features want the model to hear about the last new record.
        self.remarks: list[str] = []

    @property
    def warnings(self) -> list[str]:
        """What the caller should pass on, such as masked secrets and skipped files."""
        return [secrets.mask(text) for text in [*self._store.problems, *self._warnings]]

    def create(
        self, fields: Values, private: bool = False, draft: str = "", unless_similar: bool = False
    ) -> Values:
        save = Save(self._store, fields, draft)
        valid = save.new_fields()
        if unless_similar and (rivals := self._rivals(valid)):
            raise SimilarError([rival.id for rival in rivals], self._found(rivals)["text"])
        record = save.create(valid, private)
        self._warnings += upkeep.crowding(self._store) + save.warnings
        self.remarks = save.remarks
        return described(record)

    def update(
        self,
        record_id: str,
        fields: Values,
        if_version: str | None = None,
        summary: str = "",
        draft: str = "",
    ) -> Values:
        """Change the given fields only. Inside `content`, null removes a field."""
        save = Save(self._store, fields, draft)
        record = save.update(record_id, if_version, summary)
        self._warnings += save.warnings
        return described(record)

    def move(self, record_id: str, verb: str, reason: str = "") -> Values:
        """`verb` is retire, restore, archive or unarchive."""
        record = lifecycle.move(self._store, record_id, verb, reason)
        return {"record_status": record.status, **described(record)}

    def promote(self, record_id: str, share: bool) -> Values:
        """Mark a record as reviewed; with `share`, also move it to the team."""
        was_private = self._store.find(record_id).private
        record = lifecycle.promote(self._store, record_id, share)
        if was_private and not record.private:
            listening.announce(self._store, "on_record_saved", record, "")
        return described(record)

    def collect_garbage(self) -> dict[str, list[str]]:
        return upkeep.collect_garbage(self._store)

    def show(self, record_id: str) -> Values:
        return described(self._store.find(record_id, to_change=False))

    def records(self, category: str | None = None, status: str = "active") -> list[Values]:
        """Newest first. `status` may also be "all"."""
        records = [r for r in self._store.records(category) if status in ("all", r.status)]
        records.sort(key=lambda record: record.seconds("updated_at") or 0, reverse=True)
        return list(map(described, records))

    def status(self) -> Values:
        records = self._store.records()
        tally = Counter((record.category, record.status) for record in records)
        self._warnings += upkeep.crowding(self._store)
        return {
            "categories": {name: {s: tally[name, s] for s in STATUSES} for name in FOLDERS},
            "personal": sum(record.private for record in records),
            "unreviewed": sum(record.unreviewed for record in records),
            "problems": self.warnings,
        }

    def search(
        self, query: str, limit: int | None = None, explain: bool = False, file: str = ""
    ) -> Values:
        """Gives `results`, a line for each as `text`, a `tally`, and an `explanation`."""
        store = self._store
        store.index(deep=True)
        limit = max(limit or store.settings["retrieval.max_inject"] or CANDIDATES, 1)
        if file:
            citing = [
                r for r in store.records() if r.status == "active" and file in r.related_files
            ]
            tally = f"Found {len(citing[:limit])} about that file"
            return {**self._found(citing[:limit]), "tally": tally, "explanation": []}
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
        like = self._similar(Save(self._store, fields, draft).new_fields())
        found = self._found(list(like))
        for row, score in zip(found["results"], like.values()):
            row["similarity"] = round(score, 2)
        return found

    def review(self) -> dict[str, dict[str, str]]:
        due = upkeep.due_for_review(self._store)
        return {
            reason: {record.id: line_of(self._store, record) for record in records}
            for reason, records in due.items()
        }

    def rebuild_index(self) -> int:
        """Returns the number of active records."""
        index = self._store.index_as_it_is()
        indexing.rebuild(self._store.project, index)
        return sum(map(index.count, FOLDERS))

    def update_index(self) -> None:
        indexing.update(self._store.project, self._store.index_as_it_is())

    def validate_index(self) -> None:
        if differences := self._store.index().validate():
            raise MemError("\n".join([*differences, "Run `mem index rebuild`."]))

    def _similar(self, fields: Values) -> dict[Record, float]:
        hits = self._store.index().similar(document_of(fields), CANDIDATES)
        scores = {hit.path: hit.score for hit in hits}
        # A capture is no rival: saving the draft takes its place.
        like = self._store.read_hits(list(scores))
        return {each: scores[each.path] for each in like if not (each.is_capture or each.source)}

    def _rivals(self, fields: Values) -> list[Record]:
        """A draft that names what it supersedes has been compared, so only a copy stops it."""
        replaced = fields.get("supersedes")
        least = NEAR_DUPLICATE if replaced else 0
        like = self._similar(fields).items()
        return [each for each, score in like if score >= least and each.id != replaced]

    def _found(self, records: list[Record]) -> Values:
        text = listing(self._store, records, LINE_BUDGET * len(records))
        return {"results": list(map(described, records)), "text": text}


def _reasons(recall: Recall) -> list[str]:
    lines = recall.result.explain()
    lines += [f"{record.id}: left out, as it has expired" for record in recall.expired]
    lines += [f"The category {name} is off." for name in FOLDERS if name not in recall.categories]
    if not is_recall_on(recall.store.settings):
        lines.append("Prompts get nothing: retrieval.enabled is off, or max_inject is 0.")
    return [secrets.mask(line) for line in lines]
