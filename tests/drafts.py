"""Valid drafts and transcript lines, for tests to vary."""

import json
import uuid

import wine
from memhooks.core.project import Project
from memhooks.features.store.service import StoreService
from memhooks.records.from_text import content_from_text
from memhooks.records.saving import RecordWriter
from memhooks.records.store import Store

# In pieces, so that no secret scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
DECISION_PROMPT = "We decided to use Postgres instead of MySQL for billing because we need JSONB."

CONTENTS = {
    "decision": {
        "status": "accepted",
        "context": "Billing needs a database.",
        "decision": "Billing uses Postgres.",
        "rationale": ["It has JSONB."],
    },
    "runbook": {
        "trigger": "The importer dies with ECONNRESET.",
        "steps": ["Raise the proxy's idle timeout."],
        "verification": "The import finishes.",
    },
    "constraint": {
        "kind": "limitation",
        "rule": "The carrier allows 100 labels a minute.",
        "impact": ["Bulk shipping is slow."],
        "severity": "high",
        "active": True,
    },
    "tech_debt": {
        "status": "open",
        "priority": "low",
        "description": "Coupons are parsed twice.",
        "reason_deferred": "The release came first.",
    },
    "preference": {"topic": "Quotes", "value": "Double.", "reason": "Habit.", "strength": "soft"},
    "session_summary": {"goal": "Ship.", "outcome": "success", "completed": [], "next_actions": []},
}


def record(category="decision", title="Use Postgres for billing", content=None, **fields):
    content = {**CONTENTS[category], **(content or {})}
    return {"category": category, "title": title, "tags": ["shop"], "content": content, **fields}


def create(repo, *arguments, flags=(), **fields):
    """Save a record through `mem`, and return its id."""
    draft = repo.draft(record(*arguments, **fields), f"{uuid.uuid4().hex}.json")
    return repo.mem("create", draft, *flags).stdout.strip()


def service(repo):
    """The store in this process, which is quicker than `mem`."""
    return StoreService(Project(str(repo.root)))


def lesson(repo, text, quote="no, not like that", expires_at="2999-01-01T00:00:00Z", **fields):
    """Save a lesson as learning does. `fields` are a draft's, and `lesson`."""
    facts = {"source": "words", "times": 1, **fields.pop("lesson", {})}
    draft = record("preference", text, content_from_text("preference", text), **fields)
    saved = RecordWriter(Store(Project(str(repo.root))), draft).create(
        private=True,
        origin="learned",
        unreviewed=True,
        expires_at=expires_at,
        fact=uuid.uuid4().hex[:16],
        lesson=facts,
        evidence=[{"quote": quote, "session": "s1", "at": "2026-01-01T00:00:00Z"}],
    )
    return saved.id


def checkpoint(**fields):
    return {
        "label": "cart",
        "task": "Rewrite the cart",
        "phase": "coding",
        "approach": "Small steps",
        "decisions": [{"decision": "Keep prices in cents", "reason": "No rounding"}],
        "progress": [{"item": "Model", "done": True}, {"item": "Views", "done": False}],
        "key_files": ["cart.py"],
        "blockers": ["Waiting for tax rates"],
        "next_steps": ["Write the totals view"],
        "read_first": ["cart.py"],
        **fields,
    }


def summary(**fields):
    return {
        "title": "Cart rewrite",
        "context": "We rewrote the cart.",
        "points": [{"type": "Decision", "text": "Cents, because floats round."}],
        **fields,
    }


def line(role, content, **entry):
    return json.dumps({"type": role, "message": {"role": role, "content": content}, **entry}) + "\n"


def said(text, **entry):
    return line("assistant", [{"type": "text", "text": text}], **entry)


def tool_call(name, given, output="", failed=False):
    call_id = uuid.uuid4().hex
    use = {"type": "tool_use", "id": call_id, "name": name, "input": wine.as_sent(given)}
    result = {"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": failed}
    return line("assistant", [use]) + line("user", [result])


class Conversation:
    """A session's transcript, growing turn by turn, with the Stop hook after each."""

    def __init__(self, repo, session="s1"):
        self.repo = repo
        self.session = session
        self.path = repo.root.parent / f"{session}.jsonl"

    def append(self, text):
        with self.path.open("a") as file:
            file.write(text)

    def turn(self, prompt, reply="Understood. [✓ rules]", calls="", **options):
        self.append(line("user", prompt) + calls + said(reply))
        return self.stop(reply, **options)

    def stop(self, reply="Understood. [✓ rules]", **options):
        return self.repo.stop(
            reply, transcript_path=str(self.path), session_id=self.session, **options
        )
