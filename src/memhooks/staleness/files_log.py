"""What the commits did to files, read from the newest only as far back as a question needs."""

from __future__ import annotations

import posixpath
from collections import Counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.staleness.history import Change, History
    from memhooks.staleness.tree import Tree


class FilesLog:
    def __init__(self, history: History, now: Tree) -> None:
        self._history = history
        self._now = now
        self._unread = history.changes()
        self._order = {commit: number for number, commit in enumerate(history.commits)}
        # blob: the newest commit that wrote it. Moving a file does not write it.
        self._writers: dict[str, str] = {}
        # path: (the newest commit that took it away, where it went)
        self._removals: dict[str, tuple[str, str]] = {}

    def writer(self, path: str) -> str:
        """The commit that last wrote a file of the head; empty if that lies below the floor."""
        blob = self._history.files[path]
        while blob not in self._writers and self._read_one():
            pass
        return self._writers.get(blob, "")

    def fate(self, file: str) -> tuple[str, str]:
        """(the last commit that moved or deleted a file, the last path that it had)."""
        commit, seen = "", set()
        while file not in self._now.files and file not in seen:
            seen.add(file)
            while file not in self._removals and self._read_one():
                pass
            commit, target = self._removals.get(file, (commit, ""))
            file = target or file
        return commit, file

    def folder_fate(self, folder: str, files: list[str]) -> tuple[str, str]:
        """As `fate`. A folder has moved if most of its files are in one other folder now."""
        fates = {file[len(folder) :]: self.fate(file) for file in files}
        targets = Counter(
            path.removesuffix(rest)
            for rest, (_, path) in fates.items()
            if path in self._now.files and path.endswith(rest)
        )
        moved = [target for target, count in targets.items() if 2 * count > len(files)]
        commits = (self._removals[file][0] for file in files if file in self._removals)
        return min(commits, key=self._order.__getitem__, default=""), [*moved, folder][0]

    def ever_under(self, folder: str) -> list[str]:
        while self._read_one():
            pass
        return [path for path in self._removals if path.startswith(f"{folder}/")]

    def _read_one(self) -> bool:
        commit, changes = next(self._unread, ("", []))
        added = _only_ones([change.path for change in changes if not change.old_path])
        deleted = _only_ones([change.old_path for change in changes if not change.path])
        for change in changes:
            if change.blob != change.old_blob:
                self._writers.setdefault(change.blob, commit)
            if change.old_path not in ("", change.path):
                self._removals.setdefault(
                    change.old_path, (commit, change.path or _namesake(change, deleted, added))
                )
        return bool(commit)


def _only_ones(paths: list[str]) -> dict[str, str]:
    """The paths by file name, for the names that only one of them has."""
    counts = Counter(map(_name, paths))
    return {name: path for path in paths if counts[name := _name(path)] == 1}


def _name(path: str) -> str:
    return posixpath.basename(path).lower()


def _namesake(deletion: Change, deleted: dict[str, str], added: dict[str, str]) -> str:
    """Git misses a move that also rewrites most of the file. The same name gives it away."""
    name = _name(deletion.old_path)
    return added.get(name, "") if name in deleted else ""
