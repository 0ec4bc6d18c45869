"""A record's check: patterns that find the mistake in a command, or in text that an edit adds.

The functions that match raise MemError for a pattern that turns out to be slow.
"""

from __future__ import annotations

import re
from bisect import bisect

from memhooks.records import regex
from memhooks.search import paths
from memhooks.text import shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from memhooks.records.record import Record

    Check = dict[str, Any]

PATTERN_FIELDS = ("match", "unless", "unless_ran")
LONGEST_PATTERN = 500
OUR_OWN = ("_memory/", ".claude/hooks/memhooks/")
# Text that a command only prints, searches for or writes to a file, and does not run.
MENTION = (
    r"""\b(?:echo|printf|e?grep|rg|mem) ((?:"[^"]*"|'[^']*'|[^;&|\n"'<>])*)"""
    r"""|(?<!\()\bcat [^\n<]{0,200}<<-? *['"]?(\w+)(?s:(.*?))(?:\n\s*\2\b|\Z)"""
)
REMARK = r"""(?:^|\s)#.*|(?<= commit )[^\n;&|"']*(?:"[^"]*"|'[^']*')"""
GIT_OPTIONS = r'^git(?: -[Cc] (?:"[^"]*"|\S+)| --[\w-]+(?:=\S+)?)+'


def check_faults(check: Check | None) -> list[str]:
    """What is wrong with a check, including a pattern that is slow."""
    return (_form_faults(check) or _pattern_faults(check, regex.speed_fault)) if check else []


def usable_check(record: Record) -> Check:
    """The record's check, or nothing if it is faulty. A hand edit or a merge can make it so."""
    return {} if not record.check or _form_faults(record.check) else record.check


def covers(record: Record, path: str) -> bool:
    """Whether a check on added text applies to a file, which is given from the root."""
    path, cited = paths.normal(path), map(paths.normal, record.related_files)
    if path.startswith(OUR_OWN) or not record.related_files:
        return not path.startswith(OUR_OWN)
    folders = [*paths.folders_above(path), path]
    return any(
        each in folders or (paths.is_glob(each) and paths.matches(each, path)) for each in cited
    )


def fails_command(check: Check, line: str) -> bool:
    """Whether a shell line is the mistake. What ran in earlier calls is for the caller to know."""
    steps = line.split("&&")
    if check.get("unless_ran"):
        # In `lint && push`, what follows the lint runs only if it has succeeded.
        ran = (number for number, step in enumerate(steps, 1) if has_run(check, step))
        steps = steps[: next(ran, None)]
    return _runs(check["match"], "&&".join(steps)) and not any(
        regex.spans(check["unless"], text) for text in _spellings(line) if check.get("unless")
    )


def has_run(check: Check, line: str) -> bool:
    """Whether a shell line runs what the check's `unless_ran` asks for."""
    if not (check.get("unless_ran") and _runs(check["unless_ran"], line)):
        return False
    # A comment or a commit's message may name it too.
    return _runs(check["unless_ran"], re.sub(REMARK, "", line))


def failing_lines(check: Check, added: str) -> list[int]:
    """The lines of added text on which a mistake starts, counted from 0."""
    return sorted({line for line, _ in mistakes(check, added)})


def mistakes(check: Check, added: str) -> list[tuple[int, str]]:
    """Each mistake's line and text.

    `unless` beside a match excuses that match. On a line of its own it excuses the whole text.
    """
    added = added.replace("\r\n", "\n").removeprefix("\ufeff")
    if not (spans := regex.spans(check["match"], added)):
        return []
    starts = [match.end() for match in re.finditer("\n", added)]

    def lines_of(start: int, end: int) -> range:
        start = end - len(added[start:end].lstrip() or added[start:end])
        return range(bisect(starts, start), bisect(starts, max(start, end - 1)) + 1)

    found = [(lines_of(*span), added[slice(*span)].strip()) for span in spans]
    excuses = regex.spans(check["unless"], added) if check.get("unless") else []
    excused = {lines_of(*span)[0] for span in excuses}
    if excused.difference(line for lines, _ in found for line in lines):
        return []
    return [(lines[0], text) for lines, text in found if excused.isdisjoint(lines)]


def _runs(pattern: str, line: str) -> bool:
    # A pattern that says what must be absent needs the whole line to judge by.
    for text in _spellings(line)[: 1 if "(?!" in pattern or "(?<!" in pattern else None]:
        if spans := regex.spans(pattern, text):
            mentions = [
                range(*each.span(each.lastindex or 0)) for each in re.finditer(MENTION, text)
            ]
            if any(all(start not in mention for mention in mentions) for start, _ in spans):
                return True
    return False


def _spellings(line: str) -> list[str]:
    """The line as it is, and each of its commands alone, so that `^git push` finds them all."""
    line = line[: shell.LONGEST_LINE].strip()
    forms = (f for words in shell.simple_commands(line) for f in (words, shell.from_program(words)))
    commands = (" ".join(map(_one_word, words)) for words in forms)
    return list(dict.fromkeys([line, *(re.sub(GIT_OPTIONS, "git", each) for each in commands)]))


def _one_word(word: str) -> str:
    parts = word.replace('"', "'").split()
    return f'"{" ".join(parts)}"' if len(parts) > 1 else word


def _form_faults(check: Check) -> list[str]:
    if check.get("on") not in ("command", "added_text") or not check.get("match"):
        return ["check: needs `match`, and `on` must be command or added_text"]
    if check.get("unless_ran") and check["on"] != "command":
        return ["check.unless_ran: only a check on a command can have it"]
    return _pattern_faults(check, _syntax_fault)


def _syntax_fault(pattern: object) -> str:
    if isinstance(pattern, str) and len(pattern) <= LONGEST_PATTERN:
        return regex.syntax_fault(pattern)
    return f"must be text of at most {LONGEST_PATTERN} characters"


def _pattern_faults(check: Check, fault_of: Callable[[str], str]) -> list[str]:
    faults = {field: fault_of(check[field]) for field in PATTERN_FIELDS if check.get(field)}
    return [f"check.{field}: {fault}" for field, fault in faults.items() if fault]
