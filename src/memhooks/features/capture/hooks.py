"""Marks where a session begins: in time, and in a resumed conversation."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event


def on_session_start(event: Event) -> None:
    if event.start != "compact":
        event.session.set("began_at", time.time())
    path = event.transcript
    if event.start == "resume" and os.path.isfile(path) and not event.session.get("cursor", 0):
        event.session.set("cursor", os.path.getsize(path))


HANDLERS = {"SessionStart": on_session_start}
