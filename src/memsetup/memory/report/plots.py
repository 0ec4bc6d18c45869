"""Counts over time, in few enough bars to read on a phone. Days are UTC, as in `mem stats`."""

import time
from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

from memhooks.api import FOLDERS, Record, wording

MOST_BARS = 45
LEAST_DAYS = 14
EPOCH = date(1970, 1, 1)
# unit: the name of the bar that a day falls in
UNITS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: (day - timedelta(day.weekday())).isoformat(),
    "month": lambda day: f"{day:%Y-%m}",
    "year": lambda day: f"{day:%Y}",
}


def of_team(records: list[Record]) -> dict[str, Any]:
    return _of_records("The team's records", records)


def of_person(records: list[Record], log: list[dict[str, Any]]) -> list[dict[str, Any]]:
    asked, automatic, hit, miss = "asked for", "automatic", "found records", "found nothing"
    captures = [
        (entry["time"], asked if entry.get("trigger") == "manual" else automatic)
        for entry in log
        if entry.get("kind") == "capture"
    ]
    searches = [
        (entry["time"], hit if found_by(entry) else miss)
        for entry in log
        if entry.get("kind") == "search"
    ]
    plots = [
        _of_records("Your records", records),
        _plot("Your captures", "Saved on this machine", [automatic, asked], captures),
        _plot("Your recalls", "Searches for prompts, tasks and errors", [hit, miss], searches),
    ]
    return [plot | {"personal": True} for plot in plots]


def found_by(entry: dict[str, Any]) -> list[str]:
    """The ids that a logged search found."""
    found = entry.get("found")
    return list(map(str, found)) if isinstance(found, list) else []


def _of_records(title: str, records: list[Record]) -> dict[str, Any]:
    events = [(record.seconds("created_at") or 0, record.category) for record in records]
    return _plot(title, "By each record's date", list(FOLDERS), events)


def _plot(
    title: str, note: str, series: list[str], events: list[tuple[float, str]]
) -> dict[str, Any]:
    now = time.time()
    today = int(now // wording.DAY)
    # A mistyped year must not flatten the plot. A clock that is a little ahead counts as today.
    days = Counter(
        (min(int(seconds // wording.DAY), today), name)
        for seconds, name in events
        if 0 < seconds < now + wording.DAY
    )
    first = min([today - LEAST_DAYS + 1, *(day for day, _ in days)])
    span = [EPOCH + timedelta(day) for day in range(first, today + 1)]
    unit = next((u for u, name in UNITS.items() if len(set(map(name, span))) <= MOST_BARS), "year")
    bars = {UNITS[unit](day): [0] * len(series) for day in span}
    for (day, name), count in days.items():
        bars[UNITS[unit](EPOCH + timedelta(day))][series.index(name)] += count
    rows = [{"label": label, "counts": counts} for label, counts in bars.items()]
    return {"title": title, "note": note, "unit": unit, "series": series, "bars": rows}
