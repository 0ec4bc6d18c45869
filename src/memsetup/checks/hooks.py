"""Hooks"""

from collections.abc import Iterator

from memsetup.checks.readers.hook_entries import groups, hooks
from memsetup.checks.readers.json_file import dotted
from memsetup.checks.readers.names import EVENTS, TOOL_EVENTS, hint, respelled
from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.schema import load_schema, violations
from memsetup.checks.registry import Problem, check
from memsetup.checks.settings import rule_fault

_LIKELY_MILLISECONDS = 1000


@check("hook-flat", "error")
def hook_flat(repo: Repo) -> Iterator[Problem]:
    """Nest it: `{"hooks": [{"type": "command", "command": "…"}]}`. A flat hook never runs, and
    under PreToolUse or PermissionRequest it makes Claude Code drop the whole file."""
    for group in groups(repo):
        if "hooks" not in group.value:
            yield Problem(*group.at(), f"`{dotted(group.path)}` has no `hooks` list.")


@check("hook-type", "error")
def hook_type(repo: Repo) -> Iterator[Problem]:
    """Correct the entry. Claude Code skips it, and under PreToolUse or PermissionRequest drops the
    whole file."""
    for file in repo.settings:
        for event, value in file.members("hooks").items():
            if event in EVENTS and value is not None:
                yield from violations(file, load_schema("hook-event"), ("hooks", event))


@check("hook-event-unknown", "warning")
def hook_event_unknown(repo: Repo) -> Iterator[Problem]:
    """Correct the event's name. If your Claude Code is newer and has this event, add this id to
    `check.ignore`."""
    for file in repo.settings:
        for event, value in file.members("hooks").items():
            # A string there is how people write a comment in JSON.
            if event not in EVENTS and not isinstance(value, str):
                cause = f"`{event}` is not a known event.{hint(event, EVENTS)}"
                yield Problem(*file.at("hooks", event), cause)


@check("hook-key-ignored", "warning")
def hook_key_ignored(repo: Repo) -> Iterator[Problem]:
    """Put `matcher` beside the `hooks` list, and all other keys inside a hook, spelled exactly.
    Claude Code runs the hook as if the key were not there."""
    schema = load_schema("hook-event")
    group_keys = list(schema["items"]["properties"])
    hook_keys = list(schema["$defs"]["hook"]["properties"])
    nested = [group for group in groups(repo) if "hooks" in group.value]
    levels = [(nested, group_keys, hook_keys), (list(hooks(repo)), hook_keys, group_keys)]
    for entries, own_keys, other_keys in levels:
        for entry in entries:
            for key in entry.value:
                if name := respelled(key, own_keys):
                    yield Problem(*entry.at(key), f"`{key}` should be `{name}`.")
                elif key in other_keys:
                    yield Problem(*entry.at(key), f"`{key}` has no effect at this level.")


@check("hook-if", "error")
def hook_if(repo: Repo) -> Iterator[Problem]:
    """Give `if` a single permission rule, such as `Bash(git *)`, and use it only on events of a
    tool call, such as PreToolUse. Until then, the hook never runs."""
    for hook in hooks(repo):
        if not hook.text("if") or hook.event not in EVENTS:
            continue
        if hook.event not in TOOL_EVENTS:
            yield Problem(*hook.at("if"), f"{hook.event} has no tool call for `if` to match.")
        elif fault := rule_fault(hook.text("if")):
            yield Problem(*hook.at("if"), f"`if` {fault}.")


@check("hook-timeout", "warning")
def hook_timeout(repo: Repo) -> Iterator[Problem]:
    """Give `timeout` in seconds, not milliseconds."""
    for hook in hooks(repo):
        timeout = hook.value.get("timeout")
        if isinstance(timeout, int | float) and timeout >= _LIKELY_MILLISECONDS:
            cause = f"A timeout of {timeout} lets a stuck hook run for {timeout // 60} minutes."
            yield Problem(*hook.at("timeout"), cause)
