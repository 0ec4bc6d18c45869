"""Where a repository's hook code differs from a version of the template."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from memhooks.api import HEADING
from memsetup.catalog import LAUNCHER, RUNTIME, RUNTIME_FILE
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import catalog, installation_of
from memsetup.checks.readers.template import SHIPPED, SOURCE, Version, own_version, recorded_version
from memsetup.checks.registry import Problem
from memsetup.git import ignored
from memsetup.install.place import Place

# Where the launcher remembers which Python to run.
PYTHON_NOTE = f"{RUNTIME}/__pycache__/python"
_LOADER = "memhooks/loader.py"
_INCLUDE = re.compile(r"\{%-? include .*?%\}")


def edits(repo: Repo) -> Iterator[Problem]:
    """The manifest is no witness for the hooks' code: the same commit could change both."""
    if _brings_its_own_python(repo):
        yield Problem(PYTHON_NOTE, 1, "It has the launcher run a program of this repository's.")
    if not repo.has(LAUNCHER) or not any(_differences(repo, own_version())):
        return
    installed = installation_of(repo)
    commit = installed and installed.answers.get("_commit")
    if version := installed and recorded_version(installed):
        for file, line, cause in _differences(repo, version):
            yield Problem(file, line, f"{cause} the template at {commit}.")
    else:
        repo.notes.append(
            f"This machine lacks the template's version ({commit or 'none is recorded'}), so the "
            "hooks' code was compared only with the repository's own manifest."
        )


def reason_for_doubt(repo: Repo) -> str:
    """Why the project's code cannot be shown to be the template's; empty if it can."""
    reasons = [f"{edit.file}:{edit.line}: {edit.cause}" for edit in edits(repo)]
    reasons += [f"{name}: {cause}" for name, (_, cause) in repo.unreadable.items()]
    return next(iter([*reasons, *repo.notes]), "")


def _brings_its_own_python(repo: Repo) -> bool:
    """One that git ignores, as in a virtual environment, did not come with a clone."""
    named = os.fsdecode(repo.first_line(PYTHON_NOTE)).removesuffix("\n").replace("\0", "")
    if named in ("", "none"):
        return False
    python, top = Path(named).resolve(), Place(repo.root).top
    return not os.path.isabs(named) or (python.is_relative_to(top) and not ignored(top, [named]))


def _differences(repo: Repo, version: Version) -> Iterator[Problem]:
    """A missing or unreadable file is for other checks to report."""
    for path, source in version.items():
        name = path.removeprefix("template/").removesuffix(".jinja")
        text = repo.text(name) if name == LAUNCHER else None
        if text is not None and not _is_rendered_from(text, source):
            yield Problem(name, _first_other_line(text, source), "The file differs from")
    if (text := repo.text(RUNTIME_FILE)) is not None:
        yield from _section_differences(text, version)


def _is_rendered_from(text: str, source: str) -> bool:
    """The launcher's only Jinja is an include, which finishes one line of a comment."""
    start, *rest = _INCLUDE.split(source, maxsplit=1)
    if not rest:
        return text == source
    filled = text.removeprefix(start).removesuffix(rest[0])
    return text == start + filled + rest[0] and "\n" not in filled


def _section_differences(text: str, version: Version) -> Iterator[Problem]:
    opening, *sections = text.split(HEADING)
    line, paths = opening.count("\n") + 1, []
    for section in sections:
        path, _, code = section.partition("\n")
        source = version.get(f"src/{path}")
        if source is None:
            yield Problem(RUNTIME_FILE, line + 1, f"`{path[:100]}` is no part of")
        elif code.rstrip("\n") != source.rstrip("\n"):
            at = line + 1 + _first_other_line(code, source)
            yield Problem(RUNTIME_FILE, at, f"`{path}` differs from")
        paths.append(path)
        line += section.count("\n") + 1
    # A project gets a folder whole, but for the files that the catalogue names singly, and
    # the face that only the generator uses.
    parts = (*catalog().features.values(), *catalog().agents.values())
    named = (start for part in parts for start in part.get("code", ()) if start[-1] != "/")
    optional = tuple(f"memhooks/{start}" for start in (*named, "api.py"))
    folders = {posixpath.dirname(path) for path in (_LOADER, *paths)}
    shipped = (path.removeprefix("src/") for path in version if path.startswith(SOURCE))
    wanted = {p for p in shipped if p.endswith(SHIPPED) and posixpath.dirname(p) in folders}
    if missing := sorted(p for p in wanted.difference(paths) if not p.startswith(optional)):
        yield Problem(RUNTIME_FILE, 1, f"`{missing[0]}` is missing, and is a part of")


def _first_other_line(text: str, source: str) -> int:
    pairs = list(zip(text.split("\n"), source.split("\n"), strict=False))
    return next((n for n, pair in enumerate(pairs, 1) if not _is_rendered_from(*pair)), len(pairs))
