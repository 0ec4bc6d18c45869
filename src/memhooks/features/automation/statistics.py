"""What the activity log adds up to. Days are UTC."""

from __future__ import annotations

import time
from collections import Counter

from memhooks.core import activity_log
from memhooks.graphiti import outbox
from memhooks.records.store import Store
from memhooks.text.wording import timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project


def statistics(project: Project) -> dict[str, Any]:
    log: dict[str, list[dict[str, Any]]] = {}
    for entry in activity_log.entries(project, activity_log.ACTIVITY):
        log.setdefault(str(entry.get("kind")), []).append(entry)
    captures, searches = log.get("capture", []), log.get("search", [])
    by_day = Counter(timestamp(entry["time"])[:10] for entry in captures)
    triggers = Counter(entry.get("trigger") for entry in captures)
    hits = sum(bool(entry.get("found")) for entry in searches)
    recalled = {record_id for entry in searches for record_id in entry.get("found", [])}
    active = [record.id for record in Store(project).records() if record.status == "active"]
    return {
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
        "outbox": _outbox(project, log),
    }


def _outbox(project: Project, log: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
    waiting = outbox.waiting(project)
    delays = [entry.get("delay", 0) for entry in log.get("delivered", [])]
    return {
        "waiting": len(waiting),
        "oldest_wait_seconds": round(time.time() - outbox.queued_at(waiting[0])) if waiting else 0,
        "delivered": len(delays),
        "mean_delay_seconds": _share(sum(delays), len(delays)),
        "retries": len(log.get("retry", [])),
        "failed": len(outbox.failed(project)),
    }


def _share(part: float, whole: int) -> float:
    return round(part / whole, 2) if whole else 0
