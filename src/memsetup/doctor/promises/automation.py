"""Automation's promises."""

from pathlib import Path

from memsetup.doctor.conversation import Turn
from memsetup.doctor.promises.promise import Trial, promise, require_on
from memsetup.doctor.promises.samples import (
    DELEGATION,
    GIST,
    SUBJECT,
    draft_on_topic,
    plant,
    worth_keeping,
)
from memsetup.doctor.scratch import Scratch
from memsetup.harness import Call

_MISSING = "marmoset-manifest.lock"
_REMEDY = "Regenerate the marmoset manifest"


@promise("automation", "A capture is made with no model", "Stop", "SessionEnd", for_any_agent=True)
def capture(scratch: Scratch) -> Trial:
    """no personal record was there by the session's end; try `sh .claude/hooks/mem status`"""
    require_on(scratch, "automation.buffer.enabled")
    local = Path(scratch.project.personal_path())
    return Trial(worth_keeping(scratch), lambda _: any(local.glob(f"*/*{SUBJECT.lower()}*.json")))


@promise("automation", "A subagent is briefed with memories", "PreToolUse")
def subagent_briefed(scratch: Scratch) -> Trial:
    """its prompt lacked a matching record; a `deny` rule may remove the Agent tool"""
    require_on(scratch, "automation.tasks.enabled")
    plant(scratch, draft_on_topic(scratch))
    return Trial(DELEGATION, lambda heard: GIST in heard.subagent)


@promise("automation", "A failed call recalls its runbook", "PostToolUseFailure")
def runbook_on_failure(scratch: Scratch) -> Trial:
    """a sample runbook did not follow its error; a `deny` rule may remove the Bash tool"""
    require_on(scratch, "automation.tasks.enabled")
    error = f"ls: cannot access '{_MISSING}': No such file or directory"
    content = {"trigger": error, "steps": [_REMEDY], "verification": "It is listed"}
    plant(scratch, {"category": "runbook", "title": _MISSING, "tags": ["ls"], "content": content})
    turn = Turn("Try that again.", [Call("Bash", {"command": f"ls {_MISSING}"})])
    return Trial(turn, lambda heard: _REMEDY in "".join(heard.news[1:]))
