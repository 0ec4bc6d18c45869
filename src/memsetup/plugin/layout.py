"""Turning the files of a rendered set-up into a plugin's."""

import hashlib
import json
import re
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import Any

from memhooks.api import (
    PLUGIN,
    PLUGIN_CORE_RULES,
    PLUGIN_OTHER_RULES,
    RULES_FILE,
    RulesFile,
    pretty,
    switch,
)

DESCRIPTOR = ".claude-plugin/plugin.json"
LAUNCHER = "hooks/mem"
MANIFEST = "hooks/memhooks/manifest.json"
SETUP = "hooks/memhooks/setup.json"
PROMPT_FOLDERS = ("commands/", "agents/", "skills/")
RUNTIME = "hooks/memhooks/runtime.txt"
COMMAND = '[ "$MEMSETUP_DISABLE" != 1 ] && sh "${{CLAUDE_PLUGIN_ROOT}}/hooks/mem" {} || true'
# A recovery may ask the model to read the plugin's rules, which lie outside the project.
READ_OUR_RULES = "Read(//**/rules/memsetup-*.md)"


def arrange(rendered: dict[str, bytes]) -> dict[str, bytes]:
    """The plugin's files. The manifest comes first, so that a run that is killed can be redone."""
    moved = {
        path.removeprefix(".claude/"): content
        for path, content in rendered.items()
        if path.startswith(tuple(f".claude/{folder}" for folder in ("hooks/", *PROMPT_FOLDERS)))
    }
    del moved[MANIFEST]
    setup = json.loads(moved[SETUP])
    hooks = _wire(json.loads(rendered[switch.LOCAL_SETTINGS]), setup)
    files = {
        **_with_namespace({**moved, **_rules(rendered[RULES_FILE].decode())}),
        SETUP: _json(setup),
        "hooks/hooks.json": _json({"hooks": hooks}),
    }
    files = {DESCRIPTOR: _descriptor(files, setup["profile"]), **files}
    return {MANIFEST: _json({"plugin": PLUGIN, "files": _hashes(files)}), **files}


def _wire(settings: dict[str, Any], setup: dict[str, Any]) -> dict[str, list[Any]]:
    """The entries of hooks.json. The plugin's own handlers are added to `setup`."""
    hooks: dict[str, list[Any]] = settings["hooks"]
    for group in (group for groups in hooks.values() for group in groups):
        for hook in group["hooks"]:
            hook["command"] = COMMAND.format("hook async" if hook.get("async") else "hook")
    allowed: list[str] = settings.get("permissions", {}).get("allow", [])
    setup["allowed_skills"] = re.findall(r"^Skill\((.+)\)$", "\n".join(allowed), re.MULTILINE)
    entry = {"type": "command", "command": COMMAND.format("hook")}
    for event in ("SessionStart", "SubagentStart"):
        hooks.setdefault(event, [{"hooks": [entry]}])
    filters = {"Read": {"if": READ_OUR_RULES}}
    if "access" in setup["features"]:
        filters["Bash"] = {"if": "Bash(mem:*)"}
    if setup["allowed_skills"]:
        filters["Skill"] = {}
    hooks.setdefault("PreToolUse", []).extend(
        {"matcher": tool, "hooks": [{**entry, **only}]} for tool, only in filters.items()
    )
    for event in ("SessionStart", "SubagentStart", "PreToolUse"):
        setup["handlers"].setdefault(event, []).insert(0, "plugin")
    return hooks


def _rules(text: str) -> dict[str, bytes]:
    """In two files, as a repo that has only CORE tags must not be told about `mem`."""
    parsed = RulesFile(RULES_FILE, text.split("\n"))
    rest = parsed.text
    for block in parsed.blocks:
        rest = rest.replace(block, "", 1)
    core = "\n".join(f"<!-- CORE -->\n{block}\n<!-- /CORE -->\n" for block in parsed.blocks)
    return {PLUGIN_CORE_RULES: core.encode(), PLUGIN_OTHER_RULES: rest.strip().encode()}


def _with_namespace(files: dict[str, bytes]) -> dict[str, bytes]:
    """Where our prompts and messages name a command or an agent, give its name in a plugin.

    This changes our own text alone. Doing it as a message is printed would change memories too.
    """
    prompts = [path for path in files if path.startswith(PROMPT_FOLDERS) and path.endswith(".md")]
    stems = [PurePosixPath(path).with_suffix("").parts for path in prompts]
    commands = "|".join(re.escape(":".join(s[1:])) for s in stems if s[0] == "commands") or "(?!)"
    agents = "|".join(re.escape(s[-1]) for s in stems if s[0] == "agents") or "(?!)"
    before_a_command = rf"""(?<=[\s`("']/)(?=(?:{commands})(?![\w/-]|:\w))"""
    before_a_name = re.compile(rf"{before_a_command}|(?<=`)(?=(?:{agents})` agent)".encode())
    renamed = {
        path: before_a_name.sub(f"{PLUGIN}:".encode(), files[path]).replace(
            b"`sh .claude/hooks/mem ", b"`sh PLUGIN_FOLDER/hooks/mem "
        )
        for path in (*prompts, RUNTIME, PLUGIN_OTHER_RULES)
    }
    return files | renamed


def _descriptor(files: dict[str, bytes], profile: str) -> bytes:
    # A changed team rule must change the version, or installed copies would stay as they are.
    digest = hashlib.sha256(_json(_hashes(files))).hexdigest()[:8]
    return _json(
        {
            "name": PLUGIN,
            "version": f"{version('memsetup')}+{digest}",
            "description": f"A memory for Claude Code, with memsetup's {profile} profile.",
            "author": {"name": "memsetup"},
            "license": "MIT",
        }
    )


def _hashes(files: dict[str, bytes]) -> dict[str, str]:
    return {path: hashlib.sha256(files[path]).hexdigest() for path in sorted(files)}


def _json(value: object) -> bytes:
    return pretty(value).encode()
