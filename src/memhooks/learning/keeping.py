"""Saving what the model proposes as lessons.

Only unreviewed lessons are ever changed. A change to any other record becomes a new lesson that
proposes it, for a person to accept.
"""

from __future__ import annotations

import time
from hashlib import sha256

from memhooks.core import activity_log
from memhooks.core.errors import MemError
from memhooks.learning.digest import FAILURE, NOTE
from memhooks.records.captures import withdraw_lesson
from memhooks.records.from_text import content_from_text
from memhooks.records.record import LEARNED
from memhooks.records.saving import RecordWriter
from memhooks.text.wording import DAY, one_line, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.learning.proposal import Proposal
    from memhooks.learning.triggers import Triggers
    from memhooks.records.record import Record
    from memhooks.records.store import Store

QUOTES_KEPT = 20
TRIGGER_FIELDS = ("related_files", "commands", "tools", "always", "check")


class LessonWriter:
    def __init__(self, store: Store, triggers: Triggers) -> None:
        self._store = store
        self._triggers = triggers
        self.learned: list[str] = []
        self.said_again: list[str] = []

    def carry_out(self, proposal: Proposal) -> None:
        named, successor = proposal.named, ""
        if proposal.action == "again":
            return self._note_again(proposal, named[0])
        if proposal.action != "retire" or not all(map(_is_unreviewed, named)):
            merged = named if proposal.action == "merge" else []
            successor = self._create(proposal, self._fields(proposal, merged), merged)
        reason = f"Superseded by {successor}" if successor else "The user no longer wants it"
        for record in filter(_is_unreviewed, named):
            withdraw_lesson(self._store, record.id, reason, successor)
        return None

    def _note_again(self, proposal: Proposal, record: Record) -> None:
        fields = self._fields(proposal, [record])
        if _is_unreviewed(record):
            system = self._system_fields(proposal, fields, [record])
            if system["lesson"]["times"] == record.times_said:
                return  # These very words were counted before.
            RecordWriter(self._store, fields).update(record.id, None, "Said again", **system)
        elif self._is_news(record, fields):
            self._create(proposal, fields, [])
        activity_log.note(self._store.project, "said_again", id=record.id)
        self.said_again.append(record.id)

    def _is_news(self, record: Record, fields: dict[str, Any]) -> bool:
        """Whether the fields widen a record, for which no such proposal has been made before."""
        is_wider = any(fields.get(n) != (record.data.get(n) or None) for n in TRIGGER_FIELDS)
        personal = self._store.each_record(private=True)
        return is_wider and all(record.id not in r.lesson.get("replaces", []) for r in personal)

    def _create(self, proposal: Proposal, fields: dict[str, Any], earlier: list[Record]) -> str:
        system = self._system_fields(proposal, fields, earlier)
        system["lesson"]["replaces"] = [r.id for r in proposal.named if not _is_unreviewed(r)]
        key = sha256(fields["title"].encode(errors="replace")).hexdigest()[:16]
        writer = RecordWriter(self._store, fields)
        record = writer.create(True, origin=LEARNED, unreviewed=True, fact=key, **system)
        activity_log.note(self._store.project, "learned", id=record.id)
        self.learned.append(record.id)
        return record.id

    def _fields(self, proposal: Proposal, earlier: list[Record]) -> dict[str, Any]:
        """The draft of a lesson that takes over what the earlier records hold."""
        is_failure, text = proposal.source == FAILURE, proposal.text
        category = earlier[0].category if earlier else "runbook" if is_failure else "preference"
        if not self._store.settings.is_captured(category):
            raise MemError(f"the settings do not let a {category} be captured")
        content = content_from_text(category, text) if text else earlier[0].content
        triggers = {} if is_failure else self._triggers.fields(proposal.given, earlier)
        if is_failure:
            error = earlier[0].content["trigger"] if earlier else proposal.quoted[0][1].quotable
            content["trigger"] = error
        elif proposal.source == NOTE:
            triggers = {name: triggers[name] for name in triggers.keys() - {"always", "check"}}
        tags = [*(tag for each in earlier for tag in each.tags), *proposal.given.get("tags", [])]
        tags = list(dict.fromkeys(one_line(tag.lower(), 80) for tag in tags if tag.strip()))
        title = one_line(text, 120) or earlier[0].title
        fields = {"category": category, "title": title, "tags": tags[:12] or ["lesson"]}
        return {**fields, "content": content, **triggers}

    def _system_fields(
        self, proposal: Proposal, fields: dict[str, Any], earlier: list[Record]
    ) -> dict[str, Any]:
        held = [quote for each in earlier for quote in each.evidence]
        seen = {(quote.get("session"), quote.get("at") or quote["quote"]) for quote in held}
        new = [
            {"quote": one_line(quote, 300), "session": passage.session, "at": passage.at}
            for quote, passage in proposal.quoted
            if (passage.session, passage.at or one_line(quote, 300)) not in seen
        ]
        quotes = sorted([*held, *new], key=lambda quote: str(quote.get("at")))
        times = sum(each.times_said for each in earlier) + len(new)
        lesson = {
            "habit": proposal.given.get("habit", False),
            **(earlier[0].lesson if earlier else {}),
            "source": proposal.source,
            "times": times,
            "last_seen": str(quotes[-1].get("at") if quotes else "") or timestamp(),
            "tentative": proposal.given.get("implied", False) and times < 2,
        }
        if fields.get("check") and [fields["check"]] != [each.check for each in earlier[:1]]:
            corrected_at = {str(quote.get("at")) for quote in quotes}
            lesson["check_off"] = self._triggers.refuses_too_much(fields, corrected_at)
        kept = [*quotes[:1], *quotes[1:][1 - QUOTES_KEPT :]]
        return {"lesson": lesson, "evidence": kept, "expires_at": _expiry(self._store)}


def renew_those_in_use(store: Store) -> None:
    """A lesson that works is never said again, so being shown keeps it alive too."""
    half_life = store.settings["automation.capture_days"] * DAY / 2
    entries = activity_log.entries(store.project, activity_log.ACTIVITY)
    recent = (entry for entry in entries if entry["time"] > time.time() - half_life)
    used = (entry for entry in recent if entry.get("kind") in ("shown", "held_back", "stopped"))
    in_use = {record_id for entry in used for record_id in entry.get("ids") or [entry.get("id")]}
    for record in filter(_is_unreviewed, store.records(private=True)):
        is_due = (record.seconds("expires_at") or 0) < time.time() + half_life
        if is_due and record.id in in_use and not record.lesson.get("tentative"):
            RecordWriter(store, {}).update(record.id, expires_at=_expiry(store))


def _is_unreviewed(record: Record) -> bool:
    return record.is_lesson and record.private and record.unreviewed


def _expiry(store: Store) -> str:
    return timestamp(time.time() + store.settings["automation.capture_days"] * DAY)
