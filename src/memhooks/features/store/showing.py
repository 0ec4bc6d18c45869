"""One memory in full: its fields, who wrote it, and what in it no longer matches the code."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.records.saving import MARKS, PROVENANCE, described
from memhooks.records.stale_marks import Marks
from memhooks.records.store import Store
from memhooks.staleness import provenance
from memhooks.text.secrets import mask_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Checking more records than this would keep a reader waiting. The hooks' job checks them.
CHECKED_BY_A_READER = 2000


def in_full(store: Store, memory_id: str) -> dict[str, Any]:
    memory = store.find_memory(memory_id)
    marks = marks_for_a_reader(store).all(memory) if memory.status == "active" else []
    facts = {
        PROVENANCE: provenance.of(store.project, [memory.path]).get(memory.path),
        MARKS: [mark.as_dict() for mark in marks],
    }
    return {**described(memory), **mask_all({key: fact for key, fact in facts.items() if fact})}


def as_text(shown: dict[str, Any]) -> str:
    """JSON. A document's Markdown follows it, as it is written."""
    if shown["path"].endswith(".json"):
        return files.pretty(shown).rstrip()
    about = files.pretty({key: value for key, value in shown.items() if key != "content"})
    return f"{about}\n{shown['content']['text']}".rstrip()


def marks_for_a_reader(store: Store) -> Marks:
    """Up to date also where no hook runs, as in a terminal or behind `mem serve`."""
    from memhooks.staleness.checking import recent_marks

    size = sum(len(os.listdir(folder)) for folder in store.folders if os.path.isdir(folder))
    return store.use_marks(recent_marks(store)) if size <= CHECKED_BY_A_READER else store.marks()
