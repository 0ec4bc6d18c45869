"""Marking stored prose that a later decision has overtaken.

Checkpoints, summaries and master.md are marked when they are shown and never rewritten, so a
reversal counts at once however it arrived, and restoring the record takes the mark away.
"""

from __future__ import annotations

import re

from memhooks.core.errors import MemError
from memhooks.core.project import feature_module
from memhooks.text import markdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project

# A link from master.md to a record. The group is the record's id.
RECORD_LINK = r"\[record\]\([\w-]{1,30}/([\w.-]{1,200})\.json\)"
LINE_OPENING = r"[ \t]*(?:(?:[-*+]|#+|\d+[.)])[ \t]+)?"


class Reversals:
    """What a set-up without records knows: none. The store's subclass knows its own."""

    def note(self, line: str) -> str:
        """A few words on why a line no longer holds; empty if it does."""
        return ""

    def of_the_team(self) -> dict[str, str]:
        """For each of the team's records that was superseded, by its id: what replaced what."""
        return {}

    def link(self, record_id: str) -> str:
        """What ties a line of master.md to an active record of the team."""
        raise MemError(f"there is no record {record_id}: this set-up keeps none")

    def marked(self, text: str, spared: tuple[str, ...] = ()) -> str:
        """Each note stands before its line's words, where no cut for length can part them.

        Lines that start with one of `spared` get none.
        """
        lines = []
        for line, fenced in markdown.with_fences(text.split("\n")):
            if note := not fenced and not line.startswith(spared) and self.note(line):
                start = len(re.findall(LINE_OPENING, line)[0])
                line = f"{line[:start]}[{note}] {line[start:]}"
            lines.append(line)
        return "\n".join(lines)


def reversals_of(project: Project) -> Reversals:
    """From the feature that listens to `TextShown` in the catalogue, if the set-up has one."""
    for feature in project.handlers("TextShown"):
        reversals: Reversals = feature_module(feature, "listeners").reversals_of(project)
        return reversals
    return Reversals()
