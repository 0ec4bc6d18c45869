"""The part of the user's settings files that bears on our hooks, and nothing else that runs."""

import os
from pathlib import Path
from typing import Any

from memhooks.api import Project, switch
from memsetup.checks.readers.hook_entries import Entry, groups, hooks
from memsetup.checks.readers.json_file import JsonFile
from memsetup.checks.readers.repo import LOCAL_SETTINGS, SHARED_SETTINGS, Repo
from memsetup.checks.readers.runtime_view import catalog
from memsetup.checks.readers.schema import load_schema, violations
from memsetup.checks.readers.triggers import Trigger, trigger_of

_HOOK_KEYS = ("type", "command", "if", "async", "timeout")
# One bad entry under these makes the client drop the whole file.
_STRICT_EVENTS = ("PreToolUse", "PermissionRequest")


def our_command(in_background: bool) -> str:
    command: str = catalog().data["command"]
    marker = catalog().marker
    return command.replace(marker, f"{marker} async") if in_background else command


class Entries:
    def __init__(self, repo: Repo, project: Project) -> None:
        self._project = project
        # What is kept of each file that the client would read, the stronger one last.
        self.files: dict[str, dict[str, Any]] = {}
        self.dropped: list[str] = []
        self._wired: set[Trigger] = set()
        self._edited: set[Trigger] = set()
        # A worktree gets the main checkout's personal hooks.
        personal = repo if repo.has(LOCAL_SETTINGS) else Repo(Path(project.main_root))
        for owner, name in ((repo, SHARED_SETTINGS), (personal, LOCAL_SETTINGS)):
            file = owner.json(name)
            if file and _is_accepted(owner, file):
                self.files[name] = self._kept(owner, file)
            elif owner.has(name):
                self.dropped.append(name)

    @property
    def are_shared(self) -> bool:
        return bool(self._project.setup.get("share_hooks", True))

    @property
    def has_personal_file(self) -> bool:
        return LOCAL_SETTINGS in (*self.files, *self.dropped)

    @property
    def switched_off(self) -> str:
        """Why this person has no hooks by choice, or ""."""
        if _disables(self.files.get(LOCAL_SETTINGS, {})):
            return "you have run `mem off`; undo it with `sh .claude/hooks/mem on`"
        if os.environ.get(switch.DISABLE) == "1":
            return f"{switch.DISABLE}=1 is set in this shell"
        if not (self.are_shared or self.has_personal_file):
            return "`share_hooks` is false and this clone has no hooks; `memsetup init` adds yours"
        return ""

    def obstacle(self, trigger: Trigger) -> str:
        """What keeps the client from running this hook, or ""."""
        deciding = [name for name, kept in self.files.items() if "disableAllHooks" in kept][-1:]
        if deciding and self.files[deciding[0]]["disableAllHooks"]:
            return f"`disableAllHooks` in {deciding[0]} turns every hook off"
        if _disables(self.files.get(SHARED_SETTINGS, {})):
            return f"{SHARED_SETTINGS} sets {switch.DISABLE}"
        if trigger in self._wired:
            return ""
        if self.dropped:
            return f"Claude Code drops {' and '.join(self.dropped)} as invalid"
        if trigger in self._edited:
            return f"the entry on {trigger} was edited, so it was not run; run `memsetup init`"
        return f"no settings file has our hook on {trigger}; run `memsetup init`"

    def _kept(self, repo: Repo, file: JsonFile) -> dict[str, Any]:
        kept: dict[str, Any] = {
            "hooks": {},
            "permissions": {
                kind: file.items("permissions", kind) for kind in ("allow", "ask", "deny")
            },
        }
        for key in ("disableAllHooks", "claudeMdExcludes"):
            if file.get(key) is not None:
                kept[key] = file.get(key)
        if file.get("env", switch.DISABLE) is not None:
            kept["env"] = {switch.DISABLE: str(file.get("env", switch.DISABLE))}
        for hook in hooks(repo):
            if hook.file is file and (group := self._group_if_ours(hook)):
                kept["hooks"].setdefault(hook.event, []).append(group)
        return kept

    def _group_if_ours(self, hook: Entry) -> dict[str, Any] | None:
        matcher = hook.file.get(*hook.path[:-2], "matcher")
        trigger = trigger_of(hook)
        is_exact = hook.text("command") in (our_command(False), our_command(True))
        if not (is_exact and _is_plain_command(hook)):
            if catalog().marker in hook.text("command"):
                self._edited.add(trigger)
            return None
        self._wired.add(trigger)
        entry = {key: hook.value[key] for key in _HOOK_KEYS if key in hook.value}
        return {"hooks": [entry], **({} if matcher is None else {"matcher": matcher})}


def _is_plain_command(hook: Entry) -> bool:
    schema = {"$defs": load_schema("hook-event")["$defs"], "$ref": "#/$defs/hook"}
    is_valid = not any(violations(hook.file, schema, hook.path))
    return is_valid and hook.text("type") == "command" and "args" not in hook.value


def _disables(kept: dict[str, Any]) -> bool:
    return bool(kept.get("env", {}).get(switch.DISABLE) == "1")


def _is_accepted(repo: Repo, file: JsonFile) -> bool:
    """Judged here: what we cannot parse we cannot strip, so the client never gets to see it."""
    if file.syntax_error or any(violations(file, load_schema("settings"))):
        return False
    strict = [event for event in _STRICT_EVENTS if file.get("hooks", event) is not None]
    return not (
        any(any(violations(file, load_schema("hook-event"), ("hooks", event))) for event in strict)
        or any(
            group.file is file and group.event in strict and "hooks" not in group.value
            for group in groups(repo)
        )
    )
