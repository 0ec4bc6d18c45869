"""Settings by dotted key. Weakest first: the schema, the rendered set-up, the repo's config."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.core.resources import read_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONFIG_FILE = ".claude/memory-config.json"
# Under .claude/, where the client asks before every write: the model cannot change it unseen.
PERSONAL_FILE = ".claude/memory-config.local.json"
# What could not be read may have forbidden sharing, so nothing is shared or sent by itself.
CAUTIOUS = {
    "triage.keep_personal": True,
    "automation.outbox.enabled": False,
    "learning.enabled": False,
}


def load_schema() -> dict[str, Any]:
    schema: dict[str, Any] = read_json("core/settings.schema.json")
    return schema


def flatten(nested: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Files may nest their keys or dot them, in any letter case."""
    flat = {}
    for name, value in nested.items():
        key = prefix + str(name).strip().lower()
        if isinstance(value, dict):
            flat.update(flatten(value, f"{key}."))
        elif not key.startswith("$"):
            flat[key] = value
    return flat


class Settings:
    def __init__(self, root: str, main_root: str, rendered: dict[str, Any]) -> None:
        self.problems: list[str] = []
        # Whether a file, or a value that limits sharing, could not be read.
        self.is_unreadable = False
        self.rules: dict[str, Any] = load_schema()["properties"]
        self.values = {key: rule["default"] for key, rule in self.rules.items()}
        self.origins = dict.fromkeys(self.values, "default")
        # For the settings that a file in git can lower but not raise: its value, and its name.
        self._ceilings: dict[str, tuple[Any, str]] = {}
        self._apply(rendered, "set-up")
        for folder, name in ((root, CONFIG_FILE), (main_root, PERSONAL_FILE)):
            try:
                self._apply(files.read_object(os.path.join(folder, name)), name)
            except FileNotFoundError:
                continue
            except (OSError, MemError) as error:
                self.problems.append(str(error))
                self.is_unreadable = True
        for key, (ceiling, origin) in self._ceilings.items():
            if ceiling < self.values[key]:
                self.values[key], self.origins[key] = ceiling, origin
        if self.is_unreadable:
            self.values.update(CAUTIOUS)
            self.origins.update(dict.fromkeys(CAUTIOUS, "while the settings cannot be read"))

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def is_captured(self, category: str) -> bool:
        """Whether records of this category may be saved without being asked for."""
        return all(self[f"categories.{category}.{key}"] for key in ("enabled", "auto_capture"))

    def _apply(self, nested: dict[str, Any], origin: str) -> None:
        """Take what is valid. A bad value costs only itself."""
        for key, value in flatten(nested).items():
            from memhooks.core import schema

            rule = self.rules.get(key)
            if rule is None:
                self.problems.append(f"{origin}: {schema.unknown_key(key, self.rules)}")
                self.is_unreadable |= self.problems[-1].rstrip("?").endswith(tuple(CAUTIOUS))
            elif rule.get("x-personal") and origin != PERSONAL_FILE:
                self.problems.append(f"{origin}: {key} is personal; it counts in {PERSONAL_FILE}")
            else:
                faults = schema.faults(value, rule, key)
                self.problems += [f"{origin}: {fault}" for fault in faults]
                if (
                    faults
                    and not schema.faults(value, {"type": rule["type"]})
                    and "maximum" in rule
                ):
                    value, faults = min(max(value, rule["minimum"]), rule["maximum"]), []
                self.is_unreadable |= bool(faults) and (key in CAUTIOUS or "auto_capture" in key)
                if not faults and rule.get("x-ceiling") and origin != PERSONAL_FILE:
                    self._ceilings[key] = (value, origin)
                elif not faults:
                    self.values[key] = int(value) if rule["type"] == "integer" else value
                    self.origins[key] = origin
