"""Finding sessions by their dates, branch and files, and by what was said in them."""

from __future__ import annotations

import os
import re
import time
from datetime import date, timedelta
from unicodedata import normalize

from memhooks.core.errors import MemError
from memhooks.hosts import transcripts
from memhooks.sessions import log
from memhooks.text.secrets import mask
from memhooks.text.wording import counted, one_line, seconds_of, some, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from memhooks.core.project import Project

FILTERS = {
    "since": "The first day: YYYY-MM-DD, today, yesterday or a weekday.",
    "until": "The last day, in the same form.",
    "branch": "A branch that the session was on.",
    "file": "A file or folder that it changed, from the project's root.",
}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# The words of a question that say nothing about its subject.
FILLERS = re.compile(
    "a|about|an|and|are|did|do|does|for|how|i|in|is|it|of|on|our|that|the|this|to|was|we|were|what|"
    "when|where|which|who|why|with|you"
)
LISTED = (
    *("id", "client", "branch", "asked", "limits", "files", "commits", "report", "last_prompt"),
    *("last_reply", "summary", "outcome", "next_steps", "record"),
)
ACCENTS = re.compile("[\u0300-\u036f]")
MOST_SHOWN = 20
PASSAGE = 300


def find(project: Project, words: str, own_id: str, **filters: str) -> list[dict[str, Any]]:
    """Entries as plain values, newest first. Words are not looked for in the asking session."""
    subject = " ".join(_terms(words)).removeprefix("last ")
    if subject in ("today", "yesterday", *WEEKDAYS):  # What did we do last Tuesday?
        words, filters = "", {**filters, "since": subject, "until": subject}
    first, last = _day(filters.get("since")), _day(filters.get("until"))
    branch, path = filters.get("branch"), filters.get("file")
    path = path and project.shown(os.path.normpath(os.path.join(project.root, path)))

    def passes(entry: log.Entry) -> bool:
        paths = (f"{each.rstrip('/')}/" for each in entry.files)
        return (
            (not first or date.fromtimestamp(entry.ended) >= first)
            and (not last or date.fromtimestamp(entry.started) <= last)
            and (not branch or branch in (entry.branch, *entry.branches))
            and (not path or any(each.startswith(f"{path}/") for each in paths))
        )

    if not words.strip():
        return [_row(entry, "") for entry in log.entries(project) if passes(entry)]
    terms = _terms(words)
    found = [
        (_best_passage(texts, terms), entry)
        for entry, texts in _sessions(project)
        if entry.id != own_id and passes(entry)
    ]
    # Those with the most of the words, if that is at least half.
    most = max([(len(terms) + 1) // 2, *(count for (count, _), _ in found)])
    found.sort(key=lambda pair: pair[1].ended, reverse=True)
    return [_row(entry, passage) for (count, passage), entry in found if count == most]


def listing(rows: list[dict[str, Any]]) -> str:
    lines = []
    for row in rows[:MOST_SHOWN]:
        when = time.strftime("%a %Y-%m-%d %H:%M", time.localtime(seconds_of(row["ended"])))
        where = ", ".join(filter(None, [row["branch"], row["client"], row["id"]]))
        details = {
            "Said": row["passage"],
            "Outcome": row["outcome"] or log.shortened(row["report"] or row["last_reply"], 200),
            "Next": "; ".join(row["next_steps"]),
            "Files": some(row["files"], 5),
            "Commits": some(row["commits"][::-1], 3),
        }
        lines.append(f"{when} ({where}): {row['title']}")
        lines += (f"  {name}: {text}" for name, text in details.items() if text)
    if len(rows) > MOST_SHOWN:
        lines.append(f"Not shown: {counted(len(rows) - MOST_SHOWN, 'older session')}.")
    return "\n".join(lines)


def _row(entry: log.Entry, passage: str) -> dict[str, Any]:
    times = {"started": timestamp(entry.started), "ended": timestamp(entry.ended)}
    fields = {name: getattr(entry, name) for name in LISTED}
    return {"title": entry.heading, **times, **fields, "passage": passage}


def _sessions(project: Project) -> Iterator[tuple[log.Entry, list[str]]]:
    """Each session, with all that was said in it. One from before the log has only a transcript."""
    logged = {entry.id: entry for entry in log.entries(project)}
    for transcript in transcripts.of_project(project):
        entry = logged.pop(transcript.session_id, None)
        messages = list(transcript.speech()) if entry or not transcript.is_scripted else []
        if messages and not entry:
            entry = log.Entry(id=transcript.session_id, client=transcript.client)
            entry.started, entry.ended = (seconds_of(messages[n].time) or 0 for n in (0, -1))
            entry.branch, entry.branches = messages[-1].branch, [m.branch for m in messages]
            request = next((m.text for m in messages if m.role == "user" and " " in m.text), "")
            entry.title = one_line(mask(request[:1000]), 100)
        if entry:
            answers = (result.said for message in messages for result in message.results)
            yield entry, [*_texts(entry), *answers, *(message.text for message in messages)]
    yield from ((entry, _texts(entry)) for entry in logged.values())


def _texts(entry: log.Entry) -> list[str]:
    replies = (entry.report, entry.last_reply, entry.summary, entry.outcome, *entry.next_steps)
    return [entry.title, *entry.asked, *entry.limits, *replies, *entry.commits, *entry.files]


def _folded(text: str) -> str:
    """In lower case, and without accents."""
    return text.lower() if text.isascii() else ACCENTS.sub("", normalize("NFD", text.casefold()))


def _terms(words: str) -> list[str]:
    terms = dict.fromkeys(word.strip("?!,.:;\"'`()？。，") for word in _folded(words).split())
    telling = [term for term in terms if term and not FILLERS.fullmatch(term)]
    return telling or _folded(words).split()


def _best_passage(texts: list[str], terms: list[str]) -> tuple[int, str]:
    """How many of the terms the best message holds, and its part where they stand closest."""

    def count(text: str) -> int:
        return len(_places(_folded(text), terms))

    text = max(reversed(texts), key=count)
    if not count(text):
        return 0, ""
    line = one_line(mask(text))
    starts = (max(place - PASSAGE // 3, 0) for place in _places(_folded(line), terms))
    start = max(starts, key=lambda start: count(line[start : start + PASSAGE]), default=0)
    return count(text), ("…" if start else "") + one_line(line[start:], PASSAGE)


def _places(text: str, terms: list[str]) -> list[int]:
    """Where each term first begins a word. Many scripts have no gaps between their words."""
    found = (
        re.search(rf"{re.escape(t)}(?<![a-z]{re.escape(t)})", text) for t in terms if t in text
    )
    return [match.start() for match in found if match]


def _day(text: str | None) -> date | None:
    """In local time. A weekday is the last one before today."""
    if not text:
        return None
    word, today = text.strip().lower().removeprefix("last "), date.today()
    days_ago = {name: (today.weekday() - n - 1) % 7 + 1 for n, name in enumerate(WEEKDAYS)}
    days_ago.update(today=0, yesterday=1)
    try:
        return today - timedelta(days_ago[word]) if word in days_ago else date.fromisoformat(word)
    except ValueError:
        raise MemError(
            f"{text} is no day. Give YYYY-MM-DD, today, yesterday or a weekday."
        ) from None
