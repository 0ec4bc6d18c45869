"""Planning the changes to a project's shared JSON files, and keeping their notes.

The note on a file that git carries goes in the answers, so that `remove` works in any clone. The
note on a personal file goes in the git folder.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from memhooks.api import files, json_edit, switch
from memsetup import git
from memsetup.catalog import RUNTIME, Catalog
from memsetup.install.entries import ALLOW_RULES, Settings, at, is_wired
from memsetup.install.installation import Installation
from memsetup.install.plan import Plan
from memsetup.install.shared_text import Had, rewritten
from memsetup.limits import read_bytes

ANSWER = "you_had"
ANSWER_LINES = re.compile(rf"^{ANSWER}:.*\n(?:[ \t].*\n)*", re.MULTILINE)
PERSONAL_NOTES = "shared-files.json"


def read_settings(file: Path, may_have_comments: bool) -> Settings:
    if may_have_comments:
        with suppress(ValueError):  # The strict reader says what is wrong, and where.
            if isinstance(value := json_edit.value_of(files.read_text(str(file))), dict):
                return value
    return files.read_object(str(file))


class SharedFiles:
    def __init__(self, plan: Plan, catalog: Catalog, installed: Installation | None) -> None:
        self.plan = plan
        self.catalog = catalog
        # Each file's new value, by its path from the project's root.
        self.wanted: dict[str, Settings] = {}
        folder = plan.place.own_folder
        self._notes_file = folder / PERSONAL_NOTES if folder else None
        has_notes = self._notes_file and self._notes_file.exists()
        notes = files.read_object(str(self._notes_file)) if has_notes else {}
        # What each package of a monorepo needs in the git root's settings.
        self.packages: dict[str, Settings] = notes.get("packages", {})
        self._personal: dict[str, Had] = notes.get(ANSWER, {})
        self._recorded: dict[str, Had] = dict((installed and at(installed.answers, ANSWER)) or {})

    def value(self, path: str) -> Settings:
        if path in self.wanted:
            return self.wanted[path]
        file = self.plan.root / path
        return read_settings(file, path in self.catalog.commented_files) if file.exists() else {}

    def is_wired(self, settings: Settings) -> bool:
        return is_wired(settings, self.catalog)

    def add_to_plan(self, answers_file: str | None) -> None:
        """Without an answers file, as in a removal, only the personal notes are kept."""
        others = [path for path in self.wanted if not path.endswith(switch.LOCAL_SETTINGS)]
        shared = set(others) - set(git.ignored(self.plan.root, others))
        for path, value in self.wanted.items():
            name = self.plan.place.from_top(path)
            recorded = self._recorded.pop(path, {})
            had = self._change(path, value, self._personal.pop(name, recorded))
            if had and path not in shared and self._notes_file:
                self._personal[name] = had
            elif had:
                self._recorded[path] = had
        if self._notes_file:
            notes = {ANSWER: self._personal, "packages": self.packages}
            self.plan.records[self._notes_file] = (
                files.pretty(notes).encode() if any(notes.values()) else None
            )
        if answers_file:
            self._record_in(answers_file)

    def _change(self, path: str, value: Settings, had: Had) -> Had:
        file = self.plan.root / path
        if not file.is_file():
            if self.is_wired(value):
                self.plan.write(path, files.pretty(value).encode())
            return {}
        had = had if path.endswith(switch.LOCAL_SETTINGS) else self._with_later_rules(had)
        text, had = rewritten(path, files.read_text(str(file)), value, had, self.catalog)
        if text is None and not file.is_symlink():
            self.plan.removed.append(path)
        else:
            self.plan.write(path, ("{}\n" if text is None else text).encode(), exactly=True)
        return had

    def _with_later_rules(self, had: Had) -> Had:
        """An allow rule that no installed feature brings was added by the user since."""
        setup = self.plan.root / RUNTIME / "setup.json"
        if not setup.is_file():
            return had
        named = read_bytes(setup)
        rules: list[Any] = list((at(had, "entries") or {}).get(ALLOW_RULES, []))
        for name, feature in self.catalog.features.items():
            rules += feature.get("allow", []) if f'"{name}"'.encode() not in named else []
        return {**had, "entries": {**(at(had, "entries") or {}), ALLOW_RULES: rules}}

    def _record_in(self, answers_file: str) -> None:
        plan = self.plan
        content = plan.writes.pop(answers_file, None) or (plan.root / answers_file).read_bytes()
        text = content.decode().replace("\r\n", "\n")
        if yaml.safe_load(text).get(ANSWER, {}) != self._recorded:
            lines = yaml.safe_dump({ANSWER: self._recorded}) if self._recorded else ""
            text = ANSWER_LINES.sub("", text.rstrip("\n") + "\n") + lines
        plan.write(answers_file, text.encode())
