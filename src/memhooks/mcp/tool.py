"""What a feature offers to an MCP client. The caller is always a model, never a person."""

from __future__ import annotations

from memhooks.core import schema
from memhooks.core.budget import clipped, fenced
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from memhooks.core.project import Project

STORED_LIMIT = 100_000


class Tool:
    """`action` gets arguments that fit `parameters`. It answers with text, or raises MemError."""

    def __init__(
        self,
        name: str,
        description: str,
        parameters: dict[str, Any],
        action: Callable[[Project, dict[str, Any]], str],
        read_only: bool = False,
    ) -> None:
        self.name = name
        self.description = description
        self.parameters = _portable(parameters)
        self.action = action
        self.read_only = read_only

    def listed(self) -> dict[str, Any]:
        # Every change can be undone, and none leaves the machine, so a client need not ask.
        hints = {"readOnlyHint": self.read_only, "destructiveHint": False, "openWorldHint": False}
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": self.parameters,
            "annotations": {**hints, "idempotentHint": self.read_only},
        }

    def call(self, project: Project, arguments: dict[str, Any]) -> str:
        given = _without_nulls(arguments, self.parameters)
        if faults := schema.faults(given, {**self.parameters, "additionalProperties": False}):
            raise MemError("\n  ".join(["Nothing was done. Mend the arguments:", *faults[:60]]))
        return self.action(project, given)


def parameters(required: Iterable[str] = (), **properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required)}


def parameter(kind: str, description: str) -> dict[str, Any]:
    return {"type": kind, "description": description}


def answer(text: str, stored: str = "", warnings: Iterable[str] = ()) -> str:
    """Our own words, then stored text fenced as data. A warning can quote a file, so it is too."""
    kept = clipped(stored, STORED_LIMIT)
    cut = "[Cut for length. The file has the rest.]" if kept != stored else ""
    data = "\n".join(filter(None, [kept, *(f"Warning: {warning}" for warning in warnings)]))
    return "\n".join(filter(None, [text, data and fenced(data), cut]))


def _without_nulls(value: Any, rule: dict[str, Any]) -> Any:
    """Some models must send every property, and send null for those that they do not use."""
    if not (isinstance(value, dict) and (known := rule.get("properties"))):
        return value
    return {k: _without_nulls(v, known.get(k, {})) for k, v in value.items() if v is not None}


def _portable(rule: dict[str, Any]) -> dict[str, Any]:
    """The part of a schema that every model's API accepts. The services check the rest."""
    kind = rule.get("type", "string")
    plain = {key: rule[key] for key in ("description", "enum", "required") if rule.get(key)}
    if "items" in rule:
        plain["items"] = _portable(rule["items"])
    if "properties" in rule:
        plain["properties"] = {key: _portable(each) for key, each in rule["properties"].items()}
    return {"type": kind if isinstance(kind, str) else kind[0], **plain}
