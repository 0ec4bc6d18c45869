"""One JSON file that holds the user's entries and ours: its text after a change to ours.

Our hooks and servers can be told by their names. An allow rule cannot, nor can a list that was
empty before we filled it. So each change comes with a note of what the user had, for the next.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from memhooks.api import json_edit
from memsetup.catalog import Catalog
from memsetup.install.entries import Settings, at, is_wired, keys_of, unmarked_entries, without_ours

# {"entries": {place: [entry]}, "empty": {place: its text}}
Had = dict[str, dict[str, Any]]
EMPTY_FILE = re.compile(r"\ufeff?[ \t\r\n]*(\{[ \t\r\n]*\}[ \t\r\n]*)?")


def rewritten(
    path: str, text: str, wanted: Settings, had: Had, catalog: Catalog
) -> tuple[str | None, Had]:
    """The new text, or None if only we had put anything in the file; and the new note."""
    old = json_edit.value_of(text)
    entries, empty = _still_there(path, old, had, catalog)
    stays_wired = is_wired(wanted, catalog)
    new = deepcopy(wanted) if stays_wired else without_ours(wanted, catalog, path)
    for place, theirs in entries.items():
        _put_back(_made(new, old, place), at(old, place), theirs)
    for place in empty:
        _made(new, old, place)
    if not new and old:
        return empty.get(""), {}
    result = json_edit.edited(text, new, {keys_of(place): empty[place] for place in empty})
    for place in _empty_places(old):
        if at(new, place):
            empty[place] = json_edit.text_at(text, keys_of(place)) if place else text
    note = {"entries": entries, "empty": empty} if stays_wired else {}
    return result, {kind: places for kind, places in note.items() if places}


def _still_there(
    path: str, old: Settings, had: Had, catalog: Catalog
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The note's two parts, as far as they fit the file. Before we come, all of it is theirs."""
    was_wired = is_wired(old, catalog)
    entries = {}
    for place, candidates in unmarked_entries(catalog, path).items():
        noted = (at(had, "entries") or {}).get(place, []) if was_wired else candidates
        if theirs := [e for e in candidates if e in (at(old, place) or []) and e in noted]:
            entries[place] = theirs
    noted = dict(at(had, "empty") or {}) if was_wired else {}
    return entries, {p: text for p, text in noted.items() if _spells_empty(text, p, at(old, p))}


def _spells_empty(text: Any, place: str, container: Any) -> bool:
    """The note may come from the answers file, which any branch can change."""
    if container is None or not isinstance(text, str):
        return False
    bare = json_edit.without_comments(text)
    if not place:
        return bool(EMPTY_FILE.fullmatch(bare))
    return re.sub(r"[ \t\r\n]", "", bare) == ("[]" if isinstance(container, list) else "{}")


def _made(new: Settings, old: Any, place: str) -> Any:
    """The container at a place in `new`, made like that in `old` if it is gone."""
    container: Any = new
    for key in keys_of(place):
        old = old[key]
        container = container.setdefault(key, type(old)())
    return container


def _put_back(container: Any, old: Any, theirs: list[Any]) -> None:
    if isinstance(container, dict):
        container.update({key: old[key] for key in theirs})
    else:
        added = [item for item in container if item not in old]
        container[:] = [item for item in old if item in container or item in theirs] + added


def _empty_places(value: Any, keys: tuple[str, ...] = ()) -> Iterator[str]:
    if value in ({}, []):
        yield ".".join(keys)
    elif isinstance(value, dict):
        for key in value:
            if key and "." not in key:
                yield from _empty_places(value[key], (*keys, key))
