"""Which files are a project's documents. Every prompt asks, so this only lists folders."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.settings import PERSONAL_FILE
from memhooks.documents.names import is_document, is_markdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from memhooks.core.project import Project
    from memhooks.documents.page import Page

MOST_DOCUMENTS = 5000
MOST_FOLDERS = 2000
FOLDERS_NAMED = 6
# A wildcard or a walk does not enter these, nor hidden folders. A pattern may still name them.
NOT_ENTERED = ("node_modules", "_memory", "templates", "template", "vendor", "site-packages")
SETTINGS = ("documents.paths", "documents.personal_paths")


class Library:
    """The files that the `documents.*` settings name. `report` is told what is left out."""

    def __init__(self, project: Project, report: Callable[[str], None]) -> None:
        self.project = project
        self._report = report
        self._top = project.checkout.top or project.root
        self._listings: dict[str, list[os.DirEntry[str]]] = {}
        self._paths: list[str] | None = None

    def paths(self) -> list[str]:
        if self._paths is None:
            found: dict[str, None] = {}
            for key in SETTINGS:
                for pattern in self.project.settings[key]:
                    found.update(dict.fromkeys(self._named_by(key, pattern)))
            if len(found) > MOST_DOCUMENTS or len(self._listings) >= MOST_FOLDERS:
                self._report(
                    f"the documents past the first {MOST_DOCUMENTS:,}, or past the first "
                    f"{MOST_FOLDERS:,} folders. Name fewer folders in documents.paths"
                )
            self._paths = list(found)[:MOST_DOCUMENTS]
        return self._paths

    def id_of(self, path: str) -> str:
        """A document's path from the root. One outside the repository keeps its whole path."""
        if not files.is_within(path, self._top):
            return path
        return os.path.relpath(path, self.project.root).replace(os.sep, "/")

    def counts(self) -> dict[str, int]:
        """How many documents each folder holds. This reads them, to leave out what is unfit."""
        counts: dict[str, int] = {}
        for path in self.paths():
            if self.read(path):
                folder = os.path.dirname(path)
                counts[self.id_of(folder)] = counts.get(self.id_of(folder), 0) + 1
        return counts

    def summary(self) -> str:
        """Such as "12 documents in docs/adr, 3 in .claude/memory"; empty if there are none."""
        from memhooks.text.wording import counted, some

        parts = [
            f"{count if position else counted(count, 'document')} in {folder}"
            for position, (folder, count) in enumerate(self.counts().items())
        ]
        return some(parts, FOLDERS_NAMED)

    def read(self, path: str) -> Page | None:
        """Nothing for an index, and for a file that cannot be read, which is reported."""
        from memhooks.documents.page import Page

        try:
            page = Page.read(path)
        except FileNotFoundError:
            return None
        except (OSError, MemError) as error:
            self._report(str(error))
            return None
        return None if page.is_index() else page

    def _named_by(self, key: str, pattern: str) -> list[str]:
        origin = self.project.settings.origins[key]
        spelled = pattern.strip().replace("\\", "/")
        base, parts = self._start_of(os.path.expanduser(spelled))
        boundary = self._top
        if not files.is_within(base, self._top):
            if origin != PERSONAL_FILE:
                self._report(
                    f"{pattern} in {key}: it is outside the repository. "
                    f"Only {PERSONAL_FILE} may name such a folder"
                )
                return []
            while parts and not _is_glob(parts[0]) and os.path.isdir(os.path.join(base, parts[0])):
                base = os.path.join(base, parts.pop(0))
            boundary = base
        found = list(self._matching(base, parts, boundary)) if spelled else []
        if not found and origin != "default":
            self._report(f"{pattern} in {key}: it holds no Markdown document")
        return found

    def _start_of(self, pattern: str) -> tuple[str, list[str]]:
        """The folder in which a pattern starts, and its steps from there."""
        path = os.path.normpath(os.path.join(self.project.root, pattern))
        drive = os.path.splitdrive(path)[0] + os.sep
        base = next((f for f in (self.project.root, self._top) if files.is_within(path, f)), drive)
        return base, [part for part in path[len(base) :].split(os.sep) if part]

    def _matching(self, folder: str, parts: list[str], boundary: str) -> Iterator[str]:
        """The documents that these steps reach. With none left, that is all below the folder."""
        step, *rest = parts or ["**"]
        if step == "**" and rest:
            yield from self._matching(folder, rest, boundary)
        is_name = not _is_glob(step)
        for entry in self._entries(folder):
            if not _fits(entry.name, step):
                continue
            is_link = entry.is_symlink()
            path = self._followed(entry.path, boundary) if is_link else entry.path
            if not path:
                continue
            if entry.is_dir():
                # A walk follows no link, as one may lead in a circle.
                if step == "**" and not is_link and entry.name.lower() not in NOT_ENTERED:
                    yield from self._matching(path, parts, boundary)
                elif step != "**" and (is_name or entry.name.lower() not in NOT_ENTERED):
                    yield from self._matching(path, rest, boundary)
            elif not rest and is_markdown(path) and (is_name or is_document(folder, entry.name)):
                yield path

    def _followed(self, link: str, boundary: str) -> str:
        """Where a link leads, or nothing if that is out of bounds: any branch can bring a link."""
        target, real_boundary = os.path.realpath(link), os.path.realpath(boundary)
        inner = target[len(real_boundary) :].lstrip(os.sep)
        if files.is_within(target, real_boundary) and ".git" not in inner.lower().split(os.sep):
            return os.path.normpath(os.path.join(boundary, inner)) if os.path.exists(link) else ""
        if is_markdown(link) or os.path.isdir(link):
            self._report(f"{link}: a link that leads out of {boundary} is not followed")
        return ""

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        if folder not in self._listings and len(self._listings) < MOST_FOLDERS:
            try:
                entries = [entry for entry in os.scandir(folder) if entry.name != ".git"]
            except OSError:
                entries = []
            self._listings[folder] = sorted(entries, key=lambda entry: entry.name)
        return self._listings.get(folder, [])


def _is_glob(step: str) -> bool:
    return "*" in step or "?" in step


def _fits(name: str, step: str) -> bool:
    """Letter case is ignored, so that one setting serves every file system."""
    if not _is_glob(step):
        return name.lower() == step.lower()
    if name[0] == "." and step[0] != ".":
        return False
    start, _, end = step.lower().replace("**", "*").partition("*")
    if not _is_glob(start + end) and "[" not in step:
        return name.lower().startswith(start) and name.lower().removeprefix(start).endswith(end)
    from fnmatch import fnmatchcase  # It imports `re`, which the usual patterns do without.

    return fnmatchcase(name.lower(), step.lower())
