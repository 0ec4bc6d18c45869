"""The memories about a file."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.recall.by_prompt import all_but, enabled
from memhooks.records.document_file import DocumentFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memhooks.core.event import Event
    from memhooks.core.project import Project
    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store
    from memhooks.search.results import Hit

MOST_FILES = 40


def about_file(store: Store, path: str, query: str = "", limit: int = 5) -> list[Memory]:
    """For `mem search --file`. The path may start at the current folder or at the root."""
    store.index()
    path = path.replace("\\", "/")
    root = store.project.root
    place = os.path.abspath(path) if os.path.lexists(path) else os.path.join(root, path)
    end = "/" if path.endswith("/") or os.path.isdir(place) else ""
    paths = [each + end for each in from_root(store.project, [place])]
    hits = hits_about(store, paths, query, limit + MOST_FILES)
    return current(store, hits)[:limit]


def hits_about(
    store: Store, paths: list[str], prompt: str, limit: int, only: str | None = None
) -> list[Hit]:
    if not (paths := paths[:MOST_FILES]):
        return []
    index = store.index(documents=False)  # Tool calls are many, and each prompt follows them.
    skipped = all_but([name for name in enabled(store.settings) if only in (None, name)])
    former = [old for path in paths for old in store.marks().former_paths(path)]
    return index.about_files([*paths, *former], prompt, limit, skipped)


def current(store: Store, hits: list[Hit]) -> list[Memory]:
    """The hits' memories without the expired ones. What must not be missed comes first."""
    memories = [m for m in store.memories_of(hits) if not m.is_expired(store.settings)]
    return sorted(memories, key=lambda memory: (not is_binding(memory), memory.is_outdated))


def is_binding(memory: Memory) -> bool:
    """Whether it is a high-severity constraint that is in force, and that a person has seen."""
    if isinstance(memory, DocumentFile) or memory.category != "constraint" or memory.unreviewed:
        return False
    return memory.content.get("severity") == "high" and not memory.is_outdated


def changed_files(event: Event) -> list[str]:
    """The project's files that a call changes. A draft for `mem` is none of them."""
    paths = from_root(event.project, event.tool.paths) if event.tool.changes_files else []
    return [path for path in paths if not path.startswith("_memory/local/")]


def from_root(project: Project, paths: Iterable[str]) -> list[str]:
    """The project's files among these, as memories cite them. A link counts under both names."""
    found = []
    real_root = os.path.realpath(project.root)
    for path in paths:
        spellings = ((os.path.normpath(path), project.root), (os.path.realpath(path), real_root))
        for place, root in spellings:
            if files.is_within(place, root):
                found.append(place[len(root) :].replace(os.sep, "/").strip("/"))
    return [path for path in dict.fromkeys(found) if path and not path.startswith(".git/")]
