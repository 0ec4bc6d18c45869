"""memsetup's config"""

from collections.abc import Iterator
from typing import Any

from memhooks.api import CONFIG_FILE, PERSONAL_FILE, flatten
from memsetup.checks.readers.json_file import JsonFile, JsonPath
from memsetup.checks.readers.names import hint
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import project_of, setup_of
from memsetup.checks.readers.schema import violations
from memsetup.checks.registry import Problem, check


@check("config-value", "error")
def config_value(repo: Repo) -> Iterator[Problem]:
    """Correct the value. The hooks use the default, or the nearest allowed number, in its place."""
    for file in _config_files(repo):
        yield from violations(file, {"type": "object"})
    for file, path, _, rule in _settings(repo):
        if rule:
            yield from violations(file, rule, path)


@check("config-key", "warning")
def config_key(repo: Repo) -> Iterator[Problem]:
    """Correct, move or remove the key. The hooks ignore it."""
    known = project_of(repo).settings.rules
    for file, path, key, rule in _settings(repo):
        if not rule:
            yield Problem(*file.at(*path), f"`{key}` is not a setting.{hint(key, known)}")
        elif rule.get("x-personal") and file.name != PERSONAL_FILE:
            yield Problem(*file.at(*path), f"`{key}` is personal: it counts in {PERSONAL_FILE}.")


def _config_files(repo: Repo) -> list[JsonFile]:
    return [file for name in (CONFIG_FILE, PERSONAL_FILE) if (file := repo.json(name))]


def _settings(repo: Repo) -> Iterator[tuple[JsonFile, JsonPath, str, dict[str, Any] | None]]:
    """Each value that the repo sets, with its dotted key and the schema's rule for it."""
    sources: list[tuple[JsonFile, JsonPath]] = [(file, ()) for file in _config_files(repo)]
    if setup := setup_of(repo):
        sources.append((setup, ("settings",)))
    for file, top in sources:
        for path in _leaves(file, top):
            for key in flatten({".".join(str(step).strip() for step in path[len(top) :]): None}):
                yield file, path, key, project_of(repo).settings.rules.get(key)


def _leaves(file: JsonFile, path: JsonPath) -> Iterator[JsonPath]:
    for key, value in file.members(*path).items():
        if isinstance(value, dict):
            yield from _leaves(file, (*path, key))
        else:
            yield (*path, key)
