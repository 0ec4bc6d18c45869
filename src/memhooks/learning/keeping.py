"""Carrying out what the model proposes, as far as the evidence allows.

Only unreviewed lessons are ever changed. A change to any other record becomes a new lesson that
proposes it, for a person to accept.
"""

from __future__ import annotations

import time
from hashlib import sha256

from memhooks.core import activity_log
from memhooks.core.errors import MemError
from memhooks.learning import evidence
from memhooks.learning.digest import FAILURE, WORDS
from memhooks.records import lessons
from memhooks.records.captures import nearest
from memhooks.records.comparison import SAME, relation
from memhooks.records.from_text import content_from_text
from memhooks.records.record import LEARNED, plain
from memhooks.records.saving import RecordWriter
from memhooks.text.wording import DAY, one_line, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.learning.evidence import Quoted
    from memhooks.learning.request import Request
    from memhooks.learning.triggers import Triggers
    from memhooks.records.record import Record
    from memhooks.records.store import Store

LONGEST_LESSON = 400
QUOTES_KEPT = 20
# A reworded lesson has about this share of its terms in common with the first wording.
REWORDED_SHARE = 0.7


class LessonWriter:
    """Applies one answer. `refused` holds what it did not keep, with the cause."""

    def __init__(self, request: Request, triggers: Triggers) -> None:
        self._request = request
        self._store = request.store
        self._triggers = triggers
        self.learned: list[str] = []
        self.said_again: list[str] = []
        self.refused: list[str] = []

    def apply(self, proposed: dict[str, Any]) -> None:
        text = one_line(plain(proposed.get("text", "")))
        try:
            self._apply(proposed, text)
        except _Refused as cause:
            self.refused.append(f"{one_line(text or str(proposed.get('ids')), 100)} ({cause})")

    def _apply(self, proposed: dict[str, Any], text: str) -> None:
        action = proposed.get("op", "add")
        quoted = evidence.located(proposed.get("quotes", []), self._request.passages)
        named = [] if action == "add" else self._named(proposed.get("ids", []))
        _require(quoted or action == "merge", "no quote of it is real")
        _require(named or action in ("add", "replace"), "it names no known lesson")
        source = quoted[0][1].source if quoted else named[0].lesson.get("source", WORDS)
        if source != WORDS or action == "merge":
            is_alike = all(each.lesson.get("source") == source for each in named)
            _require(is_alike, "only a person's words can change that")
        if action == "retire" and all(map(_is_ours, named)):
            return self._withdraw(named, "The user no longer wants it")
        if action == "retire":
            text, proposed = f"This no longer holds: {named[0].title}", {}
        elif action != "again" or not self._is_trusted(named[0], source) or text:
            text = self._verified(text or "".join(r.statement() for r in named[:1]), quoted, named)
        if action == "add" and (twins := self._twins(text)):
            _require(source == WORDS, "it is known")
            action, named, text = "again", twins, ""
        if action == "again":
            return self._note_again(named[0], text, proposed, quoted, source)
        inherited = named if action == "merge" else []
        fields = self._fields(text, proposed, quoted, source, inherited)
        lesson = self._create(fields, proposed, quoted, source, inherited, named)
        return self._withdraw(named, f"Superseded by {lesson.id}", lesson.id)

    def _named(self, names: list[str]) -> list[Record]:
        """As they are now: a person or an earlier part of the answer may have changed them."""
        known = (self._request.known[name] for name in names if name in self._request.known)
        records = [self._store.find(each.id) for each in known if self._store.paths_of(each.id)]
        _require(not any(each.is_dismissed for each in records), "it was dismissed")
        return [each for each in records if each.status == "active"]

    def _is_trusted(self, record: Record, source: str) -> bool:
        """False where a person's words are about to vouch for a note or a failure's lesson."""
        return not _is_ours(record) or record.lesson.get("source") == source

    def _verified(self, text: str, quoted: Quoted, named: list[Record]) -> str:
        _require(0 < len(text) <= LONGEST_LESSON, "it is not one sentence")
        dismissed = self._request.dismissed
        is_unwanted = any(relation(text, each, REWORDED_SHARE) == SAME for each in dismissed)
        _require(not is_unwanted, "it was dismissed")
        passages = [passage for _, passage in quoted]
        if passages and passages[0].source != WORDS:
            said, around = " ".join(passage.text for passage in passages), []
        else:
            vouched = [each.statement() for each in named if self._is_trusted(each, WORDS)]
            said = " ".join([*(passage.quotable for passage in passages), *vouched])
            sessions = {passage.session for passage in passages}
            around = [each for each in self._request.passages if each.session in sessions]
        _require(not quoted or evidence.supports(said, text, around), "its quotes do not say that")
        earlier = " ".join(each.statement() for each in named)
        is_merge_sound = quoted or evidence.supports(earlier, text, self._request.passages)
        _require(is_merge_sound, "the merged lessons do not say that")
        return text

    def _twins(self, text: str) -> list[Record]:
        near = (each for each in nearest(self._store, text) if not each.is_raw_capture)
        return [each for each in near if not each.source and relation(text, each) == SAME][:1]

    def _fields(
        self,
        text: str,
        proposed: dict[str, Any],
        quoted: Quoted,
        source: str,
        earlier: list[Record],
    ) -> dict[str, Any]:
        category = "runbook" if source == FAILURE else "preference"
        category = earlier[0].category if earlier else category
        _require(self._store.settings.is_captured(category), f"{category} is not captured")
        content = content_from_text(category, text)
        triggers = self._triggers.fields(proposed, earlier)
        if source == FAILURE:
            content["trigger"] = quoted[0][1].quotable if quoted else earlier[0].content["trigger"]
            triggers = {}
        elif source != WORDS:
            triggers = {key: value for key, value in triggers.items() if isinstance(value, list)}
        tags = [*(tag for each in earlier for tag in each.tags), *proposed.get("tags", [])]
        tags = list(dict.fromkeys(one_line(tag.lower(), 80) for tag in tags if tag.strip()))
        title = one_line(text, 120)
        fields = {"category": category, "title": title, "tags": tags[:12] or ["lesson"]}
        return {**fields, "content": content, **triggers}

    def _system_fields(
        self, fields: dict[str, Any], quoted: Quoted, earlier: list[Record], **lesson: object
    ) -> dict[str, Any]:
        held = [quote for each in earlier for quote in each.evidence]
        seen = {(quote.get("session"), quote.get("at") or quote["quote"]) for quote in held}
        new = [
            {"quote": one_line(quote, 300), "session": passage.session, "at": passage.at}
            for quote, passage in quoted
            if (passage.session, passage.at or one_line(quote, 300)) not in seen
        ]
        quotes = sorted([*held, *new], key=lambda quote: str(quote.get("at")))
        times = sum(each.times_said for each in earlier) + len(new)
        lesson = {**(earlier[0].lesson if earlier else {}), **lesson, "times": times}
        lesson["last_seen"] = str(quotes[-1].get("at") if quotes else "") or timestamp()
        lesson["tentative"] = bool(lesson.get("tentative")) and times < 2
        if fields.get("check") and [fields["check"]] != [each.check for each in earlier[:1]]:
            corrected_at = {str(quote.get("at")) for quote in quotes}
            lesson["check_off"] = self._triggers.refuses_too_much(fields, corrected_at)
        kept = [*quotes[:1], *quotes[1:][1 - QUOTES_KEPT :]]
        return {"lesson": lesson, "evidence": kept, "expires_at": _expiry(self._store)}

    def _create(
        self,
        fields: dict[str, Any],
        proposed: dict[str, Any],
        quoted: Quoted,
        source: str,
        earlier: list[Record],
        replaced: list[Record],
    ) -> Record:
        lesson: dict[str, Any] = {"source": source, "tentative": proposed.get("implied", False)}
        lesson["habit"] = proposed.get("habit", False)
        lesson["replaces"] = [each.id for each in replaced if not _is_ours(each)]
        system = self._system_fields(fields, quoted, earlier, **lesson)
        key = sha256(fields["title"].encode(errors="replace")).hexdigest()[:16]
        writer = RecordWriter(self._store, fields)
        try:
            writer.new_fields()
        except MemError as fault:
            raise _Refused(str(fault)) from None
        record = writer.create(True, origin=LEARNED, unreviewed=True, fact=key, **system)
        activity_log.note(self._store.project, "learned", id=record.id)
        self.learned.append(record.id)
        return record

    def _note_again(
        self, record: Record, text: str, proposed: dict[str, Any], quoted: Quoted, source: str
    ) -> None:
        fields = self._fields(text or record.statement(), proposed, quoted, source, [record])
        if _is_ours(record):
            if not text:
                del fields["title"], fields["content"]
            system = self._system_fields(fields, quoted, [record], source=source)
            if system["lesson"]["times"] == record.times_said:
                return  # A run that was killed had noted it.
            record = RecordWriter(self._store, fields).update(
                record.id, None, "Said again", **system
            )
        elif self._is_widened(record, fields):
            fields = {**fields, "content": fields["content"] if text else record.content}
            self._create(fields, proposed, quoted, source, [], [record])
        activity_log.note(self._store.project, "said_again", id=record.id)
        self.said_again.append(record.id)

    def _is_widened(self, record: Record, fields: dict[str, Any]) -> bool:
        names = ("related_files", "commands", "tools", "always", "check")
        is_wider = any(fields.get(name) != (record.data.get(name) or None) for name in names)
        proposals = (
            each.lesson.get("replaces", []) for each in self._store.each_record(private=True)
        )
        return is_wider and not any(record.id in ids for ids in proposals)

    def _withdraw(self, records: list[Record], reason: str, successor: str = "") -> None:
        for record in filter(_is_ours, records):
            lessons.withdraw(self._store, record.id, reason, successor)


def renew_those_in_use(store: Store) -> None:
    """A lesson that works is never said again, so being shown keeps it alive too."""
    days = store.settings["automation.capture_days"]
    entries = activity_log.entries(store.project, activity_log.ACTIVITY)
    recent = (entry for entry in entries if entry["time"] > time.time() - days * DAY / 2)
    used = (entry for entry in recent if entry.get("kind") in ("shown", "held_back", "stopped"))
    in_use = {record_id for entry in used for record_id in entry.get("ids") or [entry.get("id")]}
    for record in store.each_record(private=True):
        is_due = (record.seconds("expires_at") or 0) < time.time() + days * DAY / 2
        if (
            record.id in in_use
            and is_due
            and _is_ours(record)
            and not record.lesson.get("tentative")
        ):
            RecordWriter(store, {}).update(record.id, expires_at=_expiry(store))


class _Refused(Exception):
    pass


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise _Refused(cause)


def _is_ours(record: Record) -> bool:
    return record.is_lesson and record.private and record.unreviewed


def _expiry(store: Store) -> str:
    return timestamp(time.time() + store.settings["automation.capture_days"] * DAY)
