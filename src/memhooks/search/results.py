"""What a search gives back."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .database import Entry


class Hit:
    """A document that was found; `matched` holds the query's words that it shares."""

    __slots__ = ("entry", "matched", "path", "score")

    def __init__(self, entry: Entry, score: float, matched: list[str]) -> None:
        self.entry = entry
        self.path = entry.path
        self.score = score
        self.matched = matched

    def __repr__(self) -> str:
        return f"Hit({self.path!r}, {self.score:.2f}, {self.matched})"


class Result:
    __slots__ = ("_explain", "hits")

    def __init__(self, hits: list[Hit], explain: Callable[[], list[str]]) -> None:
        self.hits = hits
        self._explain = explain

    def explain(self) -> list[str]:
        """Plain lines: the terms used and dropped, and what became of each top candidate."""
        return self._explain()
