"""Finding the files that the `documents.*` settings name.

A wildcard reaches only what git lists, so never a submodule or an ignored file. What a pattern
names outright is read from the disk.
"""

from __future__ import annotations

import os
import re
from itertools import islice

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.git import Git, GitError, GitTimeoutError
from memhooks.core.settings import PERSONAL_FILE
from memhooks.documents.names import SUFFIXES, is_document, is_readable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.core.project import Project

MOST_DOCUMENTS = 5000
MOST_FOLDERS = 2000
# Besides the documents' own folders, a new file is noticed at once in this many of the topmost.
WATCHED_FOLDERS = 60
GIT_SECONDS_IN_A_HOOK = 0.35
SETTINGS = ("documents.paths", "documents.personal_paths")
# In a list of paths, this stands for the default list.
USUAL_PLACES = "..."
# A wildcard does not enter these, nor hidden folders. A pattern may still name them.
NOT_ENTERED = (
    *("node_modules", "bower_components", "site-packages", "vendor", "vendors", "vendored"),
    *("third[-_]?party", "3rd[-_]?party", "external", "deps", "pods", "dist", "_build"),
    *("_memory", "templates?", "fixtures", "testdata"),
)
ANY_FOLDER = rf"(?:(?!\.|(?:{'|'.join(NOT_ENTERED)})/)[^/]+/)"
# People keep text in more formats than are read.
TEXT_FORMATS = (*SUFFIXES, ".adoc", ".asciidoc", ".txt", ".org", ".html", ".pdf", ".docx", ".odt")


class Finder:
    """`paths` has the documents, and `unread` the files among them that are in other formats."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._top = project.checkout.top or project.root
        self.problems: list[str] = []
        self.paths: list[str] = []
        self.unread: list[str] = []
        self._named: list[str] = []
        # The text files that git lists, from the top, each with whether it is tracked.
        self._listed: dict[str, bool] = {}
        self._folders: set[str] = set()
        if any(project.settings[key] for key in SETTINGS):
            self._ask_git()
        for key in SETTINGS:
            self._add_setting(key)
        self.paths = list(dict.fromkeys(self.paths))
        if len(self.paths) > MOST_DOCUMENTS:
            del self.paths[MOST_DOCUMENTS:]
            self.problems.append(
                f"the documents past the first {MOST_DOCUMENTS:,}. "
                "Name fewer folders in documents.paths"
            )

    def matching(self, pattern: str, may_leave: bool = False) -> list[str]:
        """The documents that a file's name, a folder or a glob stands for."""
        spelled = os.path.expanduser(pattern.strip().replace("\\", "/"))
        path = os.path.normpath(os.path.join(self._project.root, spelled))
        start = self._project.root if files.is_within(path, self._project.root) else ""
        wildcard = re.search(r"[*?]", path[len(start) :])
        named = os.path.dirname(path[: len(start) + wildcard.end()]) if wildcard else path
        if not (may_leave or files.is_within(named, self._top)):
            raise MemError(f"it is outside the repository. Only {PERSONAL_FILE} may name that")
        self._named.append(named)
        boundary = self._top if files.is_within(named, self._top) else named
        steps = path[len(named) :].split(os.sep)
        below = "".join(map(_step_pattern, filter(None, steps)))
        fits = re.compile(rf"{below}(?:{ANY_FOLDER}*[^./][^/]*/)?", re.IGNORECASE).fullmatch
        found = []
        for folder, rest in self._files_at(named, boundary, has_wildcard=bool(wildcard)):
            if rest and not fits(f"{rest}/"):
                continue
            file = os.path.normpath(os.path.join(folder, rest))
            is_named = os.path.basename(file).lower() == os.path.basename(path).lower()
            if not is_readable(file):
                self.unread.append(file)
            elif is_named or is_document(file):
                found.append(self._followed(file, boundary))
        return list(filter(None, found))

    def untracked(self) -> list[str]:
        return [path for path in self.paths if not self._listed.get(self._from_top(path))]

    def ignored(self) -> list[str]:
        return [p for p in self.paths if self._folders and self._from_top(p) not in self._listed]

    def watched(self) -> list[str]:
        """The folders and files in which a change may change the documents."""
        topmost = sorted(self._folders, key=lambda folder: (folder.count("/"), folder))
        folders = {os.path.normpath(os.path.join(self._top, f)) for f in topmost[:WATCHED_FOLDERS]}
        for path in {*map(os.path.dirname, self.paths), *self._named}:
            while files.is_within(path, self._top) and path not in folders:
                folders.update([path] if os.path.isdir(path) else [])
                path = os.path.dirname(path) if path != self._top else ""
            folders.update([path] if path else [])
        ignores = [os.path.join(folder, ".gitignore") for folder in folders]
        ignores.append(os.path.join(self._project.checkout.common or self._top, "info", "exclude"))
        return sorted([*folders, *filter(os.path.exists, ignores)])

    def _ask_git(self) -> None:
        if not self._project.checkout.own:
            return
        git = Git(self._top, GIT_SECONDS_IN_A_HOOK if files.has_deadline() else None)
        options = ("-z", "-t", "--cached", "--others", "--exclude-standard", "--exclude=_memory/")
        try:
            rows = os.fsdecode(git.run("ls-files", *options)).split("\0")[:-1]
        except GitTimeoutError:
            raise
        except (GitError, OSError):
            return  # As outside git, the folders are walked.
        for folder in {row[2:-1].rpartition("/")[0] for row in rows}:
            while folder not in self._folders and "_memory" not in folder:
                self._folders.add(folder)
                folder = folder.rpartition("/")[0]
        texts = (row for row in rows if row.lower().endswith(TEXT_FORMATS))
        self._listed = {row[2:]: row[0] != "?" for row in sorted(texts, key=lambda row: row[2:])}

    def _add_setting(self, key: str) -> None:
        settings = self._project.settings
        usual = settings.rules[SETTINGS[0]]["default"]
        own = [pattern for pattern in settings[key] if pattern.strip() not in ("", USUAL_PLACES)]
        for pattern in [*own, *(usual if USUAL_PLACES in settings[key] else [])]:
            try:
                found = self.matching(pattern, may_leave=settings.origins[key] == PERSONAL_FILE)
                if not found and pattern not in usual:
                    raise MemError("it holds no Markdown document")
            except MemError as error:
                self.problems.append(f"{pattern} in {key}: {error}")
            else:
                self.paths += found

    def _files_at(self, named: str, boundary: str, has_wildcard: bool) -> Iterator[tuple[str, str]]:
        """Each text file at or below a path: that path as it is spelt, and the steps from there."""
        inner = f"{self._from_top(named)}/".removeprefix("/").lower()
        listed = [path for path in self._listed if f"{path}/".lower().startswith(inner)]
        for path in listed:
            yield f"{self._top}/{path[: len(inner)]}", path[len(inner) :]
        is_listed = bool(listed) or self._from_top(named) in self._folders
        if os.path.isfile(named) and not listed:
            yield named, ""
        elif os.path.isdir(named) and not (is_listed and has_wildcard):
            walk = os.walk(named) if self._followed(named, boundary) else ()
            # In a folder that git lists, only its own ignored files remain to be found.
            for folder, subfolders, names in islice(walk, 1 if is_listed else MOST_FOLDERS):
                subfolders[:] = sorted(_entered(folder, subfolders))
                self._named += [] if is_listed else [folder]
                for name in sorted(name for name in names if name.lower().endswith(TEXT_FORMATS)):
                    yield named, os.path.relpath(f"{folder}/{name}", named).replace(os.sep, "/")

    def _followed(self, path: str, boundary: str) -> str:
        """Where a path leads, or nothing if that is out of bounds: any branch can bring a link."""
        target, real_boundary = os.path.realpath(path), os.path.realpath(boundary)
        inner = target[len(real_boundary) :].lstrip(os.sep)
        if files.is_within(target, real_boundary) and ".git" not in inner.lower().split(os.sep):
            return os.path.normpath(os.path.join(boundary, inner)) if os.path.exists(path) else ""
        self.problems.append(f"{path}: a link that leads out of {boundary} is not followed")
        return ""

    def _from_top(self, path: str) -> str:
        is_inside = files.is_within(path, self._top)
        return path[len(self._top) :].replace(os.sep, "/").strip("/") if is_inside else f"//{path}"


def _step_pattern(step: str) -> str:
    """One step of a glob as a regular expression, with the slash that follows it."""
    if step == "**":
        return f"{ANY_FOLDER}*"
    signs = re.findall(r"\*+|\[[\w-]+\]|.", step)
    wildcards = {"*": "[^/]*", "?": "[^/]"}
    pattern = "".join(wildcards.get(s[0], s if len(s) > 1 else re.escape(s)) for s in signs)
    return f"(?={ANY_FOLDER}){pattern}/" if step[0] in wildcards else f"{pattern}/"


def _entered(folder: str, subfolders: list[str]) -> Iterator[str]:
    """Without vendored code and other repositories. Hidden folders are left to the pattern."""
    for name in subfolders:
        is_repository = name == ".git" or os.path.exists(os.path.join(folder, name, ".git"))
        if not is_repository and re.match(ANY_FOLDER, f"{name.lstrip('.')}/", re.IGNORECASE):
            yield name
