"""Where one project stands."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from memhooks.api import MemError
from memsetup.catalog import Catalog
from memsetup.checks import Finding, check_repo
from memsetup.errors import SetupError
from memsetup.git import ask
from memsetup.install import answers, gaps
from memsetup.install.bundling import portable_url
from memsetup.install.installation import Installation, edited_files, find_installation
from memsetup.install.source import Source, open_source

State = Literal["current", "behind", "ahead", "incomplete", "unknown", "not set up"]


@dataclass
class Standing:
    folder: str
    state: State = "unknown"
    profile: str | None = None
    version: str | None = None
    newest: str | None = None
    different_answers: list[str] = field(default_factory=list)
    edited_files: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Sources:
    """The source that `update` would use for each project, cloned once for all that share it."""

    def __init__(self, template: str | None, clones: ExitStack) -> None:
        self._is_given = bool(template)
        self._clones = clones
        self._default = clones.enter_context(open_source(template))
        self._opened: dict[tuple[str, bool], Source | SetupError] = {}

    def of(self, installed: Installation) -> Source:
        if self._is_given:
            return self._default
        # All that the choice between the package and the recorded source depends on.
        key = (portable_url(installed.source), self._default.includes(installed.commit))
        if key not in self._opened:
            try:
                self._opened[key] = self._clones.enter_context(open_source(None, installed))
            except SetupError as error:
                # Its first line is about one project's version, and others share this answer.
                cause = str(error).split("\n", 1)[-1]
                self._opened[key] = SetupError(f"{key[0]} is out of reach. {cause}")
        source = self._opened[key]
        if isinstance(source, SetupError):
            raise source
        return source


def standing_of(root: Path, name: str, given: dict[str, Any], sources: Sources) -> Standing:
    """What can be found out. The cause of anything less is among the notes."""
    standing = Standing(name)
    try:
        if not root.exists():
            raise SetupError("There is no such folder.")
        installed = find_installation(root) if root.is_dir() else None
        if not installed:
            return Standing(name, "not set up")
        standing.profile = str(installed.answers.get("profile", ""))
        standing.edited_files = edited_files(root)
        standing.findings = check_repo(root)
        standing.version = installed.commit
        fault = gaps.in_this_folder(installed)
        standing.notes += [fault] if fault else gaps.elsewhere(installed)
        _compare(standing, installed, given, sources.of(installed))
        if fault and standing.state != "behind":
            standing.state = "incomplete"
    except (MemError, OSError) as error:
        standing.notes.append(" ".join(str(error).split()))
    return standing


def _compare(
    standing: Standing, installed: Installation, given: dict[str, Any], source: Source
) -> None:
    standing.notes += [note for note in source.notes if "out of reach" in note]
    standing.newest = ask(source.clone, "describe", "--tags", "--always")
    commit = source.resolve(installed.commit)
    if not commit:
        raise SetupError(f"{source.url} lacks this project's version.")
    wanted = answers.checked(given, installed.answers, Catalog(source.clone)) if given else {}
    standing.different_answers = [
        key for key, value in wanted.items() if not _same(key, value, installed.answers.get(key))
    ]
    is_older = commit != source.resolve("HEAD") and source.includes(commit)
    if is_older or standing.different_answers:
        standing.state = "behind"
    else:
        standing.state = "current" if source.includes(commit) else "ahead"


def _same(key: str, wanted: Any, recorded: Any) -> bool:
    if key == "features" and isinstance(wanted, list) and isinstance(recorded, list):
        return set(map(str, wanted)) == set(map(str, recorded))  # Copier records its own order.
    return bool(wanted == recorded)
