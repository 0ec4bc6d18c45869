"""What the commits did to files, read from the newest only as far back as a question needs."""

from __future__ import annotations

import math
from collections import Counter

from memhooks.staleness.history import RENAMES, Change, History
from memhooks.staleness.tree import Tree, with_folders


class FilesLog:
    def __init__(self, history: History, now: Tree) -> None:
        self._history = history
        self._now = now
        self._unread = history.changes("-c", *RENAMES)
        self._read_back_to = math.inf
        # blob: the newest commit that wrote it. Moving a file does not write it.
        self._writers: dict[str, str] = {}
        # path: (the newest commit that took it away, where it went), newest first
        self._removals: dict[str, tuple[str, str]] = {}
        # The same files, with their folders.
        self._removed: set[str] = set()

    def writer(self, path: str) -> str:
        """The commit that last wrote a file of the head; empty if that is the oldest one."""
        blob = self._history.files[path]
        while blob not in self._writers and self._read_one():
            pass
        return self._writers.get(blob, "")

    def fate(self, path: str, since: float) -> tuple[str, str]:
        """(the last commit that moved or deleted a file or a folder, the last path that it had).

        A folder has moved if most files that left it `since` that time are in one other folder.
        """
        while path not in self._removed and self._read_one():
            pass
        if path in self._removals or path not in self._removed:
            return self._file_fate(path)
        while self._read_back_to >= since and self._read_one():
            pass
        left = {
            file: commit
            for file, (commit, _) in self._removals.items()
            if path in with_folders(file)
        }
        commits, last = self._history.commits, next(iter(left.values()))
        since = min(since, commits[last].seconds)
        rests = [file[len(path) :] for file in left if commits[left[file]].seconds >= since]
        ends = ((rest, self._file_fate(path + rest)[1]) for rest in rests)
        targets = Counter(
            end.removesuffix(rest) for rest, end in ends if end in self._now and end.endswith(rest)
        )
        return last, next((each for each in targets if 2 * targets[each] > len(rests)), path)

    def _file_fate(self, file: str) -> tuple[str, str]:
        commit, seen = "", set()
        while file not in self._now and file not in seen:
            seen.add(file)
            while file not in self._removals and self._read_one():
                pass
            commit, target = self._removals.get(file, (commit, ""))
            file = target or file
        return commit, file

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
                self._removed.update(with_folders(change.old_path))
        self._read_back_to = self._history.commits[commit].seconds if commit else 0
        return bool(commit)


def _only_ones(paths: list[str]) -> dict[str, str]:
    """The paths by file name, for the names that only one of them has."""
    names = list(map(_name, paths))
    counts = Counter(names)
    return {name: path for name, path in zip(names, paths) if counts[name] == 1}


def _name(path: str) -> str:
    return path.rpartition("/")[2].lower()


def _namesake(deletion: Change, deleted: dict[str, str], added: dict[str, str]) -> str:
    """Git misses a move that also rewrites most of the file. The same name gives it away."""
    name = _name(deletion.old_path)
    return added.get(name, "") if name in deleted else ""
