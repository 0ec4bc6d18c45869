"""Telling our entries from the user's, in the value of a JSON file that holds both."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from memsetup.catalog import Catalog

ALLOW_RULES = "permissions.allow"
SERVER_PLACES = ("mcpServers", "mcp", "enabledMcpjsonServers", "disabledMcpjsonServers")
Settings = dict[str, Any]


def keys_of(place: str) -> tuple[str, ...]:
    """A place is the dotted keys of a list or an object; the empty place is the whole file."""
    return tuple(place.split(".")) if place else ()


def at(settings: Any, place: str) -> Any:
    """The list or object at a place; None if there is none."""
    for key in keys_of(place):
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict | list) else None


def unmarked_entries(catalog: Catalog, path: str = "") -> dict[str, list[Any]]:
    """What we may add to a file that a user could as well have written, by its place."""
    return {ALLOW_RULES: catalog.allow_rules, **catalog.retired_entries.get(path, {})}


def is_wired(settings: Settings, catalog: Catalog) -> bool:
    """Whether it holds a hook or a server of ours."""
    return _without_marked(settings, catalog) != settings


def without_ours(settings: Settings, catalog: Catalog, path: str = "") -> Settings:
    """The value less all that could be ours, and less what that leaves empty."""
    result = _without_marked(settings, catalog)
    for place, entries in unmarked_entries(catalog, path).items():
        _drop(result, keys_of(place), entries.__contains__)
    return result


def only_ours(settings: Settings, catalog: Catalog) -> Settings:
    """Our hooks and allow rules in Claude Code's settings."""
    hooks: dict[str, list[Any]] = {}
    for event, groups in dict(at(settings, "hooks") or {}).items():
        for group in groups if isinstance(groups, list) else []:
            if ours := [hook for hook in at(group, "hooks") or [] if _is_marked(hook, catalog)]:
                hooks.setdefault(event, []).append({**group, "hooks": ours})
    allow = [rule for rule in at(settings, ALLOW_RULES) or [] if rule in catalog.allow_rules]
    return {"hooks": hooks, "permissions": {"allow": allow}}


def joined(settings: Settings, additions: Iterable[Settings]) -> Settings:
    """The value with each addition's list items that it lacks."""
    result = deepcopy(settings)
    for addition in additions:
        for key, value in addition.items():
            present = result.get(key, type(value)())
            if type(present) is not type(value):
                raise ValueError(
                    f'"{key}" must be {"a list" if type(value) is list else "an object"}'
                )
            if isinstance(value, dict):
                value = joined(present, [value])
            else:
                value = present + [item for item in value if item not in present]
            if value:
                result[key] = value
    return result


def _without_marked(settings: Settings, catalog: Catalog) -> Settings:
    result = deepcopy(settings)
    for keys in (("hooks", ..., ..., "hooks"), ("hooks", ...)):
        _drop(result, keys, lambda hook: _is_marked(hook, catalog))
    for place in SERVER_PLACES:
        _drop(result, (place,), list(catalog.data["mcp_servers"].values()).__contains__)
    return result


def _is_marked(hook: Any, catalog: Catalog) -> bool:
    texts = hook.values() if isinstance(hook, dict) else []
    return any(isinstance(text, str) and catalog.marker in text for text in texts)


def _drop(node: Any, path: tuple[Any, ...], is_ours: Callable[[Any], bool]) -> bool:
    """Drop our members of the containers at `path`, where ... is any. True if that empties it."""
    if not isinstance(node, dict | list) or not node:
        return False
    keys = list(node) if isinstance(node, dict) else list(range(len(node)))
    if not path:
        dropped = [key for key in keys if is_ours(key if isinstance(node, dict) else node[key])]
    else:
        matching = [key for key in keys if path[0] in (..., key)]
        dropped = [key for key in matching if _drop(node[key], path[1:], is_ours)]
    for key in reversed(dropped):
        del node[key]
    # A group of hooks goes with its last hook, though its matcher is left.
    return not node or (path == ("hooks",) and bool(dropped))
