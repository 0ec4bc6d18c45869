"""Turning the set-up off and on for one person, in their settings.local.json."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.project import RULES_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOCAL_SETTINGS = ".claude/settings.local.json"
DISABLE = "MEMSETUP_DISABLE"
RULES_PATTERN = f"**/{RULES_FILE}"


def turn(root: str, on: bool) -> None:
    path = os.path.realpath(os.path.join(root, LOCAL_SETTINGS))
    before = files.read_object(path) if os.path.exists(path) else {}
    if not isinstance(before.get("env", {}), dict):
        raise MemError(f"{path}: env must be an object")
    if not isinstance(before.get("claudeMdExcludes", []), list):
        raise MemError(f"{path}: claudeMdExcludes must be a list")
    after = switched_on(before)
    if not on:
        after["env"] = {**after.get("env", {}), DISABLE: "1"}
        after["claudeMdExcludes"] = [*after.get("claudeMdExcludes", []), RULES_PATTERN]
    if after != before:
        files.write_text(path, files.pretty(after))


def switched_on(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings without what `off` added."""
    result = dict(settings)
    env, excludes = settings.get("env"), settings.get("claudeMdExcludes")
    if isinstance(env, dict) and DISABLE in env:
        result["env"] = {name: value for name, value in env.items() if name != DISABLE}
    if isinstance(excludes, list) and RULES_PATTERN in excludes:
        result["claudeMdExcludes"] = [pattern for pattern in excludes if pattern != RULES_PATTERN]
    return {key: value for key, value in result.items() if value or value == settings[key]}
