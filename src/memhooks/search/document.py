"""What the index knows about a record."""

from __future__ import annotations


class Document:
    """The searchable view of one record.

    `group` is its category, `key` an opaque string for exact look-up, and a `weight` below 1 ranks
    it under documents that are otherwise equal.
    """

    __slots__ = ("active", "body", "group", "key", "tags", "title", "weight")

    def __init__(
        self,
        title: str,
        tags: list[str],
        body: str,
        group: str,
        key: str,
        active: bool,
        weight: float = 1.0,
    ) -> None:
        self.title = title
        self.tags = tags
        self.body = body
        self.group = group
        self.key = key
        self.active = active
        self.weight = weight
