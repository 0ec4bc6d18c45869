"""Which files are a project's documents.

Every prompt asks, and finding out takes git. So the answer is kept with what it depends on.
"""

from __future__ import annotations

import os

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.documents.names import SUFFIXES, is_readable
from memhooks.search.stamps import UNSETTLED, joint_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memhooks.core.project import Project
    from memhooks.documents.page import Page


class Library:
    """The files that the `documents.*` settings name. `report` is told what is left out."""

    def __init__(self, project: Project, report: Callable[[str], None]) -> None:
        self.project = project
        self.report = report
        # False if git was too slow for a hook, so that the list may be out of date.
        self.is_current = True
        self._top = project.checkout.top or project.root
        self._known: dict[str, Any] | None = None

    def paths(self, afresh: bool = False) -> list[str]:
        if self._known is None or afresh:
            self._known = self._listing(afresh)
            for problem in self._known.get("problems", []):
                self.report(problem)
        return list(self._known.get("paths", []))

    def is_among(self, kind: str, path: str) -> bool:
        """Whether git sees a document as "untracked", or as "ignored"."""
        if self._known is None:
            self.paths()
        return path in (self._known or {}).get(kind, [])

    def id_of(self, path: str) -> str:
        """A document's path from the root. One outside the repository keeps its whole path."""
        if not files.is_within(path, self._top):
            return path
        return os.path.relpath(path, self.project.root).replace(os.sep, "/")

    def read(self, path: str) -> Page | None:
        """Nothing for an index, and for a file that cannot be read, which is reported."""
        from memhooks.documents.page import Page

        try:
            page = Page.read(path)
        except FileNotFoundError:
            return None
        except (OSError, MemError) as error:
            self.report(str(error))
            return None
        home, is_hidden, _ = self.id_of(path).partition("/.")
        if is_hidden and not (os.path.isabs(home) or home.startswith(".")):
            page.home = f"{home}/"
        return None if page.is_index() else page

    def _listing(self, afresh: bool) -> dict[str, Any]:
        """Compares times, then names, and asks git only if both have changed."""
        settings = self.project.settings
        keys = [key for key in settings.values if key.startswith("documents.")]
        asked = [self.project.root, *([settings.origins[key], settings[key]] for key in keys)]
        path = self.project.worktree_path("cache", "documents.json")
        kept = next(files.json_lines(path), {})
        if afresh or kept.get("asked") != asked:
            kept = {}
        stamp = self._stamp(kept.get("watched", []))
        if stamp != UNSETTLED and stamp == kept.get("stamp"):
            return kept
        if not kept or self._names(kept["watched"]) != kept["names"]:
            from memhooks.core.git import GitTimeoutError
            from memhooks.documents.finding import Finder

            try:
                finder = Finder(self.project)
            except GitTimeoutError:
                self.is_current = False
                return kept
            watched = finder.watched()
            stamp = self._stamp(watched)
            kept = {"asked": asked, "paths": finder.paths, "problems": finder.problems}
            kept.update(untracked=finder.untracked(), ignored=finder.ignored())
            kept.update(watched=watched, names=self._names(watched))
        if os.path.isdir(os.path.dirname(path)):  # Only beside an index.
            from contextlib import suppress

            with suppress(OSError):
                files.write_text(path, quick_json.dumps({**kept, "stamp": stamp}), durable=False)
        return kept

    def _stamp(self, watched: list[str]) -> str:
        return joint_stamp([self._git_index(), *watched]).partition("\n")[0]

    def _names(self, watched: list[str]) -> list[object]:
        """What stays the same when only code is edited or committed."""
        names: list[object] = []
        for path in watched:
            if os.path.isdir(path):
                entries = (each for each in os.scandir(path) if not each.name.startswith("_mem"))
                own = (e for e in entries if is_readable(e.name) or not e.is_file())
                names.append(sorted(entry.name + "@" * entry.is_symlink() for entry in own))
            else:
                names.append(joint_stamp([path]))
        if os.path.isfile(self._git_index()):
            with open(self._git_index(), "rb") as index:
                tracked = index.read()
            names.append([tracked.count(f"{suffix}\0".encode()) for suffix in SUFFIXES])
        return names

    def _git_index(self) -> str:
        return os.path.join(self.project.checkout.own or self._top, "index")
