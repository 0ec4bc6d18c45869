"""Real conversations, read from the Markdown that SpecStory saves in `.specstory/history/`."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from memhooks.api import TOOL_KINDS, Exchange, ToolCall, as_typed

REPOSITORIES = Path(__file__).with_name("detection_data") / "real/repositories.tsv"
# getspecstory's other history folders hold invented test fixtures.
HISTORIES = (".specstory/history", "specstory-cli/.specstory/history")
SPEAKER = re.compile(r"(?m)^_\*\*(User|Agent|Assistant)(.*)\*\*_$")
TOOL_USE = re.compile(r'(?s)<tool-use [^>]*data-tool-name="([^"]*)">(.*?)(?:</tool-use>|\Z)')
THOUGHT = re.compile(r"(?s)<think>.*?(?:</think>|\Z)")


def tuning_repositories() -> set[str]:
    """Any other folder is held out, so the detector can be judged on new conversations."""
    rows = (line.split("\t") for line in REPOSITORIES.read_text(encoding="utf-8").splitlines())
    return {name.partition("/")[2] for name, _, part in rows if part == "tuning"}


def is_in_sample(place: tuple[str, int]) -> bool:
    return hashlib.sha256(repr(place).encode()).digest()[0] % 4 == 0


def conversations(clones: Path, held_out: bool) -> dict[tuple[str, int], Exchange]:
    """Turns by `repository/file` and number. Those that a resumed session repeats count once."""
    tuning = tuning_repositories()
    found = [
        (clone.name not in tuning, f"{clone.name}/{path.name}", path)
        for clone in clones.iterdir()
        for folder in HISTORIES
        for path in (clone / folder).glob("*.md")
    ]
    if not found:
        raise SystemExit(f"{clones}: none of its folders has a .specstory/history/")
    part = {}
    seen = set()
    # The tuning part sorts first, so that none of its turns is also held out.
    for is_held, name, path in sorted(found):
        for number, turn in enumerate(turns(path.read_text(encoding="utf-8", errors="replace"))):
            text = (turn.prompt, turn.reply[:200])
            if text not in seen and is_held == held_out:
                part[name, number] = turn
            seen.add(text)
    return part


def turns(markdown: str) -> list[Exchange]:
    """What a hook would get: no thoughts, no subagents, and no text that a command expands to."""
    found: list[Exchange] = []
    is_expansion = False
    parts = SPEAKER.split(markdown)
    for speaker, details, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        body = body.strip().removesuffix("---").strip()
        if "sidechain" in details:
            continue
        if speaker == "User":
            if (typed := as_typed(body)) and not is_expansion:
                found.append(Exchange(typed, "", []))
            is_expansion = body.startswith("<command-message>")
        elif found:
            uses = TOOL_USE.findall(body)
            found[-1].calls += [_call(name, text) for name, text in uses]
            for text in filter(None, map(str.strip, TOOL_USE.split(THOUGHT.sub("", body))[::3])):
                found[-1].reply += f"{text}\n\n"
                found[-1].closing = text
            is_expansion = any(name == "Skill" for name, _ in uses)
    return [turn for turn in found if turn.reply or turn.calls]


def _call(name: str, text: str) -> ToolCall:
    target = re.search(r"`([^`\n]+)`", text)
    failed = bool(re.search(r"(?m)^(Exit code [1-9]|<tool_use_error>)", text))
    return ToolCall(TOOL_KINDS.get(name, "other"), target[1] if target else "", failed, "")
