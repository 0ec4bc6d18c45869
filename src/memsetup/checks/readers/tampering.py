"""Where a repository's hook code differs from a version of the template."""

import posixpath
import re
from collections.abc import Iterator

from memhooks.loader import HEADING
from memsetup.catalog import LAUNCHER, RUNTIME_FILE
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.template import SHIPPED, SOURCE, Version
from memsetup.checks.registry import Problem

_LOADER = "memhooks/loader.py"
# Which of these a project gets depends on its answers, file by file.
_CHOSEN_SINGLY = "memhooks/hosts"
_INCLUDE = re.compile(r"\{%-? include .*?%\}")


def differences(repo: Repo, version: Version) -> Iterator[Problem]:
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
    # A project gets a folder whole, or not at all.
    folders = {posixpath.dirname(path) for path in (_LOADER, *paths)} - {_CHOSEN_SINGLY}
    shipped = (path.removeprefix("src/") for path in version if path.startswith(SOURCE))
    wanted = {p for p in shipped if p.endswith(SHIPPED) and posixpath.dirname(p) in folders}
    if missing := sorted(wanted.difference(paths)):
        yield Problem(RUNTIME_FILE, 1, f"`{missing[0]}` is missing, and is a part of")


def _first_other_line(text: str, source: str) -> int:
    pairs = list(zip(text.split("\n"), source.split("\n"), strict=False))
    return next((n for n, pair in enumerate(pairs, 1) if not _is_rendered_from(*pair)), len(pairs))
