"""An update as a commit on a branch.

It is made in a scratch worktree, from what is committed. So no uncommitted work can get into it,
and a conflict or a failure leaves nothing behind.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memhooks.api import PERSONAL_FILE, GitError, files, switch
from memsetup.catalog import Catalog
from memsetup.errors import SetupError
from memsetup.fleet.request import Outcome, Request, outcome_of
from memsetup.git import ask, git, ignored, worktrees
from memsetup.install import ci_job
from memsetup.install.installation import find_installation, require_installation
from memsetup.install.place import Place
from memsetup.install.plan import Plan
from memsetup.install.scaffold import is_ignored

PERSONAL = (switch.LOCAL_SETTINGS, PERSONAL_FILE, "_memory/local/")
SCRATCH_PREFIX = "memsetup-scratch-worktree-"


def check_name(branch: str) -> None:
    is_valid = ask(Path(), "check-ref-format", f"refs/heads/{branch}") is not None
    if not is_valid or branch.startswith("-") or branch == "HEAD":
        raise SetupError(f"--branch {branch!r}: git does not allow that name for a branch.")


def update_on_branch(root: Path, request: Request, branch: str) -> Outcome:
    top = _top_of_shared_set_up(root)
    base = _base(top, branch)
    with _worktree(top, base) as scratch:
        folder = scratch / root.relative_to(top)
        if not find_installation(folder):
            raise SetupError(
                f"{root}: commit {base[:7]}, which {branch} would build on, lacks the set-up. "
                "Commit the set-up first, or name a new branch."
            )
        plan = request.plan(folder)
        if plan.conflicts:
            return Outcome("in conflict", _conflict_advice(plan))
        _keep_to_shared_files(plan)
        plan.apply()
        plan.notes += [message for _, message in ci_job.faults(folder)]
        outcome = outcome_of(plan, request)
        if outcome.result == "unchanged":
            return outcome
        if request.dry_run:
            return Outcome("changed", f"{outcome.text}\nWould commit on {branch}.")
        commit = _commit(plan, root.relative_to(top))
    _advance(top, branch, commit)
    return Outcome("changed", f"{outcome.text}\nCommitted {commit[:7]} on {branch}.")


def _top_of_shared_set_up(root: Path) -> Path:
    answers = require_installation(root).answers
    top = Place(root).top
    if not ask(top, "rev-parse", "-q", "--verify", "HEAD"):
        raise SetupError(f"{root} is not in a git repository with a commit, so it has no branches.")
    if answers.get("local") or is_ignored(root, Catalog()):
        raise SetupError(
            f"{root}: git ignores files of this set-up, so no commit can carry its update. "
            "Update it without --branch."
        )
    return top


def _base(top: Path, branch: str) -> str:
    """The branch's tip. HEAD, if the branch is new or has been merged."""
    head = git(top, "rev-parse", "HEAD").strip()
    tip = ask(top, "rev-parse", "-q", "--verify", f"refs/heads/{branch}")
    return tip if tip and ask(top, "merge-base", tip, head) != tip else head


@contextmanager
def _worktree(top: Path, commit: str) -> Iterator[Path]:
    lock = files.Lock(str(Place(top).repository / "memsetup" / ".branch.lock"))
    with lock, tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX) as parent:
        _remove_leftovers(top)
        scratch = Path(parent).resolve() / top.name
        try:
            git(top, "worktree", "add", "-q", "--detach", scratch, commit)
            yield scratch
        except (SetupError, GitError) as error:
            raise SetupError(str(error).replace(str(scratch), str(top))) from None
        finally:
            ask(top, "worktree", "remove", "--force", scratch)


def _remove_leftovers(top: Path) -> None:
    """The scratch worktrees of updates that were killed."""
    for scratch in worktrees(top):
        if scratch.parent.name.startswith(SCRATCH_PREFIX):
            ask(top, "worktree", "remove", "--force", "--force", scratch)


def _conflict_advice(plan: Plan) -> str:
    paths = "".join(f"  {path}\n" for path in plan.conflicts)
    return f"Conflicts:\n{paths}Nothing was committed. To resolve them, update without --branch."


def _keep_to_shared_files(plan: Plan) -> None:
    paths = [*plan.writes, *plan.removed]
    shared = {path for path in paths if not any(name in path for name in PERSONAL)}
    shared -= set(ignored(plan.root, shared))
    plan.writes = {path: content for path, content in plan.writes.items() if path in shared}
    plan.removed = [path for path in plan.removed if path in shared]
    plan.notes += [f"Your edits to {path} are now only in git's history." for path in plan.saved]
    plan.saved, plan.records = {}, {}


def _commit(plan: Plan, package: Path) -> str:
    # A write goes through a link, so the file that has changed may be another.
    written = [(plan.root / path).resolve() for path in plan.writes]
    git(plan.root, "--literal-pathspecs", "add", "--", *written, *plan.removed)
    installed = require_installation(plan.root)
    subject = f"Update memsetup{f' in {package.as_posix()}' if package.parts else ''}"
    body = f"Template {installed.commit}, profile {installed.answers.get('profile')}."
    try:
        git(plan.root, "commit", "-q", "-m", subject, "-m", body)
    except GitError as error:
        raise SetupError(f"{plan.root}: git refused the commit: {error}") from None
    return git(plan.root, "rev-parse", "HEAD").strip()


def _advance(top: Path, branch: str, commit: str) -> None:
    """Git refuses where that would overwrite local work, or move another worktree's branch."""
    try:
        if ask(top, "symbolic-ref", "-q", "HEAD") == f"refs/heads/{branch}":
            git(top, "merge", "-q", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit)
        else:
            git(top, "branch", "-f", branch, commit)
    except GitError as error:
        raise SetupError(f"{top}: {branch} was left as it is: {error}") from None
