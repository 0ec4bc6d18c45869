"""`mem stats`: what the activity log adds up to. Days are UTC."""

from __future__ import annotations

from collections import Counter

from memhooks.core import activity_log
from memhooks.core.project import feature_modules
from memhooks.records.store import Store
from memhooks.records.triggers import is_guidance
from memhooks.text.wording import some, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.commands import Call
    from memhooks.core.project import Project

DAYS_SHOWN = 7
COUNTED = ("learned", "said_again", "held_back", "stopped", "overridden")


def show(call: Call) -> None:
    numbers = statistics(call.project)
    lessons, captures, searches = numbers["lessons"], numbers["captures"], numbers["searches"]
    if call.by_agent or not captures["daily_target"]:
        del captures["daily_target"]  # A model would save junk to meet it.
    target = f" of a target of {captures['daily_target']}" if "daily_target" in captures else ""
    lines = [
        "Lessons: {learned} learned, {shown} shown, {said_again} said again".format(**lessons),
        f"Mistakes stopped: {lessons['stopped']}, besides {lessons['overridden']} overridden",
        f"Calls held back: {lessons['held_back']}",
        "Characters: {recall:,} recalled, {learning:,} sent to learn".format(
            **numbers["characters"]
        ),
        f"Captures: {captures['total']}, {captures['automatic_share']:.0%} automatic; "
        f"today {captures['today']}{target}",
        f"  by day: {_listed(dict(sorted(captures['by_day'].items())[-DAYS_SHOWN:]))}",
        f"  by type: {_listed(captures['by_type'])}",
        f"  by trigger: {_listed(captures['by_trigger'])}",
        f"Searches: {searches['total']}, {searches['hit_rate']:.0%} with a hit",
        f"Never recalled: {some(numbers['never_recalled'], 5) or 'none'}",
        f"Signal recoveries: {numbers['signal_recoveries']}",
        f"Pattern hits: {_listed(numbers['pattern_hits'])}",
    ]
    if "outbox" in numbers:
        lines.append(f"Outbox: {_listed(numbers['outbox']).replace('delivered', 'accepted')}")
    call.show(numbers, "\n".join(lines))


def statistics(project: Project) -> dict[str, Any]:
    log: dict[str, list[dict[str, Any]]] = {}
    for entry in activity_log.entries(project, activity_log.ACTIVITY):
        log.setdefault(str(entry.get("kind")), []).append(entry)
    captures, searches = log.get("capture", []), log.get("search", [])
    by_day = Counter(timestamp(entry["time"])[:10] for entry in captures)
    triggers = Counter(entry.get("trigger") for entry in captures)
    hits = sum(bool(entry.get("found")) for entry in searches)
    recalled = {record_id for entry in searches for record_id in entry.get("found", [])}
    shown = [record_id for entry in log.get("shown", []) for record_id in entry.get("ids", [])]
    recalled.update(shown)
    records = Store(project).records()
    active = [record.id for record in records if record.status == "active"]
    lessons = {r.id for r in records if r.is_lesson or is_guidance(r) or r.commands or r.tools}
    others = [
        each.numbers(project, log) for each in feature_modules(project.features, "statistics")
    ]
    counts = {kind: len(log.get(kind, [])) for kind in COUNTED}
    return {
        "lessons": {
            **counts,
            "shown": sum(record_id in lessons for record_id in shown),
            "stopped": max(counts["stopped"] - counts["overridden"], 0),
        },
        "characters": {
            name: sum(entry.get("characters", 0) for entry in log.get(kind, []))
            for name, kind in (("recall", "shown"), ("learning", "learning_request"))
        },
        "captures": {
            "total": len(captures),
            "today": by_day[timestamp()[:10]],
            "daily_target": project.settings["automation.daily_target"],
            "automatic_share": _share(len(captures) - triggers["manual"], len(captures)),
            "by_day": dict(by_day),
            "by_type": dict(Counter(entry.get("category") for entry in captures)),
            "by_trigger": dict(triggers),
        },
        "searches": {"total": len(searches), "hits": hits, "hit_rate": _share(hits, len(searches))},
        "never_recalled": [record_id for record_id in active if record_id not in recalled],
        "signal_recoveries": len(log.get("recovery", [])),
        "pattern_hits": dict(
            Counter(n for e in log.get("pattern", []) for n in e.get("names", []))
        ),
        **{name: value for part in others for name, value in part.items()},
    }


def _listed(counts: dict[str, Any]) -> str:
    return ", ".join(f"{str(name).replace('_', ' ')} {n}" for name, n in counts.items()) or "none"


def _share(part: float, whole: int) -> float:
    return round(part / whole, 2) if whole else 0
