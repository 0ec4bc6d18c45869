"""Who wrote a memory, and in which commit."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.git import Git
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project

# Past this many files, git is asked about their folders: a command line has a limit.
MOST_FILES = 50


def of(project: Project, paths: list[str]) -> dict[str, dict[str, str]]:
    """For each committed file: `author`, `commit` and `date` of its first commit, and the same of
    its last one as `last_author`, `last_commit` and `last_date`. One git process serves all.
    """
    inside = {project.shown(path): path for path in paths if files.is_within(path, project.root)}
    asked = inside if len(inside) <= MOST_FILES else {os.path.dirname(p) or "." for p in inside}
    options = ("--name-only", "--relative", "--no-renames", "--no-follow", "--no-notes")
    log = ("log", "--format=%x01%H %as %aN", *options, "--", *asked)
    found: dict[str, dict[str, str]] = {}
    about: dict[str, str] = {}
    for field in Git(project.root, timeout=60).paths(*log) if inside else ():
        if field.startswith("\x01"):
            commit, date, author = field[1:].split(" ", 2)
            about = {"author": one_line(author, 100), "commit": commit, "date": date}
        elif path := inside.get(field.lstrip("\n")):
            found.setdefault(path, {f"last_{key}": value for key, value in about.items()})
            found[path].update(about)
    return found


def sentence(about: dict[str, str]) -> str:
    first = "Added by {author} in {commit:.10} on {date}."
    last = " Last changed by {last_author} in {last_commit:.10} on {last_date}."
    return (first + last * (about["commit"] != about["last_commit"])).format(**about)
