"""What git, packages and CI get of the set-up"""

from collections.abc import Iterator
from contextlib import contextmanager

from memhooks.api import PERSONAL_FILE, MemError
from memsetup.catalog import RUNTIME
from memsetup.checks.readers.repo import LOCAL_SETTINGS, PERSONAL_MEMORY, SHARED_SETTINGS, Repo
from memsetup.checks.readers.runtime_view import (
    catalog,
    essential_files,
    installation_of,
    is_set_up,
    setup_of,
)
from memsetup.checks.registry import Problem, check
from memsetup.install import ci_job

# The launcher keeps the path of this machine's Python in __pycache__.
_PERSONAL = (LOCAL_SETTINGS, PERSONAL_FILE, PERSONAL_MEMORY, f"{RUNTIME}/__pycache__/")


@check("personal-file-tracked", "error")
def personal_file_tracked(repo: Repo) -> Iterator[Problem]:
    """Run `git rm --cached FILE`, and commit. The file stays on your disk."""
    for name in repo.tracked(*_PERSONAL) if is_set_up(repo) else ():
        if name != LOCAL_SETTINGS or _has_our_hooks(repo, name):
            yield Problem(name, 1, "This file is personal, and git tracks it.")


@check("local-settings-tracked", "notice")
def local_settings_tracked(repo: Repo) -> Iterator[Problem]:
    """Move what the team shares to .claude/settings.json. Then run `git rm --cached` on this file,
    commit, and run `memsetup init`."""
    if setup_of(repo) and not _has_our_hooks(repo, LOCAL_SETTINGS) and repo.tracked(LOCAL_SETTINGS):
        cause = (
            "Git tracks this file of personal settings, so memsetup keeps its hooks out of it. "
            "A session that starts in a subfolder reads hooks only from here, and so gets none."
        )
        yield Problem(LOCAL_SETTINGS, 1, cause)


@check("setup-ignored", "warning")
def setup_ignored(repo: Repo) -> Iterator[Problem]:
    """Change that ignore line so that git takes the files, then commit them. If each person is
    meant to run `memsetup init`, add this id to `check.ignore`."""
    setup, installed = setup_of(repo), installation_of(repo)
    if not setup or (installed and installed.answers.get("local")):
        return
    shared = [SHARED_SETTINGS] if setup.get("share_hooks") else []
    by_line: dict[str, list[str]] = {}
    for name, line in repo.ignored(filter(repo.has, [*shared, *essential_files(repo)])).items():
        by_line.setdefault(line, []).append(name)
    for line, names in by_line.items():
        others = f" and {len(names) - 1} more of the set-up's" if names[1:] else ""
        cause = f"Git ignores this file{others}, because of {line}. A clone gets no working hooks."
        yield Problem(names[0], 1, cause)


@check("ignore-lines-missing", "warning")
def ignore_lines_missing(repo: Repo) -> Iterator[Problem]:
    """Add these lines to the file, or run `memsetup init`, which adds them. Build tools do not read
    the .gitignore files in memsetup's own folders."""
    if setup_of(repo):
        from memsetup.install.ignore_lines import gaps

        with _unless_unreadable(repo, "ignore lines"):
            yield from (Problem(gap.file, 1, gap.message) for gap in gaps(repo.root))


@check("ci-job-broken", "warning")
def ci_job_broken(repo: Repo) -> Iterator[Problem]:
    """Make that change, or remove the job with `memsetup update -d ci=none`. Until then, the job
    checks nothing."""
    if installation_of(repo):
        with _unless_unreadable(repo, "CI job"):
            yield from (Problem(job, 1, cause) for job, cause in ci_job.faults(repo.root))


@contextmanager
def _unless_unreadable(repo: Repo, subject: str) -> Iterator[None]:
    """The files of the user's other tools are not ours to judge."""
    try:
        yield
    except (MemError, OSError) as error:
        repo.notes.append(f"The {subject} could not be checked: {error}")


def _has_our_hooks(repo: Repo, name: str) -> bool:
    return catalog().marker in (repo.text(name) or "")
