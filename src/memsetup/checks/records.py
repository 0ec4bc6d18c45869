"""Records"""

from collections.abc import Iterator

from memhooks.api import (
    DUPLICATE_SHARE,
    PERSONAL_ONLY,
    SAME,
    Record,
    both_hold,
    is_glob,
    near_duplicates,
    placement_faults,
    relation,
    secrets,
)
from memsetup.checks.readers.json_file import JsonFile, dotted
from memsetup.checks.readers.record_files import records_of
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.runtime_view import personal_folders
from memsetup.checks.registry import Problem, check


@check("record-invalid", "error")
def record_invalid(repo: Repo) -> Iterator[Problem]:
    """Correct the record. Until then, searches do not find it and the model is not shown it."""
    yield from records_of(repo).faults


@check("record-misplaced", "error")
def record_misplaced(repo: Repo) -> Iterator[Problem]:
    """Name the file `ID.json` and put it directly in its category's folder, such as
    _memory/decisions/. A session summary goes in your personal folder, which `mem where` prints.
    A record in any other place is never read."""
    yield from records_of(repo).strays
    for file in records_of(repo).valid:
        for fault in placement_faults(file.name, file.value):
            yield Problem(*file.at(fault.partition(":")[0]), f"{fault}.")
        is_summary = file.value["category"] == PERSONAL_ONLY
        if is_summary and not file.name.startswith(personal_folders(repo)):
            yield Problem(*file.at("category"), "A session summary is personal.")


@check("record-secret", "error")
def record_secret(repo: Repo) -> Iterator[Problem]:
    """Delete the secret. If it was ever committed, revoke it too, because git keeps the history.
    If it is no secret, run `sh .claude/hooks/mem not-secret VALUE`."""
    for file in records_of(repo).written:
        for path, secret in secrets.find_all(file.value):
            # The store never masks an id, which is made of a masked title.
            if path != ("id",):
                cause = f"`{dotted(path)}` holds what looks like a secret: {secret.kind}."
                yield Problem(*file.at(*path), secrets.mask(cause))


@check("record-id-taken", "warning")
def record_id_taken(repo: Repo) -> Iterator[Problem]:
    """Rename one of the two records, in its `id` and its file name. Until then, `mem` can reach
    only one of them."""
    owners: dict[str, str] = {}
    for file in records_of(repo).valid:
        if (owner := owners.setdefault(file.value["id"], file.name)) != file.name:
            yield Problem(*file.at("id"), f"{owner} has the same id.")


@check("record-duplicate", "warning")
def record_duplicate(repo: Repo) -> Iterator[Problem]:
    """Run `mem review`, which offers to retire one of the two or to keep both."""
    files = _knowledge(repo)
    records = [Record(file.name, file.value, private=False) for file in files]
    for original, later in near_duplicates(record.document() for record in records):
        pair = records[later], records[original]
        if relation(*pair, DUPLICATE_SHARE) == SAME and not both_hold(*pair):
            cause = f"{files[original].name} says nearly the same."
            yield Problem(*files[later].at("title"), cause)


@check("record-path-dead", "warning")
def record_path_dead(repo: Repo) -> Iterator[Problem]:
    """If the record still holds, correct `related_files`; `mem confirm ID` does that for a file
    that git saw renamed. If it no longer holds, run `mem retire ID`."""
    cited = [
        (file, index, name)
        for file in _knowledge(repo)
        for index, name in enumerate(file.items("related_files"))
        if not is_glob(name)
    ]
    lacking = repo.lacking(name for _, _, name in cited)
    for file, index, name in cited:
        if name in lacking:
            yield Problem(*file.at("related_files", index), repo.absence(name))


def _knowledge(repo: Repo) -> list[JsonFile]:
    """The active records that are meant to last: no session summary, and no raw capture."""
    return [
        file
        for file in records_of(repo).valid
        if file.value.get("record_status") in (None, "active")
        and file.value["category"] != PERSONAL_ONLY
        and not file.value.get("fact")
    ]
