"""memsetup's files"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from memsetup.catalog import LAUNCHER
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import (
    SETUP_FILE,
    answers_file,
    essential_files,
    installation_of,
    is_outdated,
    is_set_up,
    project_of,
)
from memsetup.checks.readers.schema import load_schema, violations
from memsetup.checks.readers.tampering import edits
from memsetup.checks.registry import Problem, check
from memsetup.install.installation import MANIFEST, is_as_written, recorded_hashes

_MOST_DIFFERENCES = 10


@check("setup-outdated", "notice")
def setup_outdated(repo: Repo) -> Iterator[Problem]:
    """Run `memsetup update`. Until then, its hook entries and allow rules are not checked."""
    if is_outdated(repo):
        yield Problem(SETUP_FILE, 1, "An older memsetup made this set-up.")


@check("runtime-missing", "error")
def runtime_missing(repo: Repo) -> Iterator[Problem]:
    """Run `memsetup init`, which restores the file, and commit it. If git ignores it, first change
    that line of .gitignore."""
    if not is_set_up(repo) or _is_served_by_main_checkout(repo):
        return
    missing = [name for name in essential_files(repo) if not repo.has(name)]
    ignored = repo.ignored(missing)
    for name in missing:
        why = (
            f" Git ignores it, because of {ignored[name]}, so no clone has it."
            if name in ignored
            else ""
        )
        yield Problem(name, 1, f"The hooks need this file, and it is missing.{why}")


@check("runtime-damaged", "error")
def runtime_damaged(repo: Repo) -> Iterator[Problem]:
    """Restore the file from git, or delete it and run `memsetup init`."""
    for name, schema in ((SETUP_FILE, "setup"), (MANIFEST, "manifest")):
        if file := repo.json(name):
            yield from violations(file, load_schema(schema))


@check("runtime-edited", "warning")
def runtime_edited(repo: Repo) -> Iterator[Problem]:
    """Review the edit, because hooks run on every teammate's machine without asking. To undo it,
    delete the file and run `memsetup init`. If you keep it, a later update may meet a conflict."""
    from_template = list(islice(edits(repo), _MOST_DIFFERENCES))
    yield from from_template
    for name, recorded in recorded_hashes(repo.root).items():
        is_open = repo.text(name) is not None and all(name != each.file for each in from_template)
        if recorded and is_open and not is_as_written(repo.root / name, recorded):
            yield Problem(name, 1, "The file differs from the one that memsetup wrote.")


@check("launcher-crlf", "error")
def launcher_crlf(repo: Repo) -> Iterator[Problem]:
    """Save it with LF line ends, and keep `mem text eol=lf` in .claude/hooks/.gitattributes."""
    if is_set_up(repo) and repo.first_line(LAUNCHER).endswith(b"\r\n"):
        yield Problem(LAUNCHER, 1, "The launcher has CRLF line ends, so every hook fails.")


@check("answers-damaged", "error")
def answers_damaged(repo: Repo) -> Iterator[Problem]:
    """Restore the file from git. `memsetup update` and `memsetup remove` need it."""
    if (name := answers_file(repo)) and not installation_of(repo):
        yield Problem(name, 1, "The answers are not valid YAML: look for conflict markers.")


def _is_served_by_main_checkout(repo: Repo) -> bool:
    """A worktree has no `.claude/` of its own where git ignores that folder."""
    main = Repo(Path(project_of(repo).main_root))
    return not repo.has(SETUP_FILE) and main.has(SETUP_FILE) and bool(repo.ignored([SETUP_FILE]))
