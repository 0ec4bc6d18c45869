"""Running git: the one place that starts it, for the runtime and the generator."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.repository import REFTABLE_HEAD, Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from contextlib import AbstractContextManager
    from typing import IO

# None of the programs that a repository's own config can name.
GIT = ("git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
# Set while a git hook or alias runs. They would point each call at the repository that ran it, or
# change what a path means.
INHERITED_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"),
    *("GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_NAMESPACE", "GIT_PREFIX", "GIT_CONFIG"),
    *(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
)
# No lock that could outlive a kill, no patterns in paths, no fetching of what a clone lacks.
READING = {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1", "GIT_ALLOW_PROTOCOL": "none"}
NONE = "(none)"
DETACHED = "(detached)"
DEFAULT_BRANCHES = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")


class GitError(MemError):
    """Git failed, or is not installed."""


class GitTimeoutError(GitError):
    """Git was too slow."""


class Git:
    """In a hook, all calls together end within the hook's second, whatever `timeout` says."""

    def __init__(
        self, root: str, timeout: float | None = 10, variables: Mapping[str, str] = READING
    ) -> None:
        self.root = root
        self.timeout = timeout
        self._command = (*GIT, "-C", root)
        self._variables = variables

    @property
    def _environment(self) -> dict[str, str]:
        own = {name: os.environ[name] for name in os.environ if name not in INHERITED_VARIABLES}
        return {**own, **self._variables, "GIT_TERMINAL_PROMPT": "0"}

    def run(self, *arguments: str) -> bytes:
        """What git prints. A failure is a GitError, in git's own words."""
        import subprocess  # It takes as long as Python's start, and `branch` and `tip` need none.

        timeout = files.seconds_left() if files.has_deadline() else self.timeout
        if timeout and self.timeout:
            timeout = min(timeout, self.timeout)
        try:
            done = subprocess.run(
                [*self._command, *arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout,
            )
        except FileNotFoundError:
            raise GitError("git is not on PATH. Install it, then try again.") from None
        except subprocess.TimeoutExpired:
            raise GitTimeoutError(f"git {arguments[0]} had no answer in {timeout:.1f} s") from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise GitError(cause or f"git {arguments[0]} failed")
        return done.stdout

    def ask(self, *arguments: str) -> str | None:
        """Git's answer. None outside git, before the first commit, or when git is slow."""
        try:
            return self.run(*arguments).decode(errors="replace").rstrip("\n")
        except (GitError, OSError):
            return None

    def stream(
        self, *arguments: str, given: Iterable[str] = ()
    ) -> AbstractContextManager[IO[bytes]]:
        """A long answer, to be read as it comes, with no time limit. `given` are lines of input.

        Leaving by an exception or a closed generator ends git. If git fails, that is an error.
        """
        from contextlib import contextmanager

        return contextmanager(self._streamed)(arguments, given)

    def _streamed(self, arguments: tuple[str, ...], given: Iterable[str]) -> Iterator[IO[bytes]]:
        import subprocess
        from tempfile import TemporaryFile

        # Files, not pipes: git must never wait for us to write or read anything but its answer.
        with TemporaryFile() as question, TemporaryFile() as errors:
            question.write("".join(f"{line}\n" for line in given).encode())
            question.seek(0)
            with subprocess.Popen(
                [*self._command, *arguments],
                env=self._environment,
                stdin=question,
                stdout=subprocess.PIPE,
                stderr=errors,
            ) as process:
                assert process.stdout
                try:
                    yield process.stdout
                except BaseException:
                    process.kill()
                    raise
            if process.returncode:
                errors.seek(0)
                cause = " ".join(errors.read(300).decode(errors="replace").split())
                raise GitError(f"git {arguments[0]} failed in {self.root}: {cause}")

    def branch(self) -> str:
        head = Checkout(os.path.abspath(self.root)).head
        if head == REFTABLE_HEAD:
            name = self.ask("branch", "--show-current")
            return NONE if name is None else name or DETACHED
        if head.startswith("ref: "):
            return head.removeprefix("ref: ").removeprefix("refs/heads/")
        return DETACHED if head else NONE

    def tip(self, ref: str = "HEAD") -> str:
        """The commit of HEAD or of a ref's full name; empty if there is none."""
        checkout = Checkout(os.path.abspath(self.root))
        if checkout.head == REFTABLE_HEAD:
            return self.ask("rev-parse", "-q", "--verify", ref) or ""
        return checkout.tip(ref)

    def sha(self) -> str:
        return self.tip()[:10] or NONE

    def paths(self, *arguments: str) -> list[str]:
        return (self.ask(arguments[0], "-z", *arguments[1:]) or "").split("\0")[:-1]

    def modified(self, *outside: str) -> list[str] | None:
        """Changed and new files outside some folders, from the root. None with no answer."""
        git = Git(self.root, self.timeout, {**self._variables, "GIT_LITERAL_PATHSPECS": "0"})
        excluded = (f":(exclude){folder}" for folder in outside)
        status = git.ask("status", "--porcelain", "-z", "--no-renames", ".", *excluded)
        if status is None:
            return None
        prefix = f"{Checkout(os.path.realpath(self.root)).prefix}/"
        return [entry[3:].removeprefix(prefix) or "./" for entry in status.split("\0")[:-1]]

    def branch_files(self) -> list[str]:
        """What is being worked on: uncommitted files, then those that this branch has changed."""
        base = next(filter(None, map(self.tip, DEFAULT_BRANCHES)), "")
        committed = []
        if base and base != self.tip():
            options = ("--name-only", "--no-renames", "--relative")
            committed = self.paths("diff", *options, f"{base}...HEAD", "--")
        # Looking at each record of a large store would take most of the time.
        return list(dict.fromkeys([*(self.modified("_memory") or []), *committed]))

    def log(self, limit: int, since: str = "") -> list[str] | None:
        span = f"{since}..HEAD" if since else "HEAD"
        log = self.ask("log", f"-{limit}", "--format=%h %as %s", "--end-of-options", span, "--")
        return None if log is None else log.splitlines()
