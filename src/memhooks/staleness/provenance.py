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

    The oldest commit of a shallow clone seems to add every file, so it is never named.
    """
    inside = {project.shown(path): path for path in paths if files.is_within(path, project.root)}
    asked = inside if len(inside) <= MOST_FILES else {os.path.dirname(p) or "." for p in inside}
    options = ("--name-only", "--relative", "--no-renames", "--no-follow", "--no-notes")
    log = ("log", "--format=%x01%H,%P,%as,%aN", *options, "--", *asked)
    found: dict[str, dict[str, str]] = {}
    latest: dict[str, dict[str, str]] = {}
    about: dict[str, str] = {}
    is_shallow = project.checkout.common and os.path.exists(f"{project.checkout.common}/shallow")
    for field in Git(project.root, timeout=60).paths(*log) if inside else ():
        if field.startswith("\x01"):
            commit, parents, date, author = field[1:].split(",", 3)
            about = {"author": one_line(author, 100), "commit": commit, "date": date}
            if is_shallow and not parents:
                about = {}
        elif path := inside.get(field.lstrip("\n")):
            last = latest.setdefault(path, {f"last_{key}": value for key, value in about.items()})
            found[path] = last | about
    return {path: about for path, about in found.items() if about}


def sentence(about: dict[str, str]) -> str:
    first = "Added by {author} in {commit:.10} on {date}."
    last = " Last changed by {last_author} in {last_commit:.10} on {last_date}."
    is_changed = "last_commit" in about and about.get("commit") != about["last_commit"]
    told = (first if "commit" in about else "") + (last if is_changed else "")
    return told.format(**about).strip()
