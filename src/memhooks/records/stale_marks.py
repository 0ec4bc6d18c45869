"""What the last check found, for hooks to read. Nothing here starts git."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.records.document_file import DocumentFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project
    from memhooks.records.document_file import Memory

DELETED, MISSING, NAME, RENAMED = "deleted", "missing", "name", "renamed"
SHOWN = 2
CACHE_LIMIT = 50_000_000


class Mark:
    """One claim that no longer holds as it is written.

    `claim` is a name, or a path from the project's root. `now` is the last path of a file that has
    moved. `commit` is empty where git knows none, as for a change that is not committed yet.
    """

    def __init__(self, kind: str, claim: str, commit: str = "", now: str = "") -> None:
        self.kind = kind
        self.claim = claim
        self.commit = commit
        self.now = now

    @property
    def is_stale(self) -> bool:
        return self.kind != RENAMED

    @property
    def text(self) -> str:
        where = f" in {self.commit[:10]}" if self.commit else ""
        if self.kind == RENAMED:
            return f"{self.claim} is now {self.now}"
        if self.kind == NAME:
            return f"`{self.claim}` left the code{where}"
        if self.kind == MISSING:
            return f"{self.claim} does not exist"
        path = f"{self.claim}, later {self.now}," if self.now else self.claim
        return f"{path} was deleted{where}" if where else f"{path} was moved or deleted"

    def as_row(self) -> list[str]:
        return [self.kind, self.claim, self.commit, self.now]

    def as_dict(self) -> dict[str, str]:
        return {**vars(self), "text": self.text}


class Marks:
    def __init__(self, project: Project, saved: dict[str, Any]) -> None:
        self._project = project
        # What the repository looked like at the check: see `refresh.stamp`.
        self.stamp: str = saved.get("stamp", "")
        # How long that check took.
        self.seconds: float = saved.get("seconds", 0)
        # Why there may be more marks than these: the clone is shallow, say, or git `has_failed`.
        self.caveat: str = saved.get("caveat", "")
        self.has_failed: bool = saved.get("failed", False)
        # a memory's key: (its version, its marks as rows)
        self._marked: dict[str, tuple[str, list[list[str]]]] = saved.get("marked", {})
        # a committed document's key: (its version, the time of the commit that last wrote it)
        self._dated: dict[str, tuple[str, float]] = saved.get("dated", {})
        # Moves and deletions that are not committed, as {old path: new path or nothing}.
        self._leaving: dict[str, str] = saved.get("leaving", {})
        # The listed paths that git does not have either, where the checkout may be sparse.
        self._untracked: list[str] = saved.get("untracked", [])

    @classmethod
    def load(cls, project: Project) -> Marks:
        return cls(project, read_cache(project, "marks.json"))

    def all(self, memory: Memory) -> list[Mark]:
        """What is on disk has the last word, as it may have changed since the check."""
        root = self._project.root
        version, rows = self._marked.get(key_of(self._project, memory), ("", []))
        missing = missing_files(self._project, memory)
        marks = [
            mark
            for mark in (Mark(*row) for row in rows)
            if (version == memory.version or _is_among(mark.claim, missing))
            and (mark.kind == NAME or not os.path.lexists(os.path.join(root, mark.claim)))
        ]
        if isinstance(memory, DocumentFile):
            return [mark for mark in marks if memory.makes_claim(mark.claim)]
        unexplained = (path for path in missing if not _is_among(path, [m.claim for m in marks]))
        return marks + [mark for path in unexplained if (mark := self._of_missing(memory, path))]

    def stale(self, memory: Memory) -> list[Mark]:
        return [mark for mark in self.all(memory) if mark.is_stale]

    def of(self, memory: Memory) -> list[str]:
        """Short phrases for the line that recalls a memory."""
        marks = self.all(memory)
        if not marks:
            return []
        from memhooks.text.wording import one_line, some

        stale = some([one_line(mark.text, 160) for mark in marks if mark.is_stale], SHOWN)
        moved = some([one_line(mark.text, 160) for mark in marks if not mark.is_stale], SHOWN)
        return list(filter(None, [stale and f"possibly stale: {stale}", moved]))

    def written_at(self, document: Memory) -> float | None:
        """When git says that it was last written. A file's own time is only that of the clone."""
        version, seconds = self._dated.get(key_of(self._project, document), ("", None))
        return seconds if version == document.version else None

    def former_paths(self, path: str) -> list[str]:
        """The paths by which memories still cite a file that has moved."""
        marks = (Mark(*row) for _, rows in self._marked.values() for row in rows)
        moves = {mark.claim: mark.now for mark in marks if not mark.is_stale} | self._leaving
        return [old + path[len(new) :] for old, new in moves.items() if _is_under(path, new)]

    def stale_through(self, commits: list[str]) -> list[str]:
        """The files of the memories that one of these commits made stale."""
        return [
            os.path.join(self._project.root, key)
            for key, (_, rows) in self._marked.items()
            if any(mark.is_stale and mark.commit in commits for mark in (Mark(*r) for r in rows))
        ]

    def _of_missing(self, memory: Memory, path: str) -> Mark | None:
        """For a listed path that is not on the disk, though no commit has taken it away."""
        if now := self._leaving.get(path):
            return Mark(RENAMED, path, now=now)
        if any(_is_under(old, path.rstrip("/")) for old in self._leaving):
            return Mark(DELETED, path)
        if may_be_sparse(self._project) and not _is_among(path, self._untracked):
            return None
        return Mark(DELETED if _is_among(path, verified_of(memory)["paths"]) else MISSING, path)


def missing_files(project: Project, memory: Memory) -> list[str]:
    """The listed paths that are not on the disk, spelled as git does."""
    return [p.replace("\\", "/").removeprefix("./") for p in memory.missing_files(project.root)]


def may_be_sparse(project: Project) -> bool:
    """If so, only git can tell a missing file from one that is left out."""
    return os.path.exists(os.path.join(project.checkout.own, "info", "sparse-checkout"))


def key_of(project: Project, memory: Memory) -> str:
    """Its file, spelled so that it outlives a move of the clone."""
    file = memory.file if isinstance(memory, DocumentFile) else memory.path
    return file.removeprefix(os.path.join(project.root, ""))


def verified_of(record: Memory) -> dict[str, Any]:
    """The `names` and `paths` that its save found in the code, and the `text_hash` it then had."""
    value = record.data.get("verified")
    given = value if isinstance(value, dict) else {}
    verified: dict[str, Any] = {"text_hash": given.get("text_hash")}
    for key in ("names", "paths"):
        verified[key] = list(map(str, given[key])) if isinstance(given.get(key), list) else []
    return verified


def cache_path(project: Project, name: str) -> str:
    return project.worktree_path("cache", name)


def read_cache(project: Project, name: str) -> dict[str, Any]:
    try:
        return files.read_object(cache_path(project, name), CACHE_LIMIT)
    except (OSError, MemError):
        return {}  # The next check writes it anew.


def _is_among(claim: str, paths: list[str]) -> bool:
    return any(path.rstrip("/") == claim.rstrip("/") for path in paths)


def _is_under(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
