"""Importing `re` costs a hook more than masking a text without secrets does, so it comes late."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern


def compiled(pattern: str) -> Pattern[str]:
    import re

    return re.compile(pattern, re.ASCII)
