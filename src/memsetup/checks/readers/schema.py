"""Validation by JSON Schema, in words that name the value and what it must be."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from memsetup.checks.readers.json_file import JsonFile, JsonPath, dotted
from memsetup.checks.registry import Problem

_SCHEMAS = Path(__file__).parent.parent / "schemas"
_TYPE_NAMES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "an object",
    "string": "a string",
}
_VALUE_NAMES: dict[type, str] = {list: "a list", dict: "an object", str: "a string"}


@cache
def load_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((_SCHEMAS / f"{name}.json").read_bytes())
    return schema


def violations(file: JsonFile, schema: dict[str, Any], path: JsonPath = ()) -> Iterator[Problem]:
    """Where the value at `path` departs from `schema`."""
    if file.syntax_error:
        return
    for error in Draft202012Validator(schema).iter_errors(file.get(*path)):
        place = (*path, *error.absolute_path)
        yield Problem(*file.at(*place), f"`{dotted(place)}` {_complaint(error)}.")


def _complaint(error: ValidationError) -> str:
    # Values are left out: a wrong one may be a secret, and findings end up in CI logs.
    rule: Any = error.validator_value
    value: Any = error.instance
    match str(error.validator):
        case "type":
            types = [rule] if isinstance(rule, str) else rule
            wanted = " or ".join(_TYPE_NAMES[name] for name in types)
            return f"must be {wanted}, not {_VALUE_NAMES.get(type(value)) or json.dumps(value)}"
        case "required":
            return "lacks " + " and ".join(f"`{key}`" for key in rule if key not in value)
        case "enum":
            return "must be one of " + ", ".join(json.dumps(choice) for choice in rule)
        case "const":
            return f"must be {json.dumps(rule)}"
        case "additionalProperties":
            return f"has an unknown key: {error.message}"
        case "minimum" | "maximum" | "exclusiveMinimum":
            return f"is out of range: {error.message}"
        case "minLength" | "minItems" if rule == 1:
            return "must not be empty"
        case "maxLength":
            return f"has {len(value)} characters, and the limit is {rule}"
        case "maxItems":
            return f"has {len(value)} items, and the limit is {rule}"
        case "pattern":
            schema: Any = error.schema
            return f"must be {schema.get('title') or f'like `{rule}`'}"
    return f"breaks the schema's `{error.validator}` rule"
