"""Learning's promise. It comes first, and has a process of the client to itself."""

import itertools
import json
import time

from memhooks.api import status
from memsetup.doctor.conversation import OPENING
from memsetup.doctor.promises.promise import Trial, promise, require_on
from memsetup.doctor.scratch import Scratch
from memsetup.harness import Client, HostError, Request, Say, Step

_CORRECTION = "no, we never list the marmoset folder with ls here"
_LATER = "Have a look around."
_LESSON = {
    "text": "Never list the marmoset folder with ls.",
    "quotes": [_CORRECTION],
    "check": {"on": "command", "match": "^ls marmoset"},
}
_JOB_SECONDS = 30


@promise("learning", "A correction is learned, and stops the mistake", "SessionStart", "Stop")
def correction_learned(scratch: Scratch) -> Trial:
    """no lesson stopped the call; `mem learn` shows why, and needs a client that has --safe-mode"""
    require_on(scratch, "learning.enabled", "learning.daily_requests", "retrieval.hold_back")
    require_on(scratch, "retrieval.enabled", "categories.preference.auto_capture")
    client, done = scratch.agent, Say(f"Done. {scratch.original.signal}")
    assert isinstance(client, Client)

    def answer(request: Request) -> Step:
        if _LATER not in request.latest:
            return done
        deadline = time.monotonic() + _JOB_SECONDS * status.Status(scratch.project).is_accepted
        while not status.Status(scratch.project).ran_at and time.monotonic() < deadline:
            time.sleep(0.1)
        scratch.write_personal_config(learns=False)  # No job may outlive the scripted model.
        return client.shell("ls marmoset")

    scratch.write_personal_config(learns=True)
    try:
        run = client.run(
            scratch.root,
            [_CORRECTION, "/clear", _LATER],
            itertools.repeat(answer),
            subagent=lambda _: Say(json.dumps({"lessons": [_LESSON]})),
            attended=True,
            args=["--strict-mcp-config"],
        )
        is_kept = bool(run.denials) and str(_LESSON["text"]) in run.main[-1].text
    except HostError:
        is_kept = False  # The other promises meet the same failure, and name it.
    scratch.write_personal_config(learns=False)
    scratch.reset_memory()
    return Trial(OPENING, lambda _: is_kept)
