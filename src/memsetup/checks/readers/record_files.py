"""The files in the folders of records, each read once and judged as the store judges it."""

import copy
import os
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from memhooks.api import (
    FILE_LIMIT,
    FOLDERS,
    file_faults,
    placement_faults,
    record_schema,
    with_plain_labels,
)
from memsetup.checks.readers.json_file import JsonFile
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import has_feature, personal_folders
from memsetup.checks.readers.schema import violations
from memsetup.checks.registry import Problem


class Records(NamedTuple):
    # Each file that parses, as it is written.
    written: list[JsonFile]
    # Those that fit the format, as the store reads them: `Auth` as a tag is `auth`.
    valid: list[JsonFile]
    faults: list[Problem]
    # Files that look like records, but lie or are named so that they are never read.
    strays: list[Problem]


@lru_cache(maxsize=1)
def records_of(repo: Repo) -> Records:
    found = Records([], [], [], [])
    tops = ("_memory/", *personal_folders(repo)) if has_feature(repo, "store") else ()
    for folder in (top + name for top in tops for name in FOLDERS.values()):
        for name, objection in sorted(_listing(repo, folder)):
            if objection:
                found.strays.append(Problem(name, 1, objection))
            elif (file := repo.json(name, FILE_LIMIT)) and not file.syntax_error:
                _judge(file, found)
    return found


def _listing(repo: Repo, folder: str, is_below: bool = False) -> Iterator[tuple[str, str]]:
    """Each JSON file's name, with why the store passes it over, if it does."""
    for entry in repo.entries(folder):
        name = f"{folder}/{entry.name}"
        if entry.is_dir(follow_symlinks=False):
            yield from _listing(repo, name, is_below=True)
        elif entry.name.lower().endswith(".json"):
            yield name, "Records in a subfolder are not read." if is_below else _objection(entry)


def _objection(entry: os.DirEntry[str]) -> str:
    if not entry.name.endswith(".json"):
        return "A record's name must end in `.json`, in lower case."
    return "" if entry.is_file(follow_symlinks=False) else "A record must be a file, not a link."


def _judge(file: JsonFile, found: Records) -> None:
    found.written.append(file)
    as_read, faults = file, ["no object"]
    if isinstance(file.value, dict):
        if (value := with_plain_labels(file.value)) != file.value:
            as_read = copy.copy(file)
            as_read.value = value
        faults = file_faults(file.name, value)
    # The store's validator is much the quicker. The other one can say on which line a fault is.
    if faults and (located := list(violations(as_read, record_schema()))):
        found.faults.extend(located)
    elif faults and faults != placement_faults(file.name, as_read.value):
        found.faults.append(Problem(file.name, 1, f"The store refuses the record: {faults[0]}."))
    else:
        found.valid.append(as_read)
