"""Settings"""

import re
from collections.abc import Iterator

from memsetup.checks.readers.json_file import JsonPath, dotted
from memsetup.checks.readers.names import EVENTS, TOOLS, respelled
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.schema import load_schema, violations
from memsetup.checks.registry import Problem, check

_RULE_LISTS = ("allow", "ask", "deny")
_RULE = re.compile(r"([\w*.-]+|mcp__[^\s()]+)(?:\((.+)\))?", re.DOTALL)
# The client ignores a key that it does not know, and with one of these nothing is lost by that.
_NOTHING: tuple[object, ...] = ({}, [], "", None)
_PROPER_PLACES = {
    **dict.fromkeys(EVENTS, "under `hooks`"),
    **dict.fromkeys((*_RULE_LISTS, "defaultMode"), "under `permissions`"),
    "mcpServers": "in .mcp.json",
}


@check("settings-type", "error")
def settings_type(repo: Repo) -> Iterator[Problem]:
    """Correct the value. For most keys one wrong value makes Claude Code drop the whole file, with
    every hook and permission in it."""
    for file in repo.settings:
        yield from violations(file, load_schema("settings"))


@check("settings-key-misplaced", "error")
def settings_key_misplaced(repo: Repo) -> Iterator[Problem]:
    """Move the key. Where it stands, Claude Code ignores it or drops the whole file."""
    for file in repo.settings:
        for key, value in file.members().items():
            if key in _PROPER_PLACES and value not in _NOTHING:
                yield Problem(*file.at(key), f"`{key}` belongs {_PROPER_PLACES[key]}.")


@check("settings-key-misspelled", "error")
def settings_key_misspelled(repo: Repo) -> Iterator[Problem]:
    """Use the spelling shown. Claude Code ignores a key that it does not know."""
    top_level = load_schema("settings")["properties"]
    known: dict[JsonPath, list[str]] = {
        (): list(top_level),
        ("permissions",): list(top_level["permissions"]["properties"]),
    }
    for file in repo.settings:
        for path, names in known.items():
            for key, value in file.members(*path).items():
                if value not in _NOTHING and (name := respelled(key, names)):
                    yield Problem(*file.at(*path, key), f"`{key}` should be `{name}`.")


@check("permission-rule", "warning")
def permission_rule(repo: Repo) -> Iterator[Problem]:
    """Put one rule in each string, as `Tool` or `Tool(pattern)`, such as `Bash(npm test:*)`. A
    malformed rule allows nothing and denies nothing."""
    for file in repo.settings:
        for kind in _RULE_LISTS:
            for index, rule in enumerate(file.items("permissions", kind)):
                if fault := rule_fault(rule):
                    path = ("permissions", kind, index)
                    yield Problem(*file.at(*path), f"`{dotted(path)}` {fault}.")


@check("hooks-disabled", "warning")
def hooks_disabled(repo: Repo) -> Iterator[Problem]:
    """Remove `disableAllHooks`. If the hooks are meant to be off, add this id to `check.ignore`."""
    deciding = [file for file in repo.settings if file.get("disableAllHooks") is not None][-1:]
    for file in deciding:
        if file.get("disableAllHooks") is True:
            yield Problem(*file.at("disableAllHooks"), "`disableAllHooks` turns every hook off.")


def rule_fault(rule: object) -> str | None:
    """Why a permission rule can never match."""
    parts = _RULE.fullmatch(rule) if isinstance(rule, str) else None
    if not parts:
        return "is not of the form `Tool` or `Tool(pattern)`"
    tool, pattern = parts.groups("")
    if name := respelled(tool, TOOLS):
        return f"names `{tool}`, and the tool is `{name}`"
    if re.search(r"\)\s*[|,]\s*(" + "|".join(TOOLS) + r")\(", pattern):
        return "holds several rules"
    if tool == "Bash" and ":* " in pattern:
        return "has `:*` before the end of its pattern"
    return None
