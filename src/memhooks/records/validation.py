"""What makes a record, or a draft of one, valid. record.schema.json is the one definition."""

from __future__ import annotations

import os
import re
from functools import cache

from memhooks.core import files, schema
from memhooks.core.resources import read_json
from memhooks.records.categories import FOLDERS
from memhooks.records.checks import check_faults

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REQUIRED_IN_DRAFT = ["category", "title", "tags", "content"]
TRIGGER_FIELDS = ["related_files", "commands", "tools", "always", "check"]
DRAFT_FIELDS = [*REQUIRED_IN_DRAFT, *TRIGGER_FIELDS, "confidence", "supersedes"]
CONTENT_LIMIT = 64_000
DEPTH_LIMIT = 50
OUTSIDE = r"^[/\\]|^[A-Za-z]:[/\\]|(^|[/\\])\.\.($|[/\\])"


@cache
def record_schema() -> dict[str, Any]:
    whole: dict[str, Any] = read_json("records/record.schema.json")
    return whole


def draft_schema(category: str | None = None) -> dict[str, Any]:
    """The part of a record that its author writes; for one category, or for any."""
    whole = record_schema()
    # A fault in one of the $defs refuses a draft, but never hides a stored record.
    known = {**whole["properties"], **whole["$defs"]}
    properties = {field: known[field] for field in DRAFT_FIELDS}
    for rule in whole["allOf"]:
        if _categories(rule) == [category]:
            properties.update(rule["if"]["properties"], **rule["then"]["properties"])
    return {
        "type": "object",
        "properties": properties,
        "required": REQUIRED_IN_DRAFT,
        "additionalProperties": False,
    }


def any_draft_schema() -> dict[str, Any]:
    """A draft of any category that a team keeps, with the content that each of them takes."""
    rules = [
        rule for rule in record_schema()["allOf"] if "session_summary" not in _categories(rule)
    ]
    whole = draft_schema()
    whole["properties"]["category"] = {"enum": [name for r in rules for name in _categories(r)]}
    return {**whole, "allOf": rules}


def _categories(rule: dict[str, Any]) -> list[str]:
    return list(rule["if"]["properties"]["category"]["enum"])


def draft_faults(draft: dict[str, Any]) -> list[str]:
    category = draft.get("category")
    faults = schema.faults(draft, draft_schema(category if isinstance(category, str) else None))
    if len(files.pretty(draft).encode(errors="replace")) > CONTENT_LIMIT:
        faults.append(f"content: a record may hold at most {CONTENT_LIMIT:,} bytes")
    related = draft.get("related_files")
    for path in related if isinstance(related, list) else ():
        if isinstance(path, str) and re.search(OUTSIDE, path):
            faults.append(f"related_files: {path} must be a path from the project's root")
    return faults or check_faults(draft.get("check"))


def system_faults(fields: dict[str, Any]) -> list[str]:
    """What is wrong with the fields that only the runtime sets."""
    whole = record_schema()
    return schema.faults(fields, {"properties": {**whole["properties"], **whole["$defs"]}})


def file_faults(path: str, data: dict[str, Any]) -> list[str]:
    """What keeps the store from reading a record. `data` has its labels made plain."""
    return (
        _depth_faults(data) or schema.faults(data, record_schema()) or placement_faults(path, data)
    )


def _depth_faults(data: dict[str, Any]) -> list[str]:
    """Fields of the user's own and the history may hold any JSON, and readers recurse."""
    level: list[Any] = [data]
    for _ in range(DEPTH_LIMIT):
        inner = (each.values() if type(each) is dict else each for each in level)
        level = [item for items in inner for item in items if type(item) in (dict, list)]
        if not level:
            return []
    return [f"nested deeper than the limit of {DEPTH_LIMIT} levels"]


def placement_faults(path: str, data: dict[str, Any]) -> list[str]:
    *_, folder, name = f"/{path}".replace(os.sep, "/").rsplit("/", 2)
    if f"{data['id']}.json" != name:
        return [f"id: must be the file's name, {files.stem(name)}"]
    if FOLDERS[data["category"]] != folder:
        return [f"category: a {data['category']} belongs in {FOLDERS[data['category']]}/"]
    return []
