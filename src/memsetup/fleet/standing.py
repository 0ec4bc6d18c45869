"""Where one project stands."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from memhooks.core.errors import MemError
from memhooks.core.project import RULES_FILE
from memhooks.text.wording import some
from memsetup.catalog import LAUNCHER, RUNTIME, Catalog
from memsetup.checks import Finding, check_repo
from memsetup.errors import SetupError
from memsetup.fleet.sources import Sources
from memsetup.git import ask, ignored
from memsetup.install import answers
from memsetup.install.installation import (
    Installation,
    edited_files,
    find_installation,
    recorded_hashes,
)
from memsetup.install.journal import UNFINISHED, Journal
from memsetup.install.source import Source
from memsetup.install.transfer import IGNORED_SETTINGS, SHARED_SETTINGS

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
        missing = _note_gaps(standing, installed)
        _compare(standing, installed, given, sources.of(installed))
        if missing and standing.state != "behind":
            standing.state = "incomplete"
    except (SetupError, MemError, OSError) as error:
        standing.notes.append(" ".join(str(error).split()))
    return standing


def _note_gaps(standing: Standing, installed: Installation) -> bool:
    """Say what keeps the set-up from working. True if this folder itself is not whole."""
    root, notes = installed.root, standing.notes
    needed = (
        LAUNCHER,
        RULES_FILE,
        *(f"{RUNTIME}/{name}" for name in ("setup.json", "manifest.json")),
    )
    hashed = (path for path in recorded_hashes(root) if path.startswith(RUNTIME))
    missing = [path for path in dict.fromkeys([*needed, *hashed]) if not (root / path).exists()]
    is_interrupted = Journal(root).is_open()
    if is_interrupted:
        notes.append(UNFINISHED)
    elif missing:
        cause = "Git ignores them, so a clone lacks them. " if ignored(root, missing) else ""
        notes.append(
            f"The hooks need files that are missing: {some(missing, 4)}. {cause}"
            "Run `memsetup init` to restore them."
        )
    is_shared = installed.answers.get("share_hooks") and not missing
    if is_shared and ignored(root, [SHARED_SETTINGS]):
        notes.append(IGNORED_SETTINGS)
    return is_interrupted or bool(missing)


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
