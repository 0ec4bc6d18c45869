"""Running git. Standard library only: the build hook uses this too."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from memsetup.errors import SetupError

# Set while a git hook runs. They would point every call at the repository that ran the hook.
REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")

# For repositories that we make: none of the user's config, and the same commit id every time.
SCRATCH = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{
        f"GIT_{role}_{field}": value
        for role in ("AUTHOR", "COMMITTER")
        for field, value in (("NAME", "memsetup"), ("EMAIL", ""), ("DATE", "2000-01-01T00:00Z"))
    },
}
# Before version 2.32, git reads the user's config despite GIT_CONFIG_GLOBAL.
NO_HOME = {"HOME": os.devnull, "XDG_CONFIG_HOME": os.devnull}


class GitError(SetupError):
    """Git failed, or is not installed."""


def git(
    folder: Path, *arguments: str | Path, scratch: bool = False, timeout: float | None = None
) -> str:
    environment = {
        key: value for key, value in os.environ.items() if key not in REPOSITORY_VARIABLES
    }
    try:
        done = subprocess.run(
            # A repository's own config can name a program as its file system monitor.
            ["git", "-C", folder, "-c", "core.fsmonitor=false", *arguments],
            env={
                **environment,
                **(SCRATCH | NO_HOME if scratch else {}),
                "GIT_TERMINAL_PROMPT": "0",
            },
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
        )
    except FileNotFoundError:
        raise GitError("git is not on PATH. Install it, then try again.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git {arguments[0]} had no answer in {timeout} seconds") from None
    if done.returncode:
        raise GitError(os.fsdecode(done.stderr).strip() or f"git {arguments[0]} failed")
    return os.fsdecode(done.stdout)


def ask(folder: Path, *arguments: str | Path) -> str | None:
    """Git's answer, or None where it has none."""
    try:
        return git(folder, *arguments).rstrip("\n")
    except GitError:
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


def top_level(folder: Path) -> Path | None:
    existing = next(path for path in (folder, *folder.parents) if path.is_dir())
    top = ask(existing, "rev-parse", "--show-toplevel")
    return Path(top) if top else None
