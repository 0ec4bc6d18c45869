"""Asking git. Outside git, before the first commit, or when git is slow, answers are empty."""

from __future__ import annotations

import subprocess

# No lock that could outlive a kill, and none of the programs that a config can name.
GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
NONE = "(none)"


class Git:
    def __init__(self, root: str, timeout: float = 10) -> None:
        self.root = root
        self.timeout = timeout

    def ask(self, *arguments: str) -> str | None:
        try:
            done = subprocess.run(
                [*GIT, "--literal-pathspecs", *arguments],
                cwd=self.root,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=self.timeout,
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
        return None if done.returncode else done.stdout.decode(errors="replace").rstrip("\n")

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

    def log(self, limit: int, since: str = "") -> list[str] | None:
        span = f"{since}..HEAD" if since else "HEAD"
        log = self.ask("log", f"-{limit}", "--format=%h %as %s", "--end-of-options", span, "--")
        return None if log is None else log.splitlines()
