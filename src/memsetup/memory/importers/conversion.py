"""From one of the plugin's files to a valid record. The plugin checks less than our schema does."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memhooks.api import (
    FILE_LIMIT,
    FOLDERS,
    NOT_STATED,
    MemError,
    draft_schema,
    files,
    read_data,
    record_schema,
    schema,
    secrets,
    wording,
)

TIME_FIELDS = ("created_at", "updated_at", "retired_at", "archived_at")
EXACT_TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)"
FAULTS_SHOWN = 3


@dataclass
class Conversion:
    data: dict[str, Any]
    # What differs from the file, in words for the user.
    changes: list[str]


def convert(path: Path) -> Conversion:
    original = read_data(str(path))
    data = secrets.mask_all(original) | {key: original[key] for key in ("id",) if key in original}
    changes = [] if data == original else ["a secret was masked"]
    changes += [*_mend_times(data), *_fill_empty_texts(data)]
    rule = record_schema()["properties"]["title"]
    if isinstance(data.get("title"), str) and len(data["title"]) > rule["maxLength"]:
        data["title"] = wording.one_line(data["title"], rule["maxLength"])
        changes.append("the title was shortened")
    if faults := schema.faults(data, record_schema()):
        raise MemError("; ".join(faults[:FAULTS_SHOWN]))
    try:
        json.dumps(data, allow_nan=False)
    except ValueError:
        raise MemError("invalid JSON: it holds NaN or Infinity") from None
    if len(files.pretty(data).encode(errors="replace")) > FILE_LIMIT:
        raise MemError(f"larger than the limit of {FILE_LIMIT:,} bytes")
    return Conversion(data, changes)


def _mend_times(data: dict[str, Any]) -> list[str]:
    """The plugin takes any text as a time, so models have left dates and times with no zone."""
    changes = []
    for field in TIME_FIELDS:
        is_loose = isinstance(data.get(field), str) and not re.fullmatch(EXACT_TIME, data[field])
        if is_loose and (seconds := wording.seconds_of(data[field])) is not None:
            data[field] = wording.timestamp(seconds)
            changes.append(f"{field} is now {data[field]}")
    return changes


def _fill_empty_texts(data: dict[str, Any]) -> list[str]:
    category, content = data.get("category"), data.get("content")
    if not (isinstance(category, str) and category in FOLDERS and isinstance(content, dict)):
        return []
    rules = draft_schema(category)["properties"]["content"]["properties"]
    empty = [key for key, rule in rules.items() if "minLength" in rule and content.get(key) == ""]
    content.update(dict.fromkeys(empty, NOT_STATED))
    return [f"content.{key} was empty" for key in empty]
