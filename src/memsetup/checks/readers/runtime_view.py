"""The repository as memsetup's hooks see it, read by the installed runtime and never the repo's."""

import os
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from memhooks.api import ENTRY_FILES, RULES_FILE, Project, Rules, RulesFile, git_root
from memsetup.catalog import LAUNCHER, RUNTIME, RUNTIME_FILE, Catalog
from memsetup.checks.readers.json_file import JsonFile
from memsetup.checks.readers.repo import PERSONAL_MEMORY, SHARED_SETTINGS, Repo
from memsetup.checks.readers.schema import load_schema, violations
from memsetup.errors import SetupError
from memsetup.install.installation import (
    MANIFEST,
    SECOND_ANSWERS,
    USUAL_ANSWERS,
    Installation,
    find_installation,
)

SETUP_FILE = f"{RUNTIME}/setup.json"


@cache
def catalog() -> Catalog:
    return Catalog()


def is_set_up(repo: Repo) -> bool:
    """Personal settings are no sign: they stay behind on a branch from before the set-up."""
    wired = catalog().marker in (repo.text(SHARED_SETTINGS) or "")
    return wired or repo.has(SETUP_FILE) or repo.has(MANIFEST) or bool(answers_file(repo))


def nearest_set_up(folder: Path) -> Repo:
    """The one that serves a folder: as for the hooks, the nearest up to the git root."""
    top = git_root(str(folder)) or folder
    candidates = (Repo(at) for at in (folder, *folder.parents) if at.is_relative_to(top))
    if repo := next(filter(is_set_up, candidates), None):
        return repo
    raise SetupError(f"{folder} is not set up. Run `memsetup init`.")


def answers_file(repo: Repo) -> str | None:
    """Ours. Where git ignores `.claude/`, it is all that a clone has of the set-up."""
    names = (USUAL_ANSWERS, SECOND_ANSWERS)
    return next((name for name in names if "\nmemsetup:" in (repo.text(name) or "")), None)


@lru_cache(maxsize=1)
def installation_of(repo: Repo) -> Installation | None:
    """None also where the answers are damaged."""
    with suppress(SetupError, OSError, RecursionError):
        return find_installation(repo.root) if answers_file(repo) else None
    return None


def is_outdated(repo: Repo) -> bool:
    setup = setup_of(repo)
    return bool(setup and (setup.get("format") or 1) < catalog().data["format"])


def essential_files(repo: Repo) -> list[str]:
    code = [] if is_outdated(repo) else [RUNTIME_FILE]
    return [LAUNCHER, SETUP_FILE, MANIFEST, RULES_FILE, *code]


def personal_folders(repo: Repo) -> tuple[str, ...]:
    """Where personal data may lie, each with a final slash."""
    folder = project_of(repo).personal_folder
    if not folder:
        return (PERSONAL_MEMORY,)
    return PERSONAL_MEMORY, project_of(repo).shown(folder).replace(os.sep, "/") + "/"


@lru_cache(maxsize=1)
def setup_of(repo: Repo) -> JsonFile | None:
    """The repo's setup.json, if it has a sound one."""
    file = repo.json(SETUP_FILE)
    if not file or file.syntax_error or any(violations(file, load_schema("setup"))):
        return None
    return file


def has_feature(repo: Repo, feature: str) -> bool:
    setup = setup_of(repo)
    return bool(setup and feature in setup.items("features"))


@lru_cache(maxsize=1)
def project_of(repo: Repo) -> Project:
    # With no sound set-up to read, the runtime falls back to its defaults.
    return Project(str(repo.root), hooks_folder=None if setup_of(repo) else os.devnull)


@lru_cache(maxsize=1)
def rules_of(repo: Repo) -> Rules:
    return Rules(project_of(repo))


@lru_cache(maxsize=1)
def rules_files(repo: Repo) -> list[RulesFile]:
    """The repo's own instruction files: those always loaded, and those scoped to paths."""
    loaded = [file.path for file in rules_of(repo).files if not os.path.isabs(file.path)]
    names = dict.fromkeys([*loaded, *ENTRY_FILES, *repo.glob(".claude/rules/**/*.md")])
    return [RulesFile(name, text.split("\n")) for name in names if (text := repo.text(name))]
