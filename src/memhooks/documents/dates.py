"""Dates as people write them in a document."""

from __future__ import annotations

import re

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
YEAR = r"(?P<year>(?:19|20)\d\d)"
MONTH_NAME = r"\b(?P<month>" + "|".join(MONTHS) + r")[a-z]{0,6}\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# 04/05/2024 is left out: it is April to some and May to others.
FORMS = (
    rf"{YEAR}[-/._年](?P<month>\d\d?)[-/._月](?P<day>\d\d?)",
    rf"{YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<day>1[3-9]|[23]\d)[-/.](?P<month>\d\d?)[-/.]{YEAR}",
    rf"(?P<month>\d\d?)[-/.](?P<day>1[3-9]|[23]\d)[-/.]{YEAR}",
    rf"{MONTH_NAME} {DAY},? {YEAR}",
    rf"{DAY}[- ]{MONTH_NAME}[-, ]+{YEAR}",
)


def latest_day(text: str) -> str:
    """The latest day that a text names, as YYYY-MM-DD, or nothing."""
    days = []
    text = " ".join(text.lower().split())
    for form in FORMS if "19" in text or "20" in text else ():
        for found in re.finditer(rf"(?<!\d){form}(?!\d)", text, re.ASCII):
            name, day = found["month"], int(found["day"])
            month = MONTHS.index(name) + 1 if name in MONTHS else int(name)
            if 1 <= month <= 12 and 1 <= day <= 31:
                days.append(f"{found['year']}-{month:02}-{day:02}")
    return max(days, default="")


def has_date(text: str, within: int = 200) -> bool:
    """Whether a day or a month is named near the start, even in a form with two readings."""
    pattern = rf"(?<!\d)(?:{YEAR}[-/_年][01]?\d(?!\d)|\d\d?[-/.]\d\d?[-/.]20\d\d)"
    start = text[:within].lower()
    return bool(re.search(pattern, start) or re.search(rf"{MONTH_NAME}[\d ,stndrh]+20\d\d", start))


def without_dates(text: str) -> str:
    """A text in lower case without its dates, and without the "on" or "as of" before each."""
    for form in (*FORMS, r"\d\d?[-/.]\d\d?[-/.]20\d\d", rf"{MONTH_NAME},? {YEAR}", r"20\d\d-\d\d"):
        if "19" in text or "20" in text:
            text = re.sub(rf"(?:\b(?:on|in|as of|since) )?(?<![\w/-]){form}(?![\w-])", " ", text)
    return text
