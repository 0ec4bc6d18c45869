"""A record from one plain text, for when nobody has filled in its category's fields."""

from __future__ import annotations

from memhooks.records.record import NOT_STATED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def content_from_text(category: str, text: str, reason: str = "") -> dict[str, Any]:
    """The least that is valid. `reason` goes where the category keeps its why."""
    why = reason or NOT_STATED
    contents: dict[str, dict[str, Any]] = {
        "decision": {
            "status": "accepted",
            "context": NOT_STATED,
            "decision": text,
            "rationale": [why],
        },
        "runbook": {
            "trigger": NOT_STATED,
            "steps": [text],
            "verification": NOT_STATED,
            **({"root_cause": reason} if reason else {}),
        },
        "constraint": {
            "kind": "technical",
            "rule": text,
            "impact": [why],
            "severity": "medium",
            "active": True,
        },
        "tech_debt": {
            "status": "open",
            "priority": "medium",
            "description": text,
            "reason_deferred": why,
        },
        "preference": {"topic": NOT_STATED, "value": text, "reason": why, "strength": "default"},
        "session_summary": {
            "goal": why,
            "outcome": "partial",
            "completed": [text],
            "next_actions": [],
        },
    }
    return contents[category]
