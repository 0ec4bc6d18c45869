"""What has become of a branch since a checkpoint or a session noted where it stood."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.git import Git
from memhooks.text.wording import counted, one_line, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from memhooks.core.project import Project


class Branch:
    """Where nothing has moved, the answers come from git's files, and no process is started."""

    def __init__(self, project: Project, name: str = "") -> None:
        """By default, the branch that is checked out."""
        self.git = Git(project.root)
        self.name = name or self.git.branch()
        self._common = project.checkout.common
        # Outside git and on a detached HEAD, the name is a word in brackets.
        self._ref = "HEAD" if self.name.startswith("(") else f"refs/heads/{self.name}"
        self.tip = self.git.tip(self._ref)
        remotes_choice = self._lines("refs/remotes/origin/HEAD")[0].partition("/origin/")[2]
        defaults = list(filter(None, ["main", "master", "trunk", remotes_choice]))
        # The commits of the branches that work is merged into, here and on the remote.
        targets = {*defaults, *({"develop"} - {self.name})}
        refs = (f"refs/{place}/{each}" for each in targets for place in ("heads", "remotes/origin"))
        self.bases = sorted(set(map(self.git.tip, refs)) - {""})
        # Whether unrelated tasks follow one another here.
        self.is_default = self.name in defaults or self._ref == "HEAD" or not self.bases

    def names(self) -> list[str]:
        """Its name, and those that it had before, the latest first."""
        lines = reversed(self._lines(f"logs/{self._ref}"))
        renamed = (line.partition("\tBranch: renamed refs/heads/")[2].split() for line in lines)
        return [self.name, *(words[0] for words in renamed if words)]

    def has_ended(self, sha: str, bases: Sequence[str], noted_at: float) -> bool:
        """Whether it was deleted since, or had commits of its own and was merged."""
        if self.is_default or not sha.isalnum():
            return False
        if not self.tip:
            return True
        reflog = [line.partition("\t") for line in self._lines(f"logs/{self._ref}") if line]
        if _is_namesake([entry.split() for entry, _, _ in reflog], sha, noted_at):
            # Checked out again from the remote, or in another clone, it is still the same work.
            is_dropped = self.git.ask("rev-list", "-1", f"{self.tip}..{sha}")
            return bool(is_dropped) or not self._is_unmerged(sha, self.bases)
        if self.bases == list(bases) or self._is_unmerged(self.tip, self.bases):
            return False
        commits = [entry.split()[1] for entry, _, action in reflog if action.startswith("commit")]
        # A checkpoint of version 0.2.0 has no bases, so only a commit made here shows its own work.
        own = [*commits[-1:], sha] if bases else commits[-1:]
        return any(self._is_unmerged(each, bases) for each in own)

    def commits_since(self, sha: str) -> str:
        """Their number and the newest subjects; empty if there are none."""
        if not sha.isalnum() or self.tip.startswith(sha):
            return ""
        from memhooks.text.secrets import mask

        # Neither what a rebase has copied, nor what came from the default branch.
        new = ["--cherry-pick", "--right-only", f"{sha}...{self.tip}"]
        new += [] if self.is_default else ["--no-merges", "--not", *self.bases]
        subjects = (self.git.ask("log", "-99", "--format=%s", *new) or "").splitlines()
        shown = [f'"{one_line(mask(subject), 60)}"' for subject in subjects if subject]
        return f"{counted(len(shown), 'commit')}: {some(shown, 3)}" if shown else ""

    def _is_unmerged(self, sha: str, bases: Sequence[str]) -> bool:
        return not any(self._is_in(base, sha) for base in bases if base.isalnum())

    def _is_in(self, base: str, sha: str) -> bool:
        """A squash leaves the commits out of the base, but the base has had their files."""
        if self.git.ask("merge-base", "--is-ancestor", sha, base) is not None:
            return True
        changed = self.git.paths("diff", "--name-only", "--no-renames", f"{base}...{sha}", "--")
        own = self._versions("diff", f"{base}...{sha}", changed) if changed else set()
        return bool(own) and own <= self._versions("log", f"{sha}..{base}", changed)

    def _versions(self, command: str, commits: str, paths: list[str]) -> set[str]:
        """Each content that these commits give to a file, with its path."""
        form = ("--raw", "--no-abbrev", "--no-renames", "--format=")
        lines = (self.git.ask(command, *form, commits, "--", *paths) or "").splitlines()
        return {line.split(" ", 3)[3] for line in lines if line.startswith(":")}

    def _lines(self, name: str) -> list[str]:
        path = os.path.join(self._common, name)
        return files.read_lines(path, "replace") if os.path.isfile(path) else [""]


def _is_namesake(reflog: list[list[str]], sha: str, noted_at: float) -> bool:
    """Whether the branch was made anew. An entry is: old commit, new commit, ..., time, zone."""
    if not reflog or reflog[0][0].strip("0"):
        return False
    return int(reflog[0][-2]) > noted_at or not any(entry[1].startswith(sha) for entry in reflog)
