"""Plain text and times, as stored and as shown."""

from __future__ import annotations

import time

TYPE_CHECKING = False
DAY = 86400
YEAR = 365 * DAY
TIME = (
    r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:[.,]\d+)?"
    r" ?(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)?)?"
)
# Joiners shape words in Persian and the Indic scripts. Other invisible characters only hide text.
JOINERS = "\u200c\u200d"


def one_line(text: str, limit: int = 100_000) -> str:
    """Text without line breaks and without control or invisible characters."""
    text = " ".join(text.split())
    if not text.isprintable():
        import re
        from unicodedata import category

        text = re.sub(r"\x1b\[[0-9;]*m", "", text)  # Colour codes, as pasted from a terminal.
        hidden = ("Cc", "Cf", "Cs")
        visible = (char for char in text if char in JOINERS or category(char) not in hidden)
        text = " ".join("".join(visible).split())
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def slug(text: str, limit: int) -> str:
    """Lower-case words of any script, joined by hyphens: safe in a file's name."""
    from unicodedata import category, normalize

    kept = (char if category(char)[0] in "LMN" else " " for char in normalize("NFC", text.lower()))
    return "-".join("".join(kept).split())[:limit].strip("-")


def timestamp(seconds: float | None = None) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def seconds_of(stamp: str) -> float | None:
    """The time of a date or a timestamp, as people and tools write them; UTC unless it says."""
    if not stamp:
        return None
    # Before Python 3.12, `datetime` first defines all this in Python too, which slows each hook.
    if TYPE_CHECKING:
        from datetime import datetime, timezone
    else:
        from _datetime import datetime, timezone

    text, offset = stamp.strip().upper(), 0
    # Python 3.9 reads little more than our own form, so the others are brought into it.
    if len(text) == 20 and text[19] == "Z":
        text = text[:19]
    else:
        import re  # It would cost a hook as much as Python's start.

        if not (found := re.fullmatch(TIME, text, re.ASCII)):
            return None
        day, clock, sign, hours, minutes = found.groups("")
        text = f"{day}T{clock or '00:00'}"
        offset = int(f"{sign}1") * (int(hours or 0) * 3600 + int(minutes or 0) * 60)
    try:
        return datetime.fromisoformat(text).replace(tzinfo=timezone.utc).timestamp() - offset
    except ValueError:
        return None


def age(seconds: float | None) -> str:
    if seconds is None:
        return "age unknown"
    elapsed = time.time() - seconds
    if elapsed >= 2 * YEAR:
        return f"{int(elapsed // YEAR)} years ago"
    for unit, length in (("day", DAY), ("hour", 3600), ("minute", 60)):
        if elapsed >= length:
            return f"{counted(int(elapsed // length), unit)} ago"
    return "just now"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some(items: list[str], limit: int) -> str:
    more = f", and {len(items) - limit} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more
