"""The part of JSON Schema that our schemas use, with every fault named by field."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from re import Pattern
    from typing import Any

ENDLESS = float("inf")
TYPE_NAMES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
}


class _Patterns(dict[str, "Pattern[str]"]):
    def __missing__(self, pattern: str) -> Pattern[str]:
        import re  # Here, as settings are checked in every hook and few have a pattern.

        return self.setdefault(pattern, re.compile(pattern))


_PATTERNS = _Patterns()


def faults(value: Any, schema: dict[str, Any], field: str = "") -> list[str]:
    found: list[str] = []
    _check(value, schema, field, found)
    return found


def unknown_key(key: str, known: Iterable[str], prefix: str = "") -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(key[:100], list(known), 1, 0)
    return f"{prefix}{key[:100]}: unknown key" + "".join(f"; did you mean {n}?" for n in nearest)


def _check(value: Any, schema: dict[str, Any], field: str, found: list[str]) -> None:
    """Runs for each value of each record that is indexed, so the usual path makes few calls."""
    kind = TYPE_NAMES.get(type(value), "something else")
    allowed = schema.get("type", kind)
    if allowed != kind and not _fits(value, kind, allowed):
        wanted = allowed if isinstance(allowed, str) else allowed[0]
        found.append(f"{field or 'the top level'}: must be of type {wanted}, not {kind}")
        return
    if "enum" in schema and value not in schema["enum"]:
        found.append(f"{field}: must be one of {', '.join(filter(None, schema['enum']))}")
    if kind == "string":
        if not schema.get("minLength", 0) <= len(value) <= schema.get("maxLength", ENDLESS):
            found.append(_size_fault(len(value), schema, "Length", field, "character(s)"))
        if "pattern" in schema and not _PATTERNS[schema["pattern"]].search(value):
            found.append(f"{field}: must be {schema.get('title') or 'like ' + schema['pattern']}")
    elif kind == "object":
        _check_object(value, schema, f"{field}." if field else "", found)
    elif kind == "array":
        if not schema.get("minItems", 0) <= len(value) <= schema.get("maxItems", ENDLESS):
            found.append(_size_fault(len(value), schema, "Items", field, "item(s)"))
        for position, item in enumerate(value):
            _check(item, schema.get("items", {}), f"{field}[{position}]", found)
    elif kind in ("integer", "number"):
        low, high = schema.get("minimum", value), schema.get("maximum", value)
        if value < low or value > high:
            bound = f"at least {low}" if value < low else f"at most {high}"
            found.append(f"{field}: must be {bound}")


def _check_object(
    value: dict[str, Any], schema: dict[str, Any], prefix: str, found: list[str]
) -> None:
    properties = schema.get("properties", {})
    for key in schema.get("required", ()):
        if key not in value:
            found.append(f"{prefix}{key}: is required")
    for key, item in value.items():
        if key in properties:
            _check(item, properties[key], prefix + key, found)
        elif schema.get("additionalProperties") is False:
            found.append(unknown_key(key, properties, prefix))
    # Our only conditions are of the form: this required key has one of these values.
    for rule in schema.get("allOf", ()):
        [key] = rule["if"]["required"]
        if value.get(key) in rule["if"]["properties"][key]["enum"]:
            _check_object(value, rule["then"], prefix, found)


def _fits(value: Any, kind: str, allowed: str | list[str]) -> bool:
    names = [allowed] if isinstance(allowed, str) else allowed
    if kind == "integer" or (kind == "number" and value.is_integer()):
        return "integer" in names or "number" in names
    return kind in names


def _size_fault(size: int, schema: dict[str, Any], of: str, field: str, unit: str) -> str:
    if size < schema.get(f"min{of}", 0):
        return f"{field}: needs at least {schema[f'min{of}']} {unit}"
    return f"{field}: has {size} {unit}; the limit is {schema[f'max{of}']}"
