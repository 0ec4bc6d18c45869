"""Drafts: the JSON files through which the model hands text to `mem`."""

from __future__ import annotations

import os

from memhooks.core import files, quick_json, schema
from memhooks.core.errors import MemError
from memhooks.text import secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project

DRAFT_LIMIT = 256_000


class Draft:
    def __init__(self, project: Project, name: str, by_agent: bool) -> None:
        """A draft by its path or name, with its secrets masked."""
        folders = project.draft_folders()
        folder = folders[0]
        places = [os.path.join(base, name) for base in ("", project.root, folder)]
        self.path = os.path.realpath(next(filter(os.path.exists, places), places[-1]))
        self._is_ours = any(files.is_within(self.path, each) for each in folders)
        if by_agent and not self._is_ours:
            raise MemError(f"{name}: a draft must be in {folder}")
        if not os.path.exists(self.path):
            raise MemError(f"{name}: no such draft. Write it first, in {folder}")
        try:
            self.written = files.read_object(self.path, DRAFT_LIMIT)
            self.data: dict[str, Any] = secrets.mask_all(self.written)
        except RecursionError:
            raise MemError(f"{self.path}: nested too deeply") from None

    def require(self, faults: list[str]) -> None:
        refuse(self.path, faults)

    def valid(self, draft_schema: dict[str, Any]) -> dict[str, Any]:
        data = {key: value for key, value in self.data.items() if value is not None}
        self.require(schema.faults(data, draft_schema))
        return data

    def discard(self) -> None:
        if self._is_ours:
            files.remove(self.path)


def refuse(path: str, faults: list[str]) -> None:
    """Refuse with every fault at once, if there is any. The draft at `path` stays, to be mended."""
    if faults:
        opening = f"{path}: nothing was saved. Mend:" if path else "Nothing was saved. Mend:"
        raise MemError("\n  ".join([opening, *faults[:60]]))


def outline(rule: dict[str, Any]) -> str:
    """A schema as a short example: cheaper for a model to read than the schema."""
    if "enum" in rule:
        return quick_json.dumps("|".join(filter(None, rule["enum"])))
    if "properties" in rule:
        fields = (
            f'"{key}"{"" if key in rule.get("required", []) else "?"}: {outline(field)}'
            for key, field in rule["properties"].items()
        )
        return "\n".join(["{" + ", ".join(fields) + "}", *map(_case, rule.get("allOf", ()))])
    if "items" in rule:
        return f"[{outline({'description': rule.get('description'), **rule['items']})}]"
    kind = rule["type"] if isinstance(rule["type"], str) else rule["type"][0]
    return quick_json.dumps(rule.get("description") or "text") if kind == "string" else kind


def _case(rule: dict[str, Any]) -> str:
    """A part of the format that depends on another field's value."""
    [condition], [(key, field)] = (
        rule["if"]["properties"].values(),
        rule["then"]["properties"].items(),
    )
    return f"{key} of {outline(condition)}: {outline(field)}"


def text_field(description: str = "") -> dict[str, Any]:
    limits = {"maxLength": 2000, "pattern": r"\S", "title": "text that is not blank"}
    return {"type": "string", "description": description, **limits}


def list_field(items: dict[str, Any], least: int = 0) -> dict[str, Any]:
    return {"type": "array", "items": items, "minItems": least, "maxItems": 100}


def object_field(required: dict[str, Any], **optional: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {**required, **optional},
        "required": list(required),
        "additionalProperties": False,
    }
