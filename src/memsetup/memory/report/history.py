"""A record's log has a line for each changed field. A reader wants one entry for each update."""

from typing import Any

from memhooks.api import wording

# The lines of one update are written one after the other, so the clock may tick between them.
SAME_UPDATE_SECONDS = 1


def history_of(changes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Oldest first. Each entry has a `date`, a `summary`, and what changed in its `fields`."""
    updates: list[list[dict[str, Any]]] = []
    for change in changes:
        if updates and _continues(updates[-1], change):
            updates[-1].append(change)
        else:
            updates.append([change])
    return list(map(_entry, updates))


def _continues(update: list[dict[str, Any]], change: dict[str, Any]) -> bool:
    last = update[-1]
    gap = (wording.seconds_of(change["date"]) or 0) - (wording.seconds_of(last["date"]) or 0)
    is_new_field = change.get("field") not in (None, *(each.get("field") for each in update))
    is_alike = _own_summary(change) == _own_summary(last)
    return abs(gap) <= SAME_UPDATE_SECONDS and is_new_field and is_alike


def _own_summary(change: dict[str, Any]) -> str:
    """Empty where the runtime made one up from the field's name."""
    return "" if change["summary"] == f"Changed {change.get('field')}" else str(change["summary"])


def _entry(update: list[dict[str, Any]]) -> dict[str, Any]:
    fields = [_difference(change) for change in update if change.get("field")]
    summary = _own_summary(update[0]) or "Updated"
    return {"date": update[0]["date"], "summary": summary, "fields": fields}


def _difference(change: dict[str, Any]) -> dict[str, Any]:
    name = change["field"].removeprefix("content.")
    values = change.get("old_value"), change.get("new_value")
    if any(map(_is_cut_list, values)):
        return {"name": name, "removed": [], "added": []}
    old, new = map(_items, values)
    removed, added = [i for i in old if i not in new], [i for i in new if i not in old]
    return {"name": name, "removed": removed, "added": added}


def _is_cut_list(value: object) -> bool:
    """Version 0.1.0 logged only the start of a long list, as text, which cannot be compared."""
    return isinstance(value, str) and value.startswith(("['", '["', "[{")) and value.endswith("…")


def _items(value: object) -> list[str]:
    if value is None:
        return []
    return [_text(item) for item in (value if isinstance(value, list) else [value])]


def _text(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key.replace('_', ' ')}: {_text(part)}" for key, part in value.items())
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)
