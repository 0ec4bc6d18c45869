"""A record's file as people leave it: edited by hand, or in the middle of a merge."""

from __future__ import annotations

import os

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.records.record import (
    FILE_LIMIT,
    IN_CONFLICT,
    Record,
    plain,
    read_data,
    texts,
    with_plain_labels,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CONFLICT = (
    r"(?ms)^<{7,}(?: [^\n]*|\r)?\n(.*?)(?:^\|{7,}[^\n]*\n(.*?))?^={7,}\r?\n(.*?)^>{7,}[^\n]*\n?"
)


def read_despite_conflict(path: str) -> dict[str, Any]:
    """Like `read_data`, but a file with conflict markers gives one of its sides, marked."""
    try:
        return read_data(path)
    except MemError:
        _, ours, theirs = sides(files.read_text(path, FILE_LIMIT)) or ("", "", "")
        if side := parsed(ours) or parsed(theirs):
            return {**with_plain_labels(side), IN_CONFLICT: True}
        raise


def sides(text: str) -> tuple[str, str, str] | None:
    """The common text, ours and theirs, if there are markers. Git may leave the first out."""
    import re

    # Counting first keeps a file of nothing but opening markers from taking quadratic time.
    marks = [len(re.findall(f"(?m)^{sign * 7}", text)) for sign in "<=>"]
    if len(set(marks)) > 1 or not 0 < marks[0] <= 100:
        return None
    ours, base, theirs = (re.sub(CONFLICT, f"\\{group}", text) for group in (1, 2, 3))
    return base if re.search(r"(?m)^\|{7}", text) else "", ours, theirs


def parsed(text: str) -> dict[str, Any] | None:
    try:
        value = quick_json.loads(text.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def file_text(record: Record) -> str:
    """What to write. New text is masked; what did not change stays exactly as it was written."""
    from memhooks.text.json_edit import edited
    from memhooks.text.secrets import mask

    record.require_merged()
    source = record.moved_from or record.path
    if not os.path.exists(source):
        return files.pretty({**with_texts(record.data, mask), "id": record.id})
    text = files.read_text(source, FILE_LIMIT)
    written = files.read_object(source, FILE_LIMIT)
    data = _as_written(record.data, written, with_plain_labels(written))
    # All of a personal record is new to the team.
    held = {record.id, *([] if record.moved_from else texts(written))}
    return edited(text, with_texts(data, lambda each: each if each in held else mask(each)))


def _as_written(new: Any, written: Any, read: Any) -> Any:
    """`read` is `written` with its labels made plain. Undo that wherever `new` still has it."""
    if new == read:
        return written
    if isinstance(new, dict) and isinstance(written, dict):
        return {
            key: _as_written(item, written[key], read[key]) if key in written else item
            for key, item in new.items()
        }
    if isinstance(new, list) and written != read:  # Of the lists, only tags are made plain.
        spelling = {plain(tag).lower(): tag for tag in reversed(written)}
        return [spelling.get(tag, tag) for tag in new]
    return new


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with each of its texts changed."""
    if isinstance(value, dict):
        return {key: with_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [with_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
