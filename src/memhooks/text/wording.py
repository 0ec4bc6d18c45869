"""Plain text and times, as stored and as shown."""

from __future__ import annotations

import re
import time

DAY = 86400
# Joiners shape words in Persian and the Indic scripts. Other invisible characters only hide text.
JOINERS = "\u200c\u200d"


def one_line(text: str, limit: int = 100_000) -> str:
    """Text without line breaks and without control or invisible characters."""
    text = " ".join(text.split())
    if not text.isprintable():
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
    """The time of an ISO 8601 date or timestamp; UTC unless it says otherwise."""
    from datetime import datetime, timezone

    try:
        moment = datetime.fromisoformat(stamp.strip().upper().replace("Z", "+00:00"))
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
    except ValueError:
        return None


def age(seconds: float | None) -> str:
    if seconds is None:
        return "age unknown"
    elapsed = time.time() - seconds
    for unit, length in (("day", DAY), ("hour", 3600), ("minute", 60)):
        if elapsed >= length:
            return f"{counted(int(elapsed // length), unit)} ago"
    return "just now"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some(items: list[str], limit: int) -> str:
    more = f", and {len(items) - limit} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more
