"""A record's check: patterns that find the mistake in a command, or in text that an edit adds."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PATTERN_FIELDS = ("match", "unless", "unless_ran")


def check_faults(check: dict[str, Any] | None) -> list[str]:
    """What is wrong with a check that has the right shape."""
    if not check:
        return []
    faults = []
    if check.get("unless_ran") and check["on"] != "command":
        faults.append("check.unless_ran: only a check on a command can have it")
    for field in PATTERN_FIELDS:
        try:
            re.compile(check.get(field) or "")
        except re.error as error:
            faults.append(f"check.{field}: not a regular expression: {error}")
    return faults


def is_mistake(check: dict[str, Any], text: str) -> bool:
    """Whether a command, or added text, fails a valid check. `unless_ran` is the caller's."""
    is_excused = check.get("unless") and re.search(check["unless"], text)
    return bool(re.search(check["match"], text)) and not is_excused
