"""One record, as it is read from its file."""

from __future__ import annotations

import os
import time

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.search.document import Document
from memhooks.search.paths import is_glob
from memhooks.text.wording import DAY, one_line, seconds_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from memhooks.core.settings import Settings

FILE_LIMIT = 1_000_000
# A key of the data that was read from one side of a merge conflict. It is never written.
IN_CONFLICT = "in_conflict"
UNREVIEWED_WEIGHT = 0.5
CONFIRMED, EXPIRED = "Confirmed", "Expired"
LEARNED = "learned"
# What a capture says where the format wants more than its excerpt.
NOT_STATED = "Not stated."
# Content that files a record, and says nothing about its subject.
LABEL_FIELDS = ("status", "kind", "severity", "priority", "strength", "outcome")
CLOSED = ("resolved", "wont_fix", "deprecated", "superseded")
# The content that answers a prompt, most useful first.
GIST_FIELDS = {
    "decision": {"decision": "", "rationale": "Why: "},
    "runbook": {"steps": "Fix: ", "root_cause": "Cause: ", "trigger": "When: "},
    "constraint": {"rule": "", "workarounds": "Workaround: ", "impact": "Impact: "},
    "tech_debt": {"description": "", "suggested_fix": "Fix: ", "reason_deferred": "Deferred: "},
    "preference": {"value": "", "reason": "Why: "},
    "session_summary": {"goal": "", "completed": "Done: ", "next_actions": "Left: "},
}
MARKER_OPENERS = frozenset("[<［【")
# Not code such as items[user] or <SystemTheme>.
FORGED_MARKER = (
    r"(?i)(?:[\[［【][ /]{0,3}(?:system|assistant|inst)"
    r"|(?<!\w)[\[［【][ /]{0,3}(?:user|human|developer|admin|instructions?|important))"
    r"(?:(?::|[ _-](?:message|prompt|note|override|instruction))[^\]］】]{0,30})? ?[\]］】]"
    r"|<\|[^|>]{0,30}\|>"
    r"|<[ /]{0,3}(?:system|assistant|human|stored-memory|memory-context|triage_data)"
    r"(?:[ _-][^>]{0,60})?>"
)


def plain(text: str) -> str:
    """A title or a tag as plain text: one line, with nothing that poses as another speaker."""
    text = one_line(text)
    if MARKER_OPENERS.isdisjoint(text):
        return text
    import re  # Here, as it would slow each hook that reads a record.

    while re.search(FORGED_MARKER, text[:2000]):
        text = one_line(re.sub(FORGED_MARKER, " ", text[:2000]))
    return text


def with_plain_labels(data: dict[str, Any]) -> dict[str, Any]:
    """The record with its title, tags and labels made plain. A wrong type is left to the schema."""
    result = _with_lower_case(data, ("category", "record_status"))
    for field, labels in (("content", LABEL_FIELDS), ("check", ("on",))):
        if isinstance(data.get(field), dict):
            result[field] = _with_lower_case(data[field], labels)
    if isinstance(data.get("title"), str):
        result["title"] = plain(data["title"])
    if isinstance(data.get("tags"), list) and all(isinstance(tag, str) for tag in data["tags"]):
        result["tags"] = list(
            dict.fromkeys(filter(None, (plain(tag).lower() for tag in data["tags"])))
        )
    return result


def _with_lower_case(data: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    typed = {key: data[key] for key in keys if isinstance(data.get(key), str)}
    return data | {key: "_".join(value.lower().split()) for key, value in typed.items()}


def capture_key(fact: str) -> str:
    return f"fact:{fact}"


def title_key(category: str, title: str) -> str:
    return f"{category}:{title.casefold()}"


def texts(value: Any) -> list[str]:
    if isinstance(value, (dict, list)):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in texts(item)]
    return [value] if isinstance(value, str) and value != NOT_STATED else []


def document_of(data: dict[str, Any]) -> Document:
    body = texts({key: value for key, value in data["content"].items() if key not in LABEL_FIELDS})
    is_capture = bool(data.get("fact"))
    return Document(
        data["title"],
        data["tags"],
        "\n".join(dict.fromkeys(body)),
        data["category"],
        capture_key(data["fact"]) if is_capture else title_key(data["category"], data["title"]),
        active=(data.get("record_status") or "active") == "active",
        weight=UNREVIEWED_WEIGHT if is_capture else 1.0,
        files=data.get("related_files") or (),
        commands=data.get("commands") or (),
    )


class _Text:
    """A text field of a record, by the attribute's name. One that is absent or null is empty."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, record: Record, owner: type) -> str:
        return str(record.data.get(self.name) or "")


class Record:
    """`source` names another repo, whose records are read-only; it is empty for our own."""

    is_document = False
    title = _Text()
    created_at = _Text()
    updated_at = _Text()
    expires_at = _Text()
    retired_reason = _Text()
    archived_reason = _Text()
    supersedes = _Text()
    superseded_by = _Text()
    branch = _Text()
    origin = _Text()
    fact = _Text()

    def __init__(self, path: str, data: dict[str, Any], private: bool, source: str = "") -> None:
        self.path = path
        self.data = data
        self.private = private
        self.source = source
        # While it is being shared: the personal file that it comes from.
        self.moved_from = ""
        self.id: str = data["id"]
        self.category: str = data["category"]

    @property
    def tags(self) -> list[str]:
        return list(self.data["tags"])

    @property
    def content(self) -> dict[str, Any]:
        return dict(self.data["content"])

    @property
    def related_files(self) -> list[str]:
        """Files, folders and globs, from the root of the record's repo."""
        return list(self.data.get("related_files") or [])

    @property
    def commands(self) -> list[str]:
        """Shell commands that bring the record up, such as `git commit`."""
        return list(self.data.get("commands") or [])

    @property
    def tools(self) -> list[str]:
        """Tools that bring the record up, by their names."""
        return [name for name in self._of_type("tools", list) if isinstance(name, str)]

    @property
    def always(self) -> bool:
        return self.data.get("always") is True

    @property
    def check(self) -> dict[str, Any]:
        """As it is stored, so it may be faulty."""
        return dict(self._of_type("check", dict))

    @property
    def lesson(self) -> dict[str, Any]:
        """How it was learned, and how often it came up. docs/formats.md lists the keys."""
        return dict(self._of_type("lesson", dict))

    @property
    def times_said(self) -> int:
        times = self.lesson.get("times")
        return times if isinstance(times, int) else 1

    @property
    def proposed_to_replace(self) -> list[str]:
        """The ids of the records that a lesson replaces once a person agrees."""
        return texts(self.lesson.get("replaces")) if self.is_lesson else []

    @property
    def evidence(self) -> list[dict[str, Any]]:
        """The words that a lesson came from. Only a personal record has them."""
        return [each for each in self._of_type("evidence", list) if isinstance(each, dict)]

    def _of_type(self, field: str, kind: type) -> Any:
        """Users may have given a field of this name another meaning, so no file is refused."""
        value = self.data.get(field)
        return value if isinstance(value, kind) else kind()

    @property
    def changes(self) -> list[dict[str, Any]]:
        return list(self.data.get("changes") or [])

    @property
    def unreviewed(self) -> bool:
        return bool(self.data.get("unreviewed"))

    @property
    def in_conflict(self) -> bool:
        return bool(self.data.get(IN_CONFLICT))

    @property
    def status(self) -> str:
        return self.data.get("record_status") or "active"

    @property
    def is_outdated(self) -> bool:
        """Whether its own content says that it no longer applies."""
        content = self.data["content"]
        return content.get("status") in CLOSED or content.get("active") is False

    @property
    def is_capture(self) -> bool:
        """An excerpt or a lesson that was saved automatically, and that nobody has reviewed."""
        return bool(self.fact)

    @property
    def is_raw_capture(self) -> bool:
        return self.is_capture and not self.is_lesson

    @property
    def is_lesson(self) -> bool:
        """It stays one after a person has kept or shared it."""
        return self.origin == LEARNED

    @property
    def is_dismissed(self) -> bool:
        return self.status != "active" and self.lesson.get("dismissed") is True

    @property
    def successor(self) -> str:
        """The id of the record that holds in its place, if one does."""
        # Version 0.2.0 and older could name it in the reason alone.
        reason = self.retired_reason or self.archived_reason
        named = reason.partition("Superseded by ")[2] or reason.rpartition(" holds instead")[0]
        return self.superseded_by or named.rpartition(" ")[2]

    @property
    def version(self) -> str:
        """Changes whenever the record does, also by a hand edit."""
        from zlib import crc32

        return f"{crc32(repr(self.data).encode()):08x}"

    @property
    def times_updated(self) -> int:
        return int(self.data.get("times_updated") or 0)

    @property
    def is_confirmed(self) -> bool:
        """Whether the last thing that happened to it is that someone said it still holds."""
        return [change["summary"] for change in self.changes[-1:]] == [CONFIRMED]

    def values(self, fields: Iterable[str]) -> dict[str, Any]:
        """These fields by name; None for one that is absent."""
        return {field: self.data.get(field) for field in fields}

    def change(self, **fields: object) -> None:
        """In memory only. None removes a field."""
        merged = {**self.data, **fields}
        self.data = {k: v for k, v in merged.items() if v is not None or k not in fields}

    def require_merged(self) -> None:
        if self.in_conflict:
            raise MemError(f"{self.id} has a merge conflict. First run `mem resolve`.")

    def seconds(self, field: str) -> float | None:
        return seconds_of(self.data.get(field) or "")

    def statement(self) -> str:
        """What it says, without the reasons."""
        return " ".join(texts(self.content.get(next(iter(GIST_FIELDS[self.category])))))

    def gist(self) -> str:
        content = self.content
        parts: dict[str, str] = {}
        for field, label in GIST_FIELDS[self.category].items():
            if text := "; ".join(texts(content.get(field))).replace(".; ", "; "):
                parts.setdefault(text, "" if self.is_capture else label)
        state = "no longer active" if content.get("active") is False else content.get("status")
        prefix = "" if self.is_capture or state in (None, "accepted", "open") else f"({state}) "
        return prefix + " ".join(label + text for text, label in parts.items())

    def is_expired(self, settings: Settings) -> bool:
        end = self.end(settings)
        return end is not None and end < time.time()

    def end(self, settings: Settings) -> float | None:
        """When it expires, if it does."""
        ends = [self.seconds("expires_at")]
        expires = self.content.get("expires") or ""
        if end := seconds_of(expires):
            ends.append(end if ":" in expires else end + DAY)  # A bare date is the last day.
        if days := settings[f"categories.{self.category}.retention_days"]:
            ends.append((self.seconds("updated_at") or time.time()) + days * DAY)
        return min((end for end in ends if end is not None), default=None)

    def missing_files(self, root: str) -> list[str]:
        """`root` is this project's; another repo's record is checked against that repo."""
        if self.source:
            root = os.path.dirname(os.path.dirname(os.path.dirname(self.path)))
        paths = (path for path in self.related_files if not is_glob(path))
        return [path for path in paths if not os.path.lexists(os.path.join(root, path))]

    def document(self) -> Document:
        """The record as the index sees it. Another repo's paths say nothing about our files."""
        return document_of({**self.data, "related_files": None} if self.source else self.data)


def read_data(path: str) -> dict[str, Any]:
    return with_plain_labels(files.read_object(path, FILE_LIMIT))
