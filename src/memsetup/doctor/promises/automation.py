"""Automation's promises."""

from pathlib import Path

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
