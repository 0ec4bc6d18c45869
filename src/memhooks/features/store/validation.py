"""What makes a record, or a draft of one, valid. record.schema.json is the one definition."""

from __future__ import annotations

import os
from functools import cache

from memhooks.core import files, schema
from memhooks.core.resources import read_json
from memhooks.features.store.record import FOLDERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REQUIRED_IN_DRAFT = ["category", "title", "tags", "content"]
DRAFT_FIELDS = [*REQUIRED_IN_DRAFT, "related_files", "commands", "confidence", "supersedes"]
CONTENT_LIMIT = 64_000


@cache
def record_schema() -> dict[str, Any]:
    whole: dict[str, Any] = read_json("features/store/record.schema.json")
    return whole


def draft_schema(category: str | None = None) -> dict[str, Any]:
    """The part of a record that its author writes; for one category, or for any."""
    whole = record_schema()
    properties = {field: whole["properties"][field] for field in DRAFT_FIELDS}
    for rule in whole["allOf"]:
        if rule["if"]["properties"]["category"]["enum"] == [category]:
            properties.update(rule["if"]["properties"], **rule["then"]["properties"])
    return {
        "type": "object",
        "properties": properties,
        "required": REQUIRED_IN_DRAFT,
        "additionalProperties": False,
    }


def draft_faults(draft: dict[str, Any]) -> list[str]:
    category = draft.get("category")
    faults = schema.faults(draft, draft_schema(category if isinstance(category, str) else None))
    if len(files.pretty(draft).encode(errors="replace")) > CONTENT_LIMIT:
        faults.append(f"content: a record may hold at most {CONTENT_LIMIT:,} bytes")
    related = draft.get("related_files")
    for path in related if isinstance(related, list) else ():
        if isinstance(path, str) and (os.path.isabs(path) or ".." in path.split("/")):
            faults.append(f"related_files: {path} must be a path from the project's root")
    return faults


def file_faults(path: str, data: dict[str, Any]) -> list[str]:
    return schema.faults(data, record_schema()) or placement_faults(path, data)


def placement_faults(path: str, data: dict[str, Any]) -> list[str]:
    if data["id"] != files.stem(path):
        return [f"id: must be the file's name, {files.stem(path)}"]
    if FOLDERS[data["category"]] != os.path.basename(os.path.dirname(path)):
        return [f"category: a {data['category']} belongs in {FOLDERS[data['category']]}/"]
    return []
