"""Which of a new lesson's triggers can be trusted: real files, and a check that is seldom wrong."""

from __future__ import annotations

import functools
import os
from collections import deque

from memhooks.core.errors import MemError
from memhooks.core.git import Git
from memhooks.learning.digest import from_root
from memhooks.records import checks
from memhooks.records.record import Record
from memhooks.search import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from memhooks.core.project import Project
    from memhooks.hosts.transcript import Use
    from memhooks.hosts.transcripts import Transcript

MOST_OF_A_KIND = 8
# A check is tried on the calls of this many sessions, and stays off if it refuses more of them.
SESSIONS_TRIED, MOST_REFUSED = 30, 3
CALLS_KEPT, TEXT_KEPT = 3000, 4000
CHECK_KEYS = ("on", "match", "unless", "unless_ran")


class Triggers:
    """`past` holds the sessions up to those that are being read, oldest first."""

    def __init__(self, project: Project, repo_files: list[str], past: list[Transcript]) -> None:
        self._project = project
        self._files = [paths.normal(path) for path in repo_files]
        self._past = past[-SESSIONS_TRIED:]

    def fields(self, proposed: dict[str, Any], earlier: list[Record]) -> dict[str, Any]:
        """The record's fields: the earlier lessons' triggers, widened by the sound new ones."""
        new = {
            "related_files": filter(self._is_real, proposed.get("files", [])),
            "commands": (each for each in proposed.get("commands", []) if 0 < len(each) < 100),
            "tools": (each for each in proposed.get("tools", []) if each.split() == [each[:100]]),
        }
        fields: dict[str, Any] = {}
        for name, added in new.items():
            held = (value for record in earlier for value in record.data.get(name) or [])
            fields[name] = list(dict.fromkeys([*held, *added]))[-MOST_OF_A_KIND:]
        fields["always"] = proposed.get("always") or any(record.always for record in earlier)
        check = {key: value for key in CHECK_KEYS if (value := proposed.get("check", {}).get(key))}
        # With its files gone, a check on added text would hold in every file.
        is_adrift = check.get("on") == "added_text" and proposed.get("files")
        if checks.check_faults(check) or (is_adrift and not fields["related_files"]):
            check = {}
        fields["check"] = check or next((record.check for record in earlier if record.check), {})
        return {name: value for name, value in fields.items() if value}

    def refuses_too_much(self, fields: dict[str, Any], corrected_at: set[str]) -> bool:
        """Whether a check would have refused calls that the person let pass.

        The calls just before the turns that the lesson quotes were not accepted.
        """
        record = Record("", {"id": "", "category": "", **fields}, private=True)
        check, refused, has_run = record.check, 0, False
        try:
            for use, next_turn in self._calls:
                if use.kind != "shell":
                    has_run = False
                    is_checked = check["on"] == "added_text" and checks.covers(record, use.target)
                    fails = is_checked and bool(checks.failing_lines(check, use.new_text))
                else:
                    is_checked = check["on"] == "command" and not has_run
                    fails = is_checked and checks.fails_command(check, use.target)
                    has_run = has_run or checks.has_run(check, use.target)
                refused += fails and next_turn not in corrected_at
        except MemError:
            return True  # Its pattern is slow on real text.
        return refused > MOST_REFUSED

    def _is_real(self, glob: str) -> bool:
        wanted = paths.normal(glob)
        if not wanted.strip("*/.") or os.path.isabs(glob) or ".." in glob:
            return False
        if paths.is_glob(wanted):
            return any(paths.matches(wanted, path) for path in self._files)
        return any(f"{path}/".startswith(f"{wanted}/") for path in self._files)

    @functools.cached_property
    def _calls(self) -> deque[tuple[Use, str]]:
        return deque((call for each in self._past for call in self._accepted(each)), CALLS_KEPT)

    def _accepted(self, transcript: Transcript) -> Iterator[tuple[Use, str]]:
        """Each command and edit that worked, with the time of the person's next turn."""
        turn: dict[str, Use] = {}
        for message in transcript.messages():
            for use in message.uses:
                if use.kind in ("write", "edit"):
                    use.target = from_root(self._project, transcript.cwd, use.target)
                if use.target and use.kind in ("shell", "write", "edit"):
                    use.target, use.new_text = use.target[:TEXT_KEPT], use.new_text[:TEXT_KEPT]
                    turn[use.call_id] = use
            for result in message.results:
                if result.failed:
                    turn.pop(result.call_id, None)
            if (message.role == "user" and message.text) or any(r.said for r in message.results):
                yield from ((use, message.time) for use in turn.values())
                turn = {}
        yield from ((use, "the end") for use in turn.values())


def repo_files(project: Project) -> list[str]:
    if project.checkout.common:
        return Git(project.root).paths("ls-files", "--cached", "--others", "--exclude-standard")
    below = (os.path.join(top, name) for top, _, names in os.walk(project.root) for name in names)
    return [project.shown(path) for path in below]
