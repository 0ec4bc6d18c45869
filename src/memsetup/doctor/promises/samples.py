"""Records and turns that several features' promises use. Their words are in no real project."""

from typing import Any

from memhooks.api import FOLDERS, Exchange, files, wording
from memhooks.api import Turn as ScoredTurn
from memsetup.doctor.conversation import Turn
from memsetup.doctor.promises.promise import SwitchedOff, require_on
from memsetup.doctor.scratch import Scratch
from memsetup.harness import Call, Client

RETRIEVAL = ("retrieval.enabled", "retrieval.max_inject")
SUBJECT = "QuokkaDB"
TOPIC = "zirconium kiln firing schedule"
GIST = "Hold the kiln at 1450 degrees overnight"
DELEGATION = Turn(
    "Hand this to a subagent.",
    [Call("Agent", {"description": "Look into it", "prompt": TOPIC, "run_in_background": False})],
)

_CONTENTS: dict[str, dict[str, Any]] = {
    "decision": {"status": "accepted", "context": TOPIC, "decision": GIST, "rationale": ["Trials"]},
    "preference": {"topic": TOPIC, "value": GIST, "reason": "Trials", "strength": "default"},
    "runbook": {"trigger": TOPIC, "steps": [GIST], "verification": "Trials"},
}
_STATEMENTS = (
    f"We decided to use {SUBJECT} instead of flat files, because the history needs transactions.",
    f"From now on, always name {SUBJECT} tables in the singular. I prefer it that way.",
    f"The {SUBJECT} API is limited to 100 requests a minute, so we must never exceed that.",
)


def draft_on_topic(scratch: Scratch) -> dict[str, Any]:
    """A record's fields, in a category that the user has on."""
    for category, content in _CONTENTS.items():
        if scratch.original.settings[f"categories.{category}.enabled"]:
            return {"category": category, "title": TOPIC, "tags": ["kiln"], "content": content}
    raise SwitchedOff(f"the categories {', '.join(_CONTENTS)} are off")


def plant(scratch: Scratch, draft: dict[str, Any]) -> None:
    """Put a record in place for recall, as `git pull` would."""
    require_on(scratch, *RETRIEVAL, f"categories.{draft['category']}.enabled")
    scratch.write(*record_file(draft))


def record_file(draft: dict[str, Any]) -> tuple[str, str]:
    """The path and the text of a valid record."""
    record_id, now = wording.slug(draft["title"], 60), wording.timestamp()
    record = {"schema_version": "1.0", "id": record_id, "created_at": now, "updated_at": now}
    return f"_memory/{FOLDERS[draft['category']]}/{record_id}.json", files.pretty(
        {**record, **draft}
    )


def draft_on(scratch: Scratch, title: str) -> dict[str, Any]:
    """A record's fields that a question on `TOPIC` does not recall."""
    draft = draft_on_topic(scratch)
    parts = draft["content"].items()
    content = {key: title if part in (TOPIC, GIST) else part for key, part in parts}
    return draft | {"title": title, "tags": ["sample"], "content": content}


def worth_keeping(scratch: Scratch) -> Turn:
    """A statement that reaches the user's thresholds. Each one names `SUBJECT`."""
    for text in _STATEMENTS:
        if ScoredTurn(Exchange(text, "Done.", []), scratch.original.settings).facts:
            return Turn(text)
    raise SwitchedOff("your categories and `triage.thresholds` let no sample through")


def saving(scratch: Scratch, tool: str, command: str, draft: dict[str, Any]) -> list[Call]:
    """The model's calls for a save: a tool of `mem serve`, or in Claude Code a draft and `mem`."""
    agent, path = scratch.agent, f"_memory/local/drafts/{tool}.json"
    if not isinstance(agent, Client):
        return [agent.memory_tool(tool, draft)]
    return [
        agent.write(scratch.root / path, files.pretty(draft)),
        agent.shell(f"mem {command} {path}"),
    ]
