"""A set-up's hooks and allow rules, as a plugin's hooks."""

import re
from typing import Any

COMMAND = '[ "$MEMSETUP_DISABLE" != 1 ] && sh "${{CLAUDE_PLUGIN_ROOT}}/hooks/mem" {} || true'
# A recovery may ask the model to read the plugin's rules, which lie outside the project.
READ_OUR_RULES = "Read(//**/rules/memsetup-*.md)"


def wire(settings: dict[str, Any], setup: dict[str, Any]) -> dict[str, list[Any]]:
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
