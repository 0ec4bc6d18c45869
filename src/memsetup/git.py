"""What the generator asks of git. Standard library only: the build hook uses this too."""

import os
from collections.abc import Iterable
from pathlib import Path

from memhooks.api import Git, GitError

# For repositories that we make: none of the user's config, and the same commit id every time.
SCRATCH = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    # They take in the template's commits, and git cannot mix two kinds of hash.
    "GIT_DEFAULT_HASH": "sha1",
    **{
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (("NAME", "memsetup"), ("EMAIL", ""), ("DATE", "2000-01-01T00:00Z"))
    },
}
# Before version 2.32, git reads the user's config despite GIT_CONFIG_GLOBAL.
NO_HOME = {"HOME": os.devnull, "XDG_CONFIG_HOME": os.devnull}


def git(
    folder: Path, *arguments: str | Path, scratch: bool = False, timeout: float | None = None
) -> str:
    runner = Git(str(folder), timeout, variables=SCRATCH | NO_HOME if scratch else {})
    return os.fsdecode(runner.run(*map(str, arguments)))


def ask(folder: Path, *arguments: str | Path) -> str | None:
    """Git's answer, or None where it has none."""
    try:
        return git(folder, *arguments).rstrip("\n")
    except (GitError, OSError, ValueError):  # The last two are for a name that no file can have.
        return None


def commit_everything(folder: Path) -> None:
    """Make a scratch folder a repository with one commit, ignored files included."""
    git(folder, "init", "-q", "--template=", scratch=True)
    git(folder, "add", "-A", "-f", scratch=True)
    git(folder, "commit", "-q", "--allow-empty", "-m", "Snapshot", scratch=True)


def ignored(folder: Path, paths: Iterable[str]) -> list[str]:
    """Those of the paths that git ignores; none outside git."""
    return (ask(folder, "check-ignore", "--", *paths) or "").splitlines()


def tracked(folder: Path, paths: Iterable[str]) -> list[str]:
    listed = ask(folder, "--literal-pathspecs", "ls-files", "-z", "--", *paths) or ""
    return listed.split("\0")[:-1]


def worktrees(folder: Path) -> list[Path]:
    listed = (ask(folder, "worktree", "list", "--porcelain") or "").splitlines()
    return [Path(line.removeprefix("worktree ")) for line in listed if line.startswith("worktree ")]
