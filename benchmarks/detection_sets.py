"""The detector's labelled data: exchanges that we wrote, and labels for real conversations."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path

from memhooks.api import TOOL_KINDS, Exchange, ToolCall

SETS = Path(__file__).with_name("detection_data")


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def written(path: Path) -> list[tuple[dict, Exchange]]:
    return [(row, _exchange(row)) for row in rows(path)]


def _exchange(row: dict) -> Exchange:
    calls = [
        ToolCall(TOOL_KINDS.get(call["name"], "other"), call["target"], call["failed"], "")
        for call in row.get("calls", [])
    ]
    return Exchange(row["prompt"], row["reply"], calls)


def fingerprint(text: str) -> str:
    """Labels name other people's text by this, so that none of it is kept here."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def real_facts() -> dict[tuple[str, int], list[dict]]:
    """By file and turn: the category of each lasting fact, and the sentence that states it."""
    facts: dict[tuple[str, int], list[dict]] = {}
    for row in rows(SETS / "real/facts.jsonl"):
        facts.setdefault((row["file"], row["turn"]), []).append(row)
    return facts


def real_verdicts() -> dict[str, bool]:
    """By excerpt: whether it is worth keeping for a month, and can be understood alone."""
    return {row["excerpt"]: row["good"] for row in rows(SETS / "real/verdicts.jsonl")}
