"""`mem resolve`: finding the records that git could not merge, and merging them."""

from __future__ import annotations

import json
import os
import re
from typing import Any

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.records.categories import FOLDERS
from memhooks.records.lifecycle import KEPT_CHANGES, logged
from memhooks.records.merging import Merge
from memhooks.records.record import FILE_LIMIT, with_plain_labels
from memhooks.records.record_file import parsed, sides
from memhooks.records.sharing import committed_history
from memhooks.records.store import Store
from memhooks.records.validation import file_faults
from memhooks.text.json_edit import edited
from memhooks.text.secrets import mask, mask_all
from memhooks.text.wording import timestamp

Values = dict[str, Any]

SIDES = ("ours", "theirs")
OTHER_SIDE = {"ours": "theirs", "theirs": "ours"}
# Git's numbers for the version that both sides had, for ours and for theirs.
STAGES = ("1", "2", "3")
# A choice for this field holds for each field that has none of its own.
EVERY_FIELD = ""
# The name of the clash when one side has deleted the record.
WHOLE_FILE = "file"
VERSIONS_READ = 100


def resolve(store: Store, record_id: str, choices: dict[str, str]) -> list[Values]:
    """Merge one conflicted record, or all. `choices` gives a side for fields that clash.

    Each result has `id`, `file`, `resolved`, `clashes` and a `note`. Without `resolved`, the
    file is as it was.
    """
    if choices and not record_id:
        raise MemError("a choice is for one record: give its id")
    with store.lock():
        unmerged = unmerged_records(store)
        paths = dict.fromkeys([*unmerged, *_with_markers(store)])
        chosen = [path for path in paths if record_id in ("", files.stem(path))]
        if record_id and not chosen:
            store.find(record_id)  # It tells a document from a wrong id.
            raise MemError(f"{record_id} has no merge conflict. `mem resolve` finds those that do.")
        return [_Conflict(store, path, unmerged.get(path, {}), choices).result() for path in chosen]


def _own_folders(store: Store) -> list[str]:
    return [folder for folder, (private, other) in store.folders.items() if not (private or other)]


def unmerged_records(store: Store) -> dict[str, dict[str, str]]:
    """For each record that git lists as unmerged, the object name of each of its stages."""
    root, folders = store.project.root, _own_folders(store)
    stages: dict[str, dict[str, str]] = {}
    pathspecs = (f"_memory/{name}" for name in FOLDERS.values())
    for entry in Git(root).paths("ls-files", "--unmerged", "--", *pathspecs):
        facts, _, name = entry.partition("\t")
        _, blob, stage = facts.split()
        path = os.path.normpath(os.path.join(root, name))
        if os.path.dirname(path) in folders and name.endswith(".json") and not os.path.islink(path):
            stages.setdefault(path, {})[stage] = blob
    return stages


def _with_markers(store: Store) -> list[str]:
    """Markers can also have been committed, and then git no longer has the versions apart."""
    paths = (path for folder in _own_folders(store) for path in files.listing(folder, ".json"))
    return [path for path in paths if _has_markers(path)]


def _has_markers(path: str) -> bool:
    with open(path, "rb") as file:
        start = file.read(FILE_LIMIT)
    return start.startswith(b"<" * 7) or b"\n" + b"<" * 7 in start


def _is_sound(side: str) -> bool:
    """Merging line by line can break the JSON, or repeat a key and so hide one side's value."""
    objects: list[list[tuple[str, Any]]] = []
    try:
        json.loads(side.lstrip("\ufeff"), object_pairs_hook=objects.append)
    except (ValueError, RecursionError):
        return False
    return all(len(dict(pairs)) == len(pairs) for pairs in objects)


class _Conflict:
    def __init__(
        self, store: Store, path: str, stages: dict[str, str], choices: dict[str, str]
    ) -> None:
        self.store = store
        self.path = path
        self.stages = stages
        self.choices = choices
        self.git = Git(store.project.root)
        self.clashes: dict[str, Values] = {}
        self.note = ""

    def result(self) -> Values:
        resolved = False
        try:
            resolved = self._settle()
            if resolved and self.stages and not self._mark_resolved():
                self.note = "Git could not mark it as resolved: run `git add` on it."
        except (OSError, MemError) as error:
            self.note = mask(str(error))
        still_open = {name: both for name, both in self.clashes.items() if not self._side(name)}
        return {
            "id": files.stem(self.path),
            "file": self.store.project.shown(self.path),
            "resolved": resolved,
            "clashes": [{"field": name, **mask_all(both)} for name, both in still_open.items()],
            "note": self.note,
        }

    def _side(self, field: str) -> str:
        return self.choices.get(field) or self.choices.get(EVERY_FIELD, "")

    def _settle(self) -> bool:
        if self.stages and not {"2", "3"} <= self.stages.keys():
            return self._settle_deletion()
        text = files.read_text(self.path, FILE_LIMIT)
        if _has_markers(self.path):
            versions = self._marked_versions(text)
        elif self._is_ours_alone(text):
            versions = [self._stage("1"), text, self._stage("3")]
        else:
            self.store.read(self.path)  # Someone has merged it by hand, and that stands if valid.
            return True
        base, ours, theirs = map(parsed, versions)
        if ours is None or theirs is None:
            raise MemError("One side is not a JSON object, so it must be merged in an editor.")
        data = self._merged(base or {}, ours, theirs)
        if not all(map(self._side, self.clashes)):
            return False
        # Someone may have begun to merge it by hand, and git has no copy of that.
        files.write_text(self.store.project.personal_path("resolved", files.stem(self.path)), text)
        files.write_text(self.path, edited(versions[1], self._with_choices_logged(data)))
        if len({side.get("superseded_by") or "" for side in (ours, theirs)} - {""}) > 1:
            self.note = "Each side replaced it with a record of its own. Next, run `mem review`."
        return True

    def _is_ours_alone(self, text: str) -> bool:
        """For a file that it takes for binary, git writes no markers and leaves our side."""
        driver = (self.git.ask("check-attr", "merge", "--", self.path) or "").rpartition(": ")[2]
        return driver in ("unset", "binary") or parsed(text) == parsed(self._stage("2"))

    def _marked_versions(self, text: str) -> list[str]:
        """The base and both sides. They come from the file, which may have been edited since."""
        base, *marked = sides(text) or ("", "", "")
        ours, theirs = (side if _is_sound(side) else "" for side in marked)
        if not (ours or theirs):
            return ["", "", ""]
        if self.stages:
            return [self._stage("1"), ours or self._stage("2"), theirs or self._stage("3")]
        return [base or self._base_in_history(ours, theirs), ours, theirs]

    def _base_in_history(self, *both: str) -> str:
        """That of the merge which committed the markers.

        A rebase or a squash leaves no merge. Then it is the first version that had all the
        changes which both sides have logged.
        """
        ours, theirs = ((parsed(side) or {}).get("changes") or [] for side in both)
        shared, base, is_marked = [each for each in ours if each in theirs], "", True
        log = self.git.ask("log", f"-{VERSIONS_READ}", "--format=%H %P", "--", self.path) or ""
        name = self.store.project.shown(self.path)
        for commit, *parents in map(str.split, log.splitlines()):
            text = self._blob(f"{commit}:./{name}")
            is_marked = is_marked and bool(sides(text))
            if is_marked and len(parents) == 2:
                return self._blob(f"{self.git.ask('merge-base', *parents)}:./{name}")
            if (version := parsed(text)) and (version.get("changes") or []) == shared:
                base = text
        return base

    def _settle_deletion(self) -> bool:
        kept = {side: stage in self.stages for side, stage in zip(SIDES, STAGES[1:])}
        if not os.path.exists(self.path):
            return True  # Someone has chosen already.
        self.clashes[WHOLE_FILE] = {side: "changed" if kept[side] else "deleted" for side in SIDES}
        side = self._side(WHOLE_FILE)
        if side and not kept[side]:
            files.remove(self.path)
        return bool(side)

    def _merged(self, base: Values, ours: Values, theirs: Values) -> Values:
        merge = Merge(base, ours, theirs, self._side)
        if faults := self._faults(merge.data):
            # Two valid lists can add up to too many items, or to none.
            fields = [re.split(r"[:\[]", fault)[0] for fault in faults]
            merge = Merge(base, ours, theirs, self._side, indivisible=fields)
        self.clashes = merge.clashes
        if unknown := self.choices.keys() - {EVERY_FIELD, *self.clashes}:
            raise MemError(f"There is no clash in {', '.join(sorted(unknown))}.")
        if faults := self._faults(merge.data):
            raise MemError(f"It must be mended in an editor: {'; '.join(faults[:5])}")
        return merge.data

    def _faults(self, data: Values) -> list[str]:
        return file_faults(self.path, with_plain_labels(data))

    def _with_choices_logged(self, data: Values) -> Values:
        """The history keeps the value that lost, if git has it too."""
        entries = [
            {
                "date": timestamp(),
                "summary": "Chose one side of a merge conflict",
                **logged(field, both[OTHER_SIDE[self._side(field)]], both[self._side(field)]),
            }
            for field, both in self.clashes.items()
        ]
        history = [*(data.get("changes") or []), *entries][-KEPT_CHANGES:]
        data = {**data, "changes": history} if entries else data
        return {**data, "changes": committed_history(self.path, data)} if history else data

    def _stage(self, stage: str) -> str:
        if stage not in self.stages:
            return ""
        if int(self.git.run("cat-file", "-s", self.stages[stage])) > FILE_LIMIT:
            raise MemError(f"One side is larger than the limit of {FILE_LIMIT:,} bytes.")
        return self._blob(self.stages[stage])

    def _blob(self, name: str) -> str:
        return self.git.ask("cat-file", "blob", name) or ""

    def _mark_resolved(self) -> bool:
        # `mem` is approved in advance, so it must not run the repository's git hooks.
        no_hooks = ("-c", f"core.hooksPath={os.devnull}")
        return self.git.ask(*no_hooks, "add", "--force", "--", self.path) is not None
