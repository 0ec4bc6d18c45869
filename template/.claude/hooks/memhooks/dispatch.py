"""One process an event: ask each feature, and write one reply in the client's format."""

from __future__ import annotations

import json

from memhooks import budget, journal
from memhooks.errors import MemError
from memhooks.event import Briefing, Context, Event, Notice, Permission
from memhooks.project import Project, feature_module
from memhooks.session import forget_old_sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.event import Output

NOTICE_LIMIT = 600


def answer(project: Project, raw: bytes, in_background: bool = False) -> str:
    """What to print for one hook call. No failure gets past the feature that had it."""
    try:
        payload = json.loads(raw.decode("utf-8-sig", "replace"))
        name = payload["hook_event_name"] + ("Async" if in_background else "")
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        journal.log_error(project, "input", f"unreadable hook input ({type(error).__name__})")
        return ""
    features = project.handlers(name)
    if not features:
        return ""
    if name in ("PreToolUse", "PostToolUse") and isinstance(payload.get("cwd"), str):
        project = project.in_worktree_of(payload["cwd"])
    event = Event(project, name, payload)
    outputs: list[Output] = []
    try:
        _keep_house(event)
    except Exception as error:
        outputs.append(_failure(event, "saving state", error))
    for feature in features:
        try:
            # What a handler yielded before it failed still counts.
            outputs += feature_module(feature, "hooks").HANDLERS[name](event) or ()
        except Exception as error:
            outputs.append(_failure(event, feature, error))
    if project.problems:
        outputs.append(Notice(f"{project.problems[0]}. Run `memsetup check`.", once=True))
    reply = _reply(event, outputs)
    try:
        event.session.save()
    except (OSError, MemError):
        if name != "SessionStart":
            reply.pop("systemMessage", None)  # With no state, "once" would be every time.
    if name == "PreCompact":
        return str(reply.get("hookSpecificOutput", {}).get("additionalContext", ""))
    return json.dumps(reply, ensure_ascii=False).encode(errors="replace").decode() if reply else ""


def _keep_house(event: Event) -> None:
    if event.name == "SessionStart":
        forget_old_sessions(event.project)
    elif event.name == "UserPromptSubmit":
        event.session.set("last_stop", [])
    elif event.name == "Stop":
        event.note_stop()
    journal.mark_run(event.project, event.name)


def _failure(event: Event, part: str, error: Exception) -> Notice:
    from contextlib import suppress

    from memhooks.secrets import mask

    cause = str(error) if isinstance(error, (MemError, OSError)) else repr(error)
    message = f"{part} failed: {mask(cause)[:300]}"
    with suppress(OSError, MemError):
        journal.log_error(event.project, event.name, message)
    return Notice(f"{message}. Run `memsetup doctor`.", once=True)


def _reply(event: Event, outputs: list[Output]) -> dict[str, Any]:
    specific: dict[str, Any] = {}
    contexts = [output for output in outputs if isinstance(output, Context)]
    if contexts and (event.name != "Stop" or event.may_continue):
        specific["additionalContext"] = budget.fit(contexts)
        if event.name == "Stop":
            event.session.set("continued", True)
    for output in outputs:
        if isinstance(output, Permission) and specific.get("permissionDecision") != "deny":
            specific["permissionDecision"] = "allow" if output.allow else "deny"
            specific["permissionDecisionReason"] = output.reason
        elif isinstance(output, Briefing):
            prompt = f"{event.text('tool_input', 'prompt')}\n\n{output.text}"
            specific["updatedInput"] = {**event.payload["tool_input"], "prompt": prompt}
    reply: dict[str, Any] = {}
    if specific:
        reply["hookSpecificOutput"] = {"hookEventName": event.text("hook_event_name"), **specific}
    notices = _fresh_notices(event, [output for output in outputs if isinstance(output, Notice)])
    if notices:
        reply["systemMessage"] = budget.clipped("memsetup: " + "\n".join(notices), NOTICE_LIMIT)
    return reply


def _fresh_notices(event: Event, notices: list[Notice]) -> list[str]:
    fresh = []
    for notice in notices:
        if notice.once:
            told = event.session.get("told", [])
            if notice.text in told:
                continue
            event.session.set("told", [*told[-50:], notice.text])
        fresh.append(notice.text)
    return fresh
