"""Hook matchers"""

import re
from collections.abc import Iterator, Sequence

from memsetup.checks.readers.hook_entries import Entry, groups
from memsetup.checks.readers.names import TOOL_EVENTS, TOOLS, hint, nearest
from memsetup.checks.readers.repo import Repo
from memsetup.checks.registry import Problem, check

_TRIGGERS = {
    "SessionStart": ("startup", "resume", "clear", "compact", "fork"),
    "PreCompact": ("manual", "auto"),
    "PostCompact": ("manual", "auto"),
}
# The client takes a matcher of only these characters as exact names, and any other as a regex.
_NAME_LIST = re.compile(r"[\w|, -]+", re.ASCII)
_BRANCH = re.compile(r"(?:\([^()]*\)|[^|])+")
# What stands for one character in JavaScript: an escape, a class, or a brace that counts nothing.
_ATOM = re.compile(r"\\.|\[((?:\\.|[^\]\\])*)\]|\{(?!\d+,?\d*\})", re.DOTALL)
_IN_CLASS = r"(\\x\w\w|\\u\w{4}|\\.|.)"
_RANGE = re.compile(f"{_IN_CLASS}(?:-{_IN_CLASS})?", re.DOTALL)
_ONLY_IN_PYTHON = re.compile(r"\(\?(?!:)|([*+?]|\{[\d,]+\})\+")


@check("matcher-invalid", "error")
def matcher_invalid(repo: Repo) -> Iterator[Problem]:
    """Write names (`Edit|Write`) or a JavaScript regular expression (`mcp__.*`). To filter on a
    tool's arguments, add `"if": "Bash(git *)"` to the hook."""
    for group, matcher, _ in _matchers(repo):
        if _NAME_LIST.fullmatch(matcher):
            continue
        if not _is_regex(matcher):
            yield Problem(*group.at("matcher"), f"`{matcher}` is not a regular expression.")
        elif group.event in TOOL_EVENTS:
            for branch in filter(_filters_arguments, _BRANCH.findall(matcher)):
                cause = f"`{branch}` never matches: a matcher sees only the tool's name."
                yield Problem(*group.at("matcher"), cause)


@check("matcher-unknown", "warning")
def matcher_unknown(repo: Repo) -> Iterator[Problem]:
    """Use the exact name, in its letter case, and separate names with `|`. For all of a server's
    tools, write `mcp__server__.*`."""
    for group, matcher, known in _matchers(repo):
        if not _NAME_LIST.fullmatch(matcher):
            continue
        for name in filter(None, map(str.strip, re.split(r"[|,]", matcher))):
            # Tools come and go, so only a name that cannot be one, or is nearly one, is reported.
            suspect = group.event in _TRIGGERS or " " in name or nearest(name, known)
            whole_server = name.startswith("mcp__") and name.count("__") == 1
            if name not in known and (suspect or whole_server):
                cause = f"`{name}` matches nothing under {group.event}.{hint(name, known)}"
                yield Problem(*group.at("matcher"), cause)


def _matchers(repo: Repo) -> Iterator[tuple[Entry, str, Sequence[str]]]:
    for group in groups(repo):
        known = TOOLS if group.event in TOOL_EVENTS else _TRIGGERS.get(group.event)
        if known and group.text("matcher") not in ("", "*"):
            yield group, group.text("matcher"), known


def _filters_arguments(branch: str) -> bool:
    if "==" in branch:
        return True
    tool, bracket, rest = branch.partition("(")
    # `Task(Create|Update)` and `Bash(.*)` are regexes that do match a name.
    names_only = re.fullmatch(r"(\?:)?[A-Z][\w|]*\)\W*|\.\*\)\W*|.*\)[?*]\$?", rest)
    return bool(tool in TOOLS and bracket and not names_only)


def _is_regex(javascript: str) -> bool:
    """Whether JavaScript takes the pattern, judged by Python once their differences are gone."""
    classes = (found[1] or "" for found in _ATOM.finditer(javascript))
    ranges = (pair for inside in classes for pair in _RANGE.findall(inside.removeprefix("^")))
    if any(len(low) == len(high) == 1 and low > high for low, high in ranges):
        return False
    pattern = re.sub(r"\(\?(<\w+>|<?[=!]|(?=.?-?[ims])[ims-]+:)", "(?:", _ATOM.sub("x", javascript))
    if _ONLY_IN_PYTHON.search(pattern):
        return False
    try:
        return bool(re.compile(pattern))
    except (re.error, RecursionError, OverflowError):
        return False
