"""A copy of the set-up that is safe to run. It holds no link, so no write can lead out of it."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from memhooks.api import (
    CONFIG_FILE,
    PERSONAL_FILE,
    GitError,
    MemError,
    Project,
    activity_log,
    files,
)
from memsetup.catalog import LAUNCHER, RUNTIME
from memsetup.checks.readers.repo import LOCAL_SETTINGS
from memsetup.doctor.original import Original
from memsetup.git import commit_everything, git
from memsetup.harness import Agent

PYTHON_CACHE = f"{RUNTIME}/__pycache__/python"
MASTER = "_memory/master.md"
SECONDS_TO_ANSWER = 20


class Scratch:
    # The client that the promises are tried on.
    agent: Agent

    def __init__(self, original: Original, base: Path) -> None:
        self.original = original
        self.base = base
        self.home = base / "home"
        self.top = base / "repo"
        self.root = self.top / original.root.relative_to(original.top)
        for folder in (self.home, self.root):
            folder.mkdir(parents=True)
        if original.in_git:
            with suppress(GitError):  # A missing git has its own line.
                commit_everything(self.top)
        # Without the manifest, or the first start would miss the commands that are not copied.
        code = [f"{RUNTIME}/runtime.txt", f"{RUNTIME}/setup.json"]
        rules = [file.path for file in original.rules_files]
        for name in (LAUNCHER, PYTHON_CACHE, CONFIG_FILE, *code, *rules):
            self._copy(original.root / name)
        self.write_personal_config(learns=False)
        self.write_settings(personal=True)
        self.reset_memory()
        self.project = Project(str(self.root))

    def write(self, name: str, content: str | bytes) -> None:
        data = content.encode() if isinstance(content, str) else content
        files.write_bytes(str(self.root / name), data, durable=False)

    def commit(self, name: str) -> None:
        if (self.top / ".git").exists():
            git(self.root, "add", "-f", name, scratch=True)
            git(self.root, "commit", "-qm", "Sample", scratch=True)

    def write_settings(self, personal: bool) -> None:
        files.remove(str(self.root / LOCAL_SETTINGS))
        old, new = self.original.top.as_posix(), self.top.as_posix()
        for name, kept in self.original.entries.files.items():
            if personal or name != LOCAL_SETTINGS:
                excludes = [path.replace(old, new) for path in kept.get("claudeMdExcludes", [])]
                self.write(name, files.pretty({**kept, "claudeMdExcludes": excludes}))

    def reset_memory(self) -> None:
        """Only the files that load at a start: no records, no checkpoints and no outbox."""
        for folder in (self.root / "_memory", self.top / ".git/memsetup"):
            shutil.rmtree(folder, ignore_errors=True)
        for parts in (["master.md"], ["local", "MEMORY.md"]):
            with suppress(MemError):  # A link that the hooks refuse has its own line.
                self._copy(Path(self.original.project.memory(*parts)))
        for file in self.original.rules_files:
            if file.path.startswith("_memory/"):
                self._copy(self.original.root / file.path)

    def run(
        self,
        command: Sequence[str],
        stdin: str = "",
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> subprocess.CompletedProcess[str]:
        """A program that does not start or does not end counts as one that failed."""
        bare = {"PATH": os.environ.get("PATH", os.defpath), "HOME": str(self.home)}
        try:
            return subprocess.run(
                command,
                cwd=cwd or self.root,
                env={**bare, **(env or {})},
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=SECONDS_TO_ANSWER,
            )
        except subprocess.TimeoutExpired:
            cause = f"no answer in {SECONDS_TO_ANSWER} s"
        except OSError as error:
            cause = str(error)
        return subprocess.CompletedProcess(command, 1, "", cause)

    def take_journal(self) -> tuple[set[str], dict[str, str]]:
        """The events that reached the runtime since the last call, and the error of each."""
        ran = set(activity_log.last_runs(self.project))
        logged = activity_log.entries(self.project, activity_log.ERRORS)
        shutil.rmtree(self.project.worktree_path("last-run"), ignore_errors=True)
        files.remove(self.project.personal_path(activity_log.ERRORS))
        return ran, {entry["event"]: self.as_original(entry["error"]) for entry in logged}

    def as_original(self, message: str) -> str:
        """A message with the paths that the user can open."""
        return message.replace(str(self.top), str(self.original.top))

    def _copy(self, source: Path) -> None:
        # What cannot be read is missing for the real hooks too.
        with suppress(OSError):
            if source.is_file():
                target = self.top / source.relative_to(self.original.top)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)

    def write_personal_config(self, learns: bool) -> None:
        """Without the keys that reach outside: Graphiti's consent and command, and extra stores."""
        settings = self.original.settings
        harmless = {
            key: settings[key]
            for key, origin in settings.origins.items()
            if origin == PERSONAL_FILE and not settings.rules[key].get("x-personal")
        }
        self.write(PERSONAL_FILE, files.pretty({**harmless, "learning.enabled": learns}))


@contextmanager
def scratch_copy(original: Original) -> Iterator[Scratch]:
    # An async hook may still be writing when the client has gone.
    with tempfile.TemporaryDirectory(prefix="memsetup-", ignore_cleanup_errors=True) as base:
        yield Scratch(original, Path(base).resolve())


def last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2]
