"""What a branch has changed: its commits, its files, and their lines."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from memhooks.core.errors import MemError
from memhooks.staleness.comparison import Comparison
from memhooks.staleness.history import RENAMES
from memhooks.staleness.tree import Tree

BLOBS = re.compile(r"\nindex (\w+)\.\.(\w+)")
HUNK = re.compile(r"@@ \S+ \+(\d+)")
DEEPEN = (
    " This clone is shallow: run `git fetch --unshallow`, "
    "or check out with `fetch-depth: 0` on GitHub and `GIT_DEPTH: 0` on GitLab."
)


class Edit(NamedTuple):
    """What a change did to one file. A line that has only moved or been indented is neither."""

    # By their numbers in the new file.
    added: dict[int, str]
    removed: list[str]


class Branch:
    """What HEAD has committed since it parted from `ref`. Paths are from the project's root."""

    def __init__(self, comparison: Comparison, ref: str) -> None:
        self._comparison = comparison
        history = comparison.history
        other = history.git.ask(
            "rev-parse", "-q", "--verify", "--end-of-options", ref + "^{commit}"
        )
        if not (base := other and history.git.ask("merge-base", other, history.head)):
            unknown = f"git does not know {ref}. Check the name, or fetch it."
            cause = f"{ref} and HEAD have no commit in common." if other else unknown
            raise MemError(cause + (DEEPEN if history.is_shallow else ""))
        self.commits = history.only_in(history.head, base)
        self._ends = (base, history.head)
        [self._changes] = history.differences([self._ends], *RENAMES)
        changed = {path for each in self._changes for path in (each.old_path, each.path) if path}
        self.files = set(map(comparison.from_root, changed))
        # Every path that the project had before the change, or has after it.
        self.tree = Tree(changed.union(history.files))

    def edits(self) -> dict[str, Edit]:
        """By file. A patch is matched to its file by the blobs, as git quotes some paths."""
        options = ("-r", "-p", "-U0", "--full-index", *RENAMES)
        patches = self._comparison.history.git.run("diff-tree", *options, *self._ends)
        by_blobs = {}
        for patch in patches.decode(errors="replace").split("\ndiff --git "):
            if blobs := BLOBS.search(patch):
                by_blobs[tuple(blob if blob.strip("0") else "" for blob in blobs.groups())] = patch
        return {
            self._comparison.from_root(change.path or change.old_path): _edit(patch)
            for change in self._changes
            if (patch := by_blobs.get((change.old_blob, change.blob), ""))
        }


def _edit(patch: str) -> Edit:
    added, removed, number = {}, [], 0
    for line in patch[patch.find("\n@@ ") :].split("\n"):
        if hunk := HUNK.match(line):
            number = int(hunk[1])
        elif line.startswith("+"):
            added[number] = line[1:].removeprefix("\ufeff").rstrip("\r")
            number += 1
        elif line.startswith("-"):
            removed.append(line[1:].removeprefix("\ufeff").strip())
    unmatched = Counter(removed)
    for number, line in list(added.items()):
        if unmatched[line.strip()]:
            unmatched[line.strip()] -= 1
            del added[number]
    return Edit(added, list(+unmatched))
