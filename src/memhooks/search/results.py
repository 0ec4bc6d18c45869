"""What a search gives back."""

from __future__ import annotations

from .database import as_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .database import Database, Entry


class Hit:
    """A document that was found; `matched` holds the query's words that it shares."""

    # The passage that matches best, if any does.
    passage = ""
    # What ties it to a file or a command: "file", "folder", "glob", "text" or "command".
    link = ""
    # The path, glob or command that it cites or names.
    cited = ""

    def __init__(self, entry: Entry, score: float, matched: list[str]) -> None:
        self.entry = entry
        self.path = entry.path
        self.group = entry.group
        self.score = score
        self.matched = matched

    def add_passage(self, database: Database, weights: dict[str, float]) -> Hit:
        """`weights` are those of the terms that choose the passage."""
        scores = self.entry.passage_scores(weights)[1:]
        if any(scores):
            self.passage = as_text(database.passages(self.entry)[scores.index(max(scores))])
        return self


class Result:
    """`known` has the query's words that some memory holds; joined, they are a query again."""

    def __init__(
        self, hits: list[Hit], explain: Callable[[], list[str]] = list, known: Sequence[str] = ()
    ) -> None:
        self.hits = hits
        self.known = list(known)
        self._explain = explain

    def explain(self) -> list[str]:
        """Plain lines: the terms used and dropped, and what became of each top candidate."""
        return self._explain()
