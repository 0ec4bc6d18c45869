"""Keeps a resumed session's old conversation out of the stream."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event


def on_session_start(event: Event) -> None:
    path = event.transcript
    if event.start == "resume" and os.path.isfile(path) and not event.session.get("cursor", 0):
        event.session.set("cursor", os.path.getsize(path))


HANDLERS = {"SessionStart": on_session_start}
