"""memsetup's files"""

from collections.abc import Iterator

from memhooks.core.project import RULES_FILE
from memhooks.core.settings import PERSONAL_FILE
from memsetup.catalog import LAUNCHER, RUNTIME
from memsetup.checks.readers.repo import LOCAL_SETTINGS, PERSONAL_MEMORY, Repo
from memsetup.checks.readers.runtime_view import SETUP_FILE, is_set_up
from memsetup.checks.readers.schema import load_schema, violations
from memsetup.checks.registry import Problem, check
from memsetup.errors import SetupError
from memsetup.install.installation import (
    MANIFEST,
    SECOND_ANSWERS,
    USUAL_ANSWERS,
    find_installation,
    is_as_written,
    recorded_hashes,
)

# The launcher keeps the path of this machine's Python in __pycache__.
_PERSONAL = (LOCAL_SETTINGS, PERSONAL_FILE, PERSONAL_MEMORY, f"{RUNTIME}/__pycache__/")


@check("runtime-missing", "error")
def runtime_missing(repo: Repo) -> Iterator[Problem]:
    """Run `memsetup init`, which restores it, and commit it. Check that .gitignore lets it in."""
    if is_set_up(repo):
        runtime = [name for name in recorded_hashes(repo.root) if name.startswith(RUNTIME)]
        for name in (LAUNCHER, SETUP_FILE, MANIFEST, RULES_FILE, *runtime):
            if not repo.has(name):
                yield Problem(name, 1, "The hooks need this file, and it is missing.")


@check("runtime-damaged", "error")
def runtime_damaged(repo: Repo) -> Iterator[Problem]:
    """Restore the file from git, or delete it and run `memsetup init`."""
    for name, schema in ((SETUP_FILE, "setup"), (MANIFEST, "manifest")):
        if file := repo.json(name):
            yield from violations(file, load_schema(schema))


@check("runtime-edited", "warning")
def runtime_edited(repo: Repo) -> Iterator[Problem]:
    """Review the edit: hooks run with no prompt. `memsetup update` keeps it, and may meet a
    conflict. To undo it, delete the file and run `memsetup init`."""
    for name, recorded in recorded_hashes(repo.root).items():
        readable = repo.text(name) is not None
        if recorded and readable and not is_as_written(repo.root / name, recorded):
            yield Problem(name, 1, "The file differs from the one that memsetup wrote.")


@check("launcher-crlf", "error")
def launcher_crlf(repo: Repo) -> Iterator[Problem]:
    """Save it with LF line ends, and keep `mem text eol=lf` in .claude/hooks/.gitattributes."""
    if is_set_up(repo) and repo.first_line(LAUNCHER).endswith(b"\r\n"):
        yield Problem(LAUNCHER, 1, "The launcher has CRLF line ends, so every hook fails.")


@check("answers-damaged", "error")
def answers_damaged(repo: Repo) -> Iterator[Problem]:
    """Restore the file from git. `memsetup update` and `memsetup remove` need it."""
    if is_set_up(repo):
        try:
            find_installation(repo.root)
        except (SetupError, OSError, RecursionError):
            name = SECOND_ANSWERS if repo.has(SECOND_ANSWERS) else USUAL_ANSWERS
            yield Problem(name, 1, "The answers are not valid YAML: look for conflict markers.")


@check("personal-file-tracked", "error")
def personal_file_tracked(repo: Repo) -> Iterator[Problem]:
    """Run `git rm --cached` on it, and commit. The file stays on your disk."""
    if is_set_up(repo):
        for name in repo.tracked(*_PERSONAL):
            yield Problem(name, 1, "This file is personal, and git tracks it.")
