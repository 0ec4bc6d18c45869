"""Finding the few memories that bear on a text."""

from __future__ import annotations

from memhooks.core import activity_log
from memhooks.recall.questions import category_asked_for
from memhooks.records.categories import DOCUMENT_CATEGORIES, FOLDERS
from memhooks.records.document_file import DocumentFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from memhooks.core.settings import Settings
    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store
    from memhooks.search.results import Result

CATEGORIES = (*FOLDERS, *DOCUMENT_CATEGORIES)
# A question about a category is answered from this many of its newest memories.
LISTED_FROM = 50


class Recall:
    """One search. `records` holds the records and documents that it found, the best first."""

    def __init__(
        self,
        store: Store,
        query: str,
        limit: int | None = None,
        gate: bool = True,
        only: str | None = None,
        touched: Sequence[str] = (),
    ) -> None:
        self.store = store
        self.limit = store.settings["retrieval.max_inject"] if limit is None else limit
        self.categories = [name for name in enabled(store.settings) if only in (None, name)]
        self.expired: list[Memory] = []
        # The categories that were asked for as a whole, and are listed rather than searched.
        self.listed: list[str] = []
        found = self._search(query, self.categories, gate, touched)
        asked, subject = category_asked_for(query)
        if asked := [name for name in asked if name in self.categories]:
            found = (self._search(subject, asked, gate) if subject else self._list(asked)) or found
        self.records = sorted(self._with_successors(found), key=lambda memory: memory.is_capture)

    def tally(self) -> str:
        searched = sum(map(self.store.index().count, self.categories))
        return f"Searched {searched} memories, found {len(self.records)} relevant"

    def note(self, trigger: str) -> None:
        found = [memory.id for memory in self.records]
        activity_log.note(self.store.project, "search", trigger=trigger, found=found)

    def _search(
        self, query: str, categories: list[str], gate: bool, touched: Sequence[str] = ()
    ) -> list[Memory]:
        index, skipped = self.store.index(), all_but(categories)
        asked = self.limit
        while True:
            self.result: Result = index.search(query, asked, skipped, gate, touched)
            found = self.store.memories_of(self.result.hits)
            self.expired = [memory for memory in found if memory.is_expired(self.store.settings)]
            if len(found) < asked or asked >= self.limit + len(self.expired):
                return [memory for memory in found if memory not in self.expired][: self.limit]
            asked = 2 * (self.limit + len(self.expired))

    def _list(self, categories: list[str]) -> list[Memory]:
        index = self.store.index()
        paths = [path for name in categories for path in index.in_group(name, LISTED_FROM)]
        found = [
            m for m in self.store.read_memories(paths) if not m.is_expired(self.store.settings)
        ]
        found.sort(key=lambda m: (m.is_outdated, m.is_capture, -(m.seconds("updated_at") or 0)))
        self.listed = categories if found else []
        return found[: self.limit]

    def _with_successors(self, found: list[Memory]) -> list[Memory]:
        """Where there is room, what replaces a document stands before it."""
        paths = {memory.path for memory in found}
        ordered: dict[str, Memory] = {}
        for memory in found:
            successor = memory.successor if isinstance(memory, DocumentFile) else None
            if successor and (successor.path in paths or len(paths) < self.limit):
                paths.add(successor.path)
                ordered.setdefault(successor.path, successor)
            ordered[memory.path] = memory
        return list(ordered.values())


def is_recall_on(settings: Settings) -> bool:
    return bool(settings["retrieval.enabled"] and settings["retrieval.max_inject"])


def enabled(settings: Settings) -> list[str]:
    records = [name for name in FOLDERS if settings[f"categories.{name}.enabled"]]
    return [*records, *DOCUMENT_CATEGORIES]


def all_but(categories: Collection[str]) -> list[str]:
    return [name for name in CATEGORIES if name not in categories]
