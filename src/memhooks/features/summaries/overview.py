"""A compact view of the project as it is today. Names only: it reads none of its files."""

from __future__ import annotations

import os
from collections import Counter

from memhooks.core.git import NONE, Git
from memhooks.text.wording import counted, some

SHOWN_ENTRIES = 50


def overview(root: str) -> dict[str, str]:
    git = Git(root)
    paths = git.paths("ls-files", "--cached", "--others", "--exclude-standard")
    paths = [
        p for p in paths or sorted(os.listdir(root)) if not p.startswith((".claude", "_memory"))
    ]
    parts = {"Files": _layout(paths)}
    if (branch := git.branch()) != NONE:
        parts["Branch"] = branch
        parts["Modified"] = some(git.modified() or [], 20) or "nothing"
        parts["Latest commits"] = "\n".join(git.log(8) or ["none yet"])
    return parts


def _layout(paths: list[str]) -> str:
    """Every path if there are few; else folders, as deep as fits."""
    for depth in (20, 3, 2, 1):
        groups = Counter(_cut(path, depth) for path in paths)
        if len(groups) <= SHOWN_ENTRIES:
            break
    entries = [
        f"{p} ({counted(n, 'file')})" if p.endswith("/") else p for p, n in sorted(groups.items())
    ]
    return some(sorted(entries, key=lambda entry: "/" not in entry), SHOWN_ENTRIES) or "none"


def _cut(path: str, depth: int) -> str:
    parts = path.split("/")
    return path if len(parts) <= depth else "/".join(parts[:depth]) + "/"
