"""A session's summary, kept up with no model, so that it never interrupts."""

from __future__ import annotations

import os

from memhooks.features.capture.turns import is_captured

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.event import Event
    from memhooks.detection.exchange import Exchange
    from memhooks.features.capture.turns import Fact

CATEGORY = "session_summary"
# The summary's threshold is a share of this many tool calls and exchanges.
FULL_SESSION_WORK = 60
STEPS_KEPT = 8
FILES_KEPT = 15
LINE_LIMIT = 200
MIN_GOAL_WORDS = 4


class Diary:
    """What was asked, what the replies reported, and which files changed."""

    def __init__(self, event: Event) -> None:
        self._event = event
        self._session = event.session

    def note(self, exchanges: list[Exchange]) -> None:
        if not is_captured(self._event.settings, CATEGORY):
            return
        session = self._session
        for exchange in exchanges:
            session.set("work", session.get("work", 0) + 1 + len(exchange.calls))
            if not session.get("goal", "") and len(exchange.prompt.split()) >= MIN_GOAL_WORDS:
                session.set("goal", _first_sentence(exchange.prompt))
            if changed := self._changed_files(exchange):
                self._extend("changed", changed, FILES_KEPT)
                self._extend("steps", [_first_sentence(exchange.closing)], STEPS_KEPT)

    def save_if_due(self) -> None:
        """After each stretch of work, and once more at the end of a session that has a summary."""
        work, earlier = self._session.get("work", 0), self._session.get("summary", "")
        is_closing = bool(work and earlier) and self._event.name == "SessionEnd"
        if not (self._is_due() or is_closing):
            return
        from memhooks.records import lifecycle
        from memhooks.records.saving import RecordWriter
        from memhooks.records.store import Store

        store, fields = Store(self._event.project), self._fields()
        if earlier and store.paths_of(earlier) and store.find(earlier).status == "active":
            RecordWriter(store, fields).update(earlier, summary="The session went on")
        elif not lifecycle.just_retired(store, fields):
            record = RecordWriter(store, fields).create(private=True, origin="session")
            self._session.set("summary", record.id)
        self._session.set("work", 0)

    def hand_over(self) -> list[Fact]:
        """For drafters that run anyway: the summary so far, which they write better."""
        earlier = self._session.get("summary", "")
        if not (earlier or self._is_due()) or not is_captured(self._event.settings, CATEGORY):
            return []
        from memhooks.features.capture.turns import fact_of
        from memhooks.features.triage.excerpts import session_digest

        self.save_if_due()
        about = f"This session's work. It supersedes {self._session.get('summary', '')}."
        return [{**fact_of(CATEGORY, about, 1), "context": session_digest(self._event)}]

    def _is_due(self) -> bool:
        settings, work = self._event.settings, self._session.get("work", 0)
        needed = FULL_SESSION_WORK * settings[f"triage.thresholds.{CATEGORY}"]
        return bool(work >= max(needed, 1)) and is_captured(settings, CATEGORY)

    def _fields(self) -> dict[str, Any]:
        from memhooks.records.record import NOT_STATED, plain
        from memhooks.text.wording import one_line

        goal = self._session.get("goal", "") or NOT_STATED
        content = {
            "goal": goal,
            "outcome": "partial",
            "completed": self._texts("steps"),
            "next_actions": [],
            "key_changes": self._texts("changed"),
        }
        title = one_line(plain(f"Session: {goal}"), 120)
        return {"category": CATEGORY, "title": title, "tags": ["session"], "content": content}

    def _changed_files(self, exchange: Exchange) -> list[str]:
        calls = [c for c in exchange.calls if c.kind in ("write", "edit") and not c.failed]
        paths = [self._event.project.shown(call.target) for call in calls if call.target]
        ours = [path for path in paths if not (os.path.isabs(path) or path.startswith("_memory/"))]
        return [_line(path) for path in dict.fromkeys(ours)]

    def _extend(self, key: str, texts: list[str], kept: int) -> None:
        self._session.set(key, list(dict.fromkeys([*self._texts(key), *texts]))[-kept:])

    def _texts(self, key: str) -> list[str]:
        return [text for text in self._session.get(key, []) if text and isinstance(text, str)]


def _first_sentence(message: str) -> str:
    """The first that says something, which "Done." and "Perfect!" do not."""
    from memhooks.detection.prose import sentences

    telling = (text for text in sentences(message) if len(text.split()) >= MIN_GOAL_WORDS)
    return _line(next(telling, "").rstrip(":"))


def _line(text: str) -> str:
    from memhooks.text.secrets import mask
    from memhooks.text.wording import one_line

    return one_line(mask(text), LINE_LIMIT)
