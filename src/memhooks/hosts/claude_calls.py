"""Which calls the model sent in one message. Only Claude Code's transcript tells that."""

from __future__ import annotations

import os
import time

from memhooks.core import quick_json
from memhooks.hosts.host import text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.event import Event

# In bytes of the transcript.
LONGEST_MESSAGE = 1_000_000
# In seconds. A call may reach the transcript a moment after its hook has started.
TRANSCRIPT_PAUSES = (0, 0.05, 0.1, 0.1)


def sent_with(event: Event) -> list[str]:
    path = event.transcript
    if event.agent_id:
        path = f"{path.removesuffix('.jsonl')}/subagents/agent-{event.agent_id}.jsonl"
    if not (event.call_id and os.path.isfile(event.transcript)):
        return []
    for pause in TRANSCRIPT_PAUSES:
        time.sleep(pause)
        try:
            return _calls_beside(path, event.call_id)
        except (OSError, ValueError, LookupError, TypeError):
            continue
    return []


def _calls_beside(transcript: str, call_id: str) -> list[str]:
    """The other calls of a call's message. Each has a line, with that message's id."""
    with open(transcript, "rb") as file:
        file.seek(max(os.path.getsize(transcript) - LONGEST_MESSAGE, 0))
        lines = file.read().split(b"\n")[1 if file.tell() > LONGEST_MESSAGE else 0 : -1]

    def messages_with(text: str) -> list[dict[str, Any]]:
        found = (line for line in lines if text.encode() in line and b'"tool_use"' in line)
        return [quick_json.loads(line.decode())["message"] for line in found]

    together = messages_with(messages_with(call_id)[0]["id"])
    calls = (text_at(block, "id") for message in together for block in message["content"])
    return [call for call in calls if call != call_id]
