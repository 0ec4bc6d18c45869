"""Records"""

import copy
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from memhooks.features.store.record import FOLDERS, document_of, with_plain_labels
from memhooks.features.store.store import PERSONAL_ONLY
from memhooks.features.store.validation import placement_faults, record_schema
from memhooks.search.duplicates import near_duplicates
from memhooks.text import secrets
from memsetup.checks.readers.json_file import JsonFile, JsonPath, dotted
from memsetup.checks.readers.repo import PERSONAL_MEMORY, Repo
from memsetup.checks.readers.runtime_view import has_feature
from memsetup.checks.readers.schema import violations
from memsetup.checks.registry import Problem, check


@check("record-invalid", "error")
def record_invalid(repo: Repo) -> Iterator[Problem]:
    """Correct the record. Until then it is neither found nor recalled."""
    for problems in _records(repo).values():
        yield from problems


@check("record-misplaced", "error")
def record_misplaced(repo: Repo) -> Iterator[Problem]:
    """Keep a record as `ID.json` in its category's folder, and a session summary under
    _memory/local/. Elsewhere it is neither found nor recalled."""
    for file in _valid(repo):
        for fault in placement_faults(file.name, file.value):
            yield Problem(*file.at(fault.partition(":")[0]), f"{fault}.")
        if file.get("category") == PERSONAL_ONLY and not file.name.startswith(PERSONAL_MEMORY):
            yield Problem(*file.at("category"), "A session summary is personal.")


@check("record-secret", "error")
def record_secret(repo: Repo) -> Iterator[Problem]:
    """Delete the secret. If it was ever committed, revoke it too: git keeps the history."""
    for file in _records(repo):
        for path, text in _strings(file.value):
            # The store never masks an id, which is made of a masked title.
            if path != ("id",) and secrets.mask(text) != text:
                yield Problem(*file.at(*path), f"`{dotted(path)}` holds what looks like a secret.")


@check("record-id-taken", "warning")
def record_id_taken(repo: Repo) -> Iterator[Problem]:
    """Rename one of the two, in its `id` and its file name. `mem` reaches only one by that id."""
    owners: dict[str, str] = {}
    for file in _valid(repo):
        if (owner := owners.setdefault(file.get("id"), file.name)) != file.name:
            yield Problem(*file.at("id"), f"{owner} has the same id.")


@check("record-duplicate", "warning")
def record_duplicate(repo: Repo) -> Iterator[Problem]:
    """Merge the two, and retire one with `mem retire`."""
    files = _knowledge(repo)
    for original, later in near_duplicates([document_of(file.value) for file in files]):
        yield Problem(*files[later].at("title"), f"{files[original].name} says nearly the same.")


@check("record-path-dead", "warning")
def record_path_dead(repo: Repo) -> Iterator[Problem]:
    """See whether the record still holds. Then correct `related_files`, or retire the record."""
    for file in _knowledge(repo):
        for index, name in enumerate(file.items("related_files")):
            if repo.lacks(name):
                yield Problem(*file.at("related_files", index), repo.absence(name))


@lru_cache(maxsize=1)
def _records(repo: Repo) -> dict[JsonFile, list[Problem]]:
    """Each record that parses, with where it departs from the schema."""
    tops = ("_memory/", PERSONAL_MEMORY) if has_feature(repo, "store") else ()
    patterns = [f"{top}{folder}/[!.]*.json" for top in tops for folder in FOLDERS.values()]
    files = (repo.json(name) for pattern in patterns for name in repo.glob(pattern))
    return {
        file: list(violations(_as_read(file), record_schema()))
        for file in files
        if file and not file.syntax_error
    }


def _as_read(file: JsonFile) -> JsonFile:
    """The store tidies labels as it reads, so `Auth` as a tag is no fault."""
    as_read = copy.copy(file)
    if isinstance(file.value, dict):
        as_read.value = with_plain_labels(file.value)
    return as_read


def _valid(repo: Repo) -> list[JsonFile]:
    return [_as_read(file) for file, problems in _records(repo).items() if not problems]


def _knowledge(repo: Repo) -> list[JsonFile]:
    """The active records that are meant to last: no session summary, and no raw capture."""
    return [
        file
        for file in _valid(repo)
        if file.get("record_status") in (None, "active")
        and file.get("category") != PERSONAL_ONLY
        and not file.get("fact")
    ]


def _strings(value: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(item, (*path, key))
