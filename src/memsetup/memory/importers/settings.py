"""Which of the plugin's settings to copy."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

from memhooks.api import Project, Settings, schema, secrets

PLACES = r"memory_root|categories\.\w+\.folder"
# The plugin writes this default into every config, and never enforces it. Here it would warn.
UNENFORCED_DEFAULT = ("max_memories_per_category", 100)


@dataclass
class SettingsPlan:
    values: dict[str, Any] = field(default_factory=dict)
    # reason: keys
    skipped: dict[str, list[str]] = field(default_factory=dict)


def plan_settings(project: Project, theirs: dict[str, Any], ours: dict[str, Any]) -> SettingsPlan:
    """`ours` is the repo's config. What the set-up chose counts as the user's too."""
    plan = SettingsPlan()
    # Read as the hooks read it, which brings a number into its range.
    read = Settings(os.devnull, os.devnull, secrets.mask_all(theirs))
    chosen = Settings(os.devnull, os.devnull, project.setup.get("settings", {}))
    for key, value in theirs.items():
        rule = read.rules.get(key)
        if re.fullmatch(PLACES, key):
            continue
        if not rule or rule.get("x-personal"):
            reason = "no such setting here"
        elif key.startswith("triage.thresholds."):
            reason = "our scores are on another scale"
        elif (key, value) == UNENFORCED_DEFAULT:
            reason = "the plugin's default, which it never enforced"
        elif read.origins[key] == "default":
            reason = schema.faults(value, rule, "the value")[0].replace(":", "", 1)
        elif read[key] == ours.get(key, chosen[key]):
            continue
        elif key in ours or chosen.origins[key] != "default":
            reason = "you have your own value"
        else:
            plan.values[key] = read[key]
            continue
        plan.skipped.setdefault(reason, []).append(key)
    return plan
