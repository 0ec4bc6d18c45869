"""A record as a text that a person fills in: a heading for each field, and its value below."""

from __future__ import annotations

import re

from memhooks.records.validation import TRIGGER_FIELDS, draft_schema

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    Values = dict[str, Any]

FIELDS = ("title", "content", "tags", *TRIGGER_FIELDS, "supersedes")
HEADING = r"(?im)^##[ \t]*({names})[ \t]*(?:\(.*\))?[ \t]*$"
# Between the parts of a list's item, such as an alternative and why it was rejected.
ARROW = "=>"
BOOLEANS = {"yes": True, "true": True, "no": False, "false": False}


class Form:
    """`fields` are those of a record, or of a draft that is not valid yet."""

    def __init__(self, fields: Values) -> None:
        self._fields = fields
        schema = draft_schema(fields["category"])
        properties = {name: schema["properties"][name] for name in FIELDS}
        self._boxes = {
            box.name: box for box in _boxes({**schema, "properties": properties}, fields)
        }
        self._heading = HEADING.format(names="|".join(map(re.escape, self._boxes)))

    def text(self) -> str:
        return "\n".join(
            f"## {name} ({box.hint()})\n{self._escaped(box.text())}".rstrip() + "\n"
            for name, box in self._boxes.items()
        )

    def changes(self, text: str) -> Values:
        """What differs from `text()`, as a draft for an update. A heading left out is unchanged."""
        before, after = self._sections(self.text()), self._sections(text)
        changed: Values = {}
        for name in (name for name in after if after[name] != before[name]):
            box = self._boxes[name]
            *parents, key = box.path
            target, old = changed, self._fields
            for parent in parents:
                # An update merges `content` by its keys, and replaces any other object whole.
                old = old.get(parent) or {}
                target = target.setdefault(parent, {} if parent == "content" else dict(old))
            target[key] = box.read(after[name])
        if "check" in changed and not changed["check"].get("match"):
            changed["check"] = None
        return changed

    def _sections(self, text: str) -> dict[str, str]:
        _, *parts = re.split(self._heading, re.sub(r"\r\n?", "\n", text.lstrip("\ufeff")))
        sections: dict[str, str] = {}
        for name, body in zip(map(str.lower, parts[::2]), parts[1::2]):
            lines = re.sub(r"(?m)^\\(?=\\*##)|[ \t]+$", "", body)
            sections[name] = f"{sections.get(name, '')}\n{lines}".strip()
        return sections

    def _escaped(self, text: str) -> str:
        return re.sub(r"(?m)^(?=\\*##)", r"\\", re.sub(r"\r\n?", "\n", text))


def _boxes(rule: Values, values: Values, path: tuple[str, ...] = ()) -> Iterator[_Box]:
    for key, field in rule["properties"].items():
        if "properties" in field:
            yield from _boxes(field, values.get(key) or {}, (*path, key))
        else:
            yield _Box((*path, key), field, key in rule.get("required", ()), values.get(key))


class _Box:
    """One field."""

    def __init__(self, path: tuple[str, ...], rule: Values, is_required: bool, value: Any) -> None:
        self.path = path
        self.name = ".".join(path).removeprefix("content.")
        self._rule = rule
        self._is_required = is_required
        self._value = value
        self._parts = list(rule.get("items", {}).get("properties", ()))

    def hint(self) -> str:
        if "enum" in self._rule:
            return "one of: " + ", ".join(self._rule["enum"])
        if "boolean" in self._rule["type"]:
            return "yes or no"
        if self.path[0] == "check":
            return str(self._rule["description"])
        hints = ["required" if self._is_required else "optional"]
        if "items" in self._rule:
            hints.append(f'a list: "- {f" {ARROW} ".join(self._parts) or "item"}" on each line')
        return "; ".join(hints)

    def text(self) -> str:
        if isinstance(self._value, list):
            return "\n".join("- " + self._item_text(i).replace("\n", "\n  ") for i in self._value)
        if isinstance(self._value, bool):
            return "yes" if self._value else "no"
        return str(self._value or "")

    def read(self, text: str) -> Any:
        if "items" in self._rule:
            # An item that was not touched stays exactly as it was.
            old = dict(zip(_items(self.text()), self._value or ()))
            items = [old.get(item) or self._item(item) for item in _items(text) if item]
            return items if items or self._is_required else None
        if "boolean" in self._rule.get("type", ""):
            return BOOLEANS.get(text.lower(), text or None)
        return text if text or self._is_required else None

    def _item_text(self, item: Any) -> str:
        text = f" {ARROW} ".join(item[part] for part in self._parts) if self._parts else item
        return re.sub(r"\r\n?", "\n", text)

    def _item(self, text: str) -> Any:
        parts = map(str.strip, text.split(ARROW, len(self._parts) - 1))
        return dict(zip(self._parts, parts)) if self._parts else text


def _items(text: str) -> list[str]:
    """Each line that is not indented opens an item, with a dash or without."""
    items = re.split(r"\n(?=\S)", re.sub(r"(?m)[ \t]+$", "", text)) if text else []
    return [re.sub(r"\A[-*](?:\s+|\Z)|(?<=\n)(?: {1,2}|\t)", "", item).strip() for item in items]
