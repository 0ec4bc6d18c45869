"""Editing a file of the user's settings, whose keys may be nested or dotted, in any letter case."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from memhooks.api import MemError, files, flatten, json_edit
from memsetup.errors import SetupError


class SettingsFile:
    def __init__(self, root: str, name: str) -> None:
        # Resolved, so that a link stays a link.
        self.path = Path(root, name).resolve()
        if not self.path.is_relative_to(Path(root).resolve()):
            raise SetupError(f"{Path(root, name)}: a link out of the project is not followed.")
        try:
            self._content = files.read_object(str(self.path)) if self.path.exists() else {}
        except MemError as error:
            raise SetupError(f"{error}. Mend it, then try again; nothing was changed.") from None

    @property
    def values(self) -> dict[str, Any]:
        return flatten(self._content)

    def change(self, values: dict[str, Any], remove: Collection[str] = ()) -> None:
        """Set and remove these dotted keys. Every other key stays as it is spelled."""
        content = _without(self._content, {*values, *remove}) | values
        if content != self._content:
            text = files.read_text(str(self.path)) if self.path.exists() else ""
            files.write_text(str(self.path), json_edit.edited(text, content))
            self._content = content


def _without(nested: dict[str, Any], keys: set[str], prefix: str = "") -> dict[str, Any]:
    kept = {}
    for name, value in nested.items():
        key = prefix + name.strip().lower()
        if isinstance(value, dict) and value:
            if rest := _without(value, keys, f"{key}."):
                kept[name] = rest
        elif key not in keys:
            kept[name] = value
    return kept
