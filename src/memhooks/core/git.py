"""Asking git. Outside git, before the first commit, or when git is slow, answers are empty."""

from __future__ import annotations

import subprocess
from contextlib import contextmanager

from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import IO

# No lock that could outlive a kill, none of the programs that a config can name, and no fetching
# of what a partial clone lacks.
GIT = (
    *("git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"),
    *("-c", "log.showSignature=false", "-c", "protocol.allow=never"),
)
NONE = "(none)"
DEFAULT_BRANCHES = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")


class Git:
    def __init__(self, root: str, timeout: float = 10) -> None:
        self.root = root
        self.timeout = timeout

    def ask(self, *arguments: str) -> str | None:
        try:
            done = subprocess.run(
                [*GIT, *arguments],
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=self.timeout,
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
        return None if done.returncode else done.stdout.decode(errors="replace").rstrip("\n")

    @contextmanager
    def stream(self, *arguments: str, given: Iterable[str] = ()) -> Iterator[IO[bytes]]:
        """A long answer, to be read as it comes, with no time limit. `given` are lines of input.

        Leaving by an exception or a closed generator ends git. If git fails, that is an error.
        """
        from tempfile import TemporaryFile

        # Files, not pipes: git must never wait for us to write or read anything but its answer.
        with TemporaryFile() as question, TemporaryFile() as errors:
            question.write("".join(f"{line}\n" for line in given).encode())
            question.seek(0)
            with subprocess.Popen(
                [*GIT, *arguments],
                cwd=self.root,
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
                raise MemError(f"git {arguments[0]} failed in {self.root}: {cause}")

    def branch(self) -> str:
        name = self.ask("branch", "--show-current")
        return NONE if name is None else name or "(detached)"

    def sha(self) -> str:
        return self.ask("rev-parse", "-q", "--verify", "--short=10", "HEAD") or NONE

    def paths(self, *arguments: str) -> list[str]:
        return (self.ask(arguments[0], "-z", *arguments[1:]) or "").split("\0")[:-1]

    def modified(self) -> list[str] | None:
        """Changed and new files, from the root. None where git gave no answer."""
        status = self.ask("status", "--porcelain", "-z", "--no-renames", ".")
        if status is None:
            return None
        prefix = self.ask("rev-parse", "--show-prefix") or ""
        return [entry[3:].removeprefix(prefix) or "./" for entry in status.split("\0")[:-1]]

    def branch_files(self) -> list[str]:
        """What is being worked on: uncommitted files, then those that this branch has changed."""
        bases = (self.ask("for-each-ref", "--format=%(refname)", *DEFAULT_BRANCHES) or "").split()
        committed = []
        if base := next((name for name in DEFAULT_BRANCHES if name in bases), ""):
            options = ("--name-only", "--no-renames", "--relative")
            committed = self.paths("diff", *options, f"{base}...HEAD", "--")
        return list(dict.fromkeys([*(self.modified() or []), *committed]))

    def log(self, limit: int, since: str = "") -> list[str] | None:
        span = f"{since}..HEAD" if since else "HEAD"
        log = self.ask("log", f"-{limit}", "--format=%h %as %s", "--end-of-options", span, "--")
        return None if log is None else log.splitlines()
