"""The log's part in each event. A stop's work is done in the background, where nobody waits."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event, Outputs


def on_session_start(event: Event) -> Outputs:
    from memhooks.sessions.migration import move_automatic_summaries

    if event.start == "new":
        event.session.set("began", time.time())
        # Checkpoints send the handover themselves, as a newer checkpoint wins.
        if "checkpoints" not in event.project.features:
            from memhooks.sessions import handover
            from memhooks.sessions.branches import Branch

            branch = Branch(event.project)
            if entry := handover.due(event.project, branch):
                yield handover.send(event, entry, branch)
    move_automatic_summaries(event.project)


def on_stop(event: Event) -> None:
    """Also at the session's end, for a compaction or an interrupted turn since the last stop."""
    if event.attended and os.path.isfile(event.transcript):
        from memhooks.sessions import log, recording

        recording.record(event)
        if event.session.claim("log-swept"):
            log.delete_expired(event.project)


HANDLERS = {"SessionStart": on_session_start, "StopAsync": on_stop, "SessionEnd": on_stop}
