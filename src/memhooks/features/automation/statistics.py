"""The outbox's part of `mem stats`."""

from __future__ import annotations

import time

from memhooks.graphiti import outbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project


def numbers(project: Project, log: dict[str, list[dict[str, Any]]]) -> dict[str, Any]:
    waiting = outbox.waiting(project)
    delays = [entry.get("delay", 0) for entry in log.get("delivered", [])]
    counts = {
        "waiting": len(waiting),
        "oldest_wait_seconds": round(time.time() - outbox.queued_at(waiting[0])) if waiting else 0,
        "delivered": len(delays),
        "mean_delay_seconds": round(sum(delays) / len(delays), 2) if delays else 0,
        "retries": len(log.get("retry", [])),
        "failed": len(outbox.failed(project)),
    }
    return {"outbox": counts}
