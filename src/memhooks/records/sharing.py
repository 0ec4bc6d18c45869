"""What a record of the team's may hold, since its file goes into git."""

from __future__ import annotations

import os
import re

from memhooks.core.git import Git
from memhooks.records.record import Record, texts
from memhooks.records.record_file import parsed, with_texts
from memhooks.text.secrets import mask
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from memhooks.records.store import Store

# An id of our own making, which spells the start of its record's title.
MADE_ID = r"(?i)(?<![\w-])[a-z0-9-]{1,40}-[0-9a-f]{6}(?![\w-])"
LINK_FIELDS = ("supersedes", "superseded_by")
VALUE_KEYS = ("old_value", "new_value")
# In a merge or a rebase, the other side is committed too.
REVISIONS = ("HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")


def remove_private_text(store: Store, record: Record, being_shared: Collection[str]) -> None:
    """Take out a lesson's quotes, the ids of personal records, and uncommitted history."""

    def is_personal(record_id: str) -> bool:
        folders = map(os.path.dirname, store.paths_of(record_id.lower()))
        return record_id not in being_shared and {store.folders[f][0] for f in folders} == {True}

    def without_ids(text: str) -> str:
        return re.sub(MADE_ID, lambda id: "(personal)" if is_personal(id[0]) else id[0], text)

    record.change(**{name: None for name in LINK_FIELDS if is_personal(getattr(record, name))})
    if record.is_lesson:
        lesson = {key: record.lesson[key] for key in ("source", "times") if key in record.lesson}
        record.change(evidence=None, lesson=lesson or None)
    if record.changes:
        record.change(changes=committed_history(record.path, record.data))
    record.data = with_texts(record.data, without_ids)


def committed_history(path: str, data: dict[str, Any]) -> list[dict[str, Any]]:
    """The record's changes, with only the values that git has, or that the record still says.

    Before its first commit the history holds no text, which an edit by hand would miss.
    """
    changes: list[dict[str, Any]] = data["changes"]
    unknown = {
        text
        for change in changes
        if change.get("field") != "record_status"
        for text in texts([change.get(key) for key in VALUE_KEYS])
    }
    git, name = Git(os.path.dirname(path)), os.path.basename(path)
    for revision in REVISIONS:
        if unknown and (committed := git.ask("cat-file", "blob", f"{revision}:./{name}")):
            said = texts([parsed(committed) or committed, {**data, "changes": None}])
            known = "\n".join(one_line(form) for text in said for form in (text, mask(text)))
            unknown = {text for text in unknown if one_line(text).rstrip("…") not in known}
    return [
        {
            key: value
            for key, value in change.items()
            if key not in VALUE_KEYS or unknown.isdisjoint(texts(value))
        }
        for change in changes
    ]
