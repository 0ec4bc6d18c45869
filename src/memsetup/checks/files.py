"""Every file that the other checks read"""

import re
from collections.abc import Iterator

from memhooks.api import markdown
from memsetup.checks.readers.json_file import dotted
from memsetup.checks.readers.repo import LOCAL_SETTINGS, SHARED_SETTINGS, Repo, line_of
from memsetup.checks.registry import Problem, check

_CONFLICT = re.compile(r"^<{7}(?: .*)?$", re.MULTILINE)
_CONFLICT_END = re.compile(r"^>{7}(?: .*)?$", re.MULTILINE)


@check("file-unreadable", "error")
def file_unreadable(repo: Repo) -> Iterator[Problem]:
    """Save the file as UTF-8, within the size limit and readable by you. Until then its text is
    garbled or skipped."""
    for name, (line, cause) in repo.unreadable.items():
        yield Problem(name, line, cause)


@check("file-name-case", "warning")
def file_name_case(repo: Repo) -> Iterator[Problem]:
    """Rename the file. On Linux, and so in most CI, Claude Code does not find it."""
    for name in ("CLAUDE.md", ".claude/CLAUDE.md", SHARED_SETTINGS, LOCAL_SETTINGS, ".mcp.json"):
        if other := repo.in_other_case(name):
            yield Problem(other, 1, f"The name should be `{name}`.")


@check("conflict-marker", "error")
def conflict_marker(repo: Repo) -> Iterator[Problem]:
    """For a record, run `sh .claude/hooks/mem resolve`. In any other file, keep the text that you
    want and delete the marker lines."""
    for name, text in repo.texts.items():
        if line := _conflict_line(name, text):
            yield Problem(name, line, "A merge or an update left a conflict here.")


@check("json-syntax", "error")
def json_syntax(repo: Repo) -> Iterator[Problem]:
    """Write plain JSON, with no comments and no trailing commas. Until then nothing in the file
    counts: no hook, permission, server or setting."""
    for file in repo.json_files.values():
        if file.syntax_error and not _conflict_line(file.name, file.text):
            line, cause = file.syntax_error
            yield Problem(file.name, line, f"The file is not valid JSON: {cause}.")


@check("json-repeated-key", "error")
def json_repeated_key(repo: Repo) -> Iterator[Problem]:
    """Merge the two values under one key. Only the last one counts."""
    for file in repo.json_files.values():
        if not file.syntax_error:
            for path, line in file.repeated_keys():
                yield Problem(file.name, line, f"`{dotted(path)}` is given twice.")


def _conflict_line(name: str, text: str) -> int | None:
    for start in _CONFLICT.finditer(text) if "<" * 7 in text else ():
        # Instructions on how to resolve conflicts show the markers, in a code block.
        *_, (_, fenced) = markdown.with_fences(text[: start.start()].split("\n"))
        if not (fenced and name.endswith(".md")) and _CONFLICT_END.search(text, start.end()):
            return line_of(text, start.start())
    return None
