"""The part of JSON Schema that our schemas use, with every fault named by field."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

TYPE_NAMES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
}


def faults(value: Any, schema: dict[str, Any], field: str = "") -> list[str]:
    return list(_faults(value, schema, field))


def unknown_key(key: str, known: Iterable[str], prefix: str = "") -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(key[:100], list(known), 1, 0)
    return f"{prefix}{key[:100]}: unknown key" + "".join(f"; did you mean {n}?" for n in nearest)


def _has_type(value: Any, allowed: list[str]) -> bool:
    actual = TYPE_NAMES.get(type(value))
    if actual == "integer" or (actual == "number" and value.is_integer()):
        return "integer" in allowed or "number" in allowed
    return actual in allowed


def _faults(value: Any, schema: dict[str, Any], field: str) -> Iterator[str]:
    if "type" in schema:
        allowed = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        if not _has_type(value, allowed):
            actual = TYPE_NAMES.get(type(value), "something else")
            yield f"{field or 'the top level'}: must be of type {allowed[0]}, not {actual}"
            return
    if "enum" in schema and value not in schema["enum"]:
        yield f"{field}: must be one of {', '.join(filter(None, schema['enum']))}"
    if isinstance(value, dict):
        yield from _object_faults(value, schema, f"{field}." if field else "")
    elif isinstance(value, list):
        yield from _size_faults(len(value), schema, "Items", field, "item(s)")
        for position, item in enumerate(value):
            yield from _faults(item, schema.get("items", {}), f"{field}[{position}]")
    elif isinstance(value, str):
        yield from _size_faults(len(value), schema, "Length", field, "character(s)")
        if "pattern" in schema and not re.search(schema["pattern"], value):
            yield f"{field}: must be {schema.get('title') or 'like ' + schema['pattern']}"
    elif type(value) in (int, float):
        low, high = schema.get("minimum", value), schema.get("maximum", value)
        if value < low or value > high:
            yield f"{field}: must be " + (f"at least {low}" if value < low else f"at most {high}")


def _object_faults(value: dict[str, Any], schema: dict[str, Any], prefix: str) -> Iterator[str]:
    properties = schema.get("properties", {})
    for key in schema.get("required", []):
        if key not in value:
            yield f"{prefix}{key}: is required"
    for key, item in value.items():
        if key in properties:
            yield from _faults(item, properties[key], prefix + key)
        elif schema.get("additionalProperties") is False:
            yield unknown_key(key, properties, prefix)
    for rule in schema.get("allOf", []):
        if not faults(value, rule["if"]):
            yield from _object_faults(value, rule["then"], prefix)


def _size_faults(size: int, schema: dict[str, Any], of: str, field: str, unit: str) -> list[str]:
    if size < schema.get(f"min{of}", 0):
        return [f"{field}: needs at least {schema[f'min{of}']} {unit}"]
    if size > schema.get(f"max{of}", size):
        return [f"{field}: has {size} {unit}; the limit is {schema[f'max{of}']}"]
    return []
