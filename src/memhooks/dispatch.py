"""One process an event: ask each feature, and have the host write one reply."""

from __future__ import annotations

import os

from memhooks.core import activity_log, budget, files, quick_json
from memhooks.core.errors import MemError
from memhooks.core.event import Briefing, Command, Context, Event, Notice, Permission, Reply
from memhooks.core.project import Project, feature_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Output, Outputs
    from memhooks.hosts.host import Host

NOTICE_LIMIT = 600


def answer(project: Project, raw: bytes, host: Host) -> str:
    """What to print for one hook call. No failure gets past the feature that had it."""
    try:
        payload = quick_json.loads(raw.decode(errors="replace").removeprefix("\ufeff"))
        event = host.read(payload, project.root)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        activity_log.log_error(project, "input", f"unreadable hook input ({type(error).__name__})")
        return ""
    if event is None:
        return ""
    # A session may have started in a worktree, or moved to one for its tool calls.
    place = event.cwd if event.name in ("PreToolUse", "PostToolUse") else event.start_folder
    project = project.in_worktree_of(place or project.root)
    event.attach(project)
    events = host.unfold(event)
    if not events:
        return ""
    outputs = [output for each in events for output in _ask_features(each)]
    if project.problems:
        outputs.append(Notice(f"{project.problems[0]}. Run `memsetup check`.", once=True))
    reply = _reply(event, outputs)
    try:
        event.session.save()
    except (OSError, MemError) as error:
        if event.name != "SessionStart":
            reply.notice = ""  # With no state, "once" would be every time.
        if event.session.claim("unsaved") and not reply.notice:
            reply.notice = f"memsetup: nothing can be saved, so recall may repeat itself: {error}"
    return host.write(event, payload, reply)


def _ask_features(event: Event) -> list[Output]:
    outputs: list[Output] = []
    if features := event.project.handlers(event.name):
        try:
            outputs += _keep_house(event)
        except files.BusyError as error:
            _log(event, str(error))
        except Exception as error:
            outputs.append(_failure(event, "saving state", error))
    for feature in features:
        try:
            # What a handler yielded before it failed still counts.
            outputs += feature_module(feature, "hooks").HANDLERS[event.name](event) or ()
        except files.BusyError as error:
            _log(event, f"{feature} left its work for later: {error}")
        except Exception as error:
            outputs.append(_failure(event, feature, error))
    # First, as a cut falls on what comes last, and without it the model cannot fetch the rest.
    return [*event.host.introduction(event), *outputs]


def _keep_house(event: Event) -> Outputs:
    if event.name == "SessionStart":
        from memhooks.core import startup

        yield from startup.prepare(event)
    elif event.name == "UserPromptSubmit":
        event.session.set("last_stop", [])
    elif event.name == "Stop" and os.path.isfile(event.transcript):
        seen = [os.path.getsize(event.transcript), len(event.reply)]
        event.is_repeated = seen == event.session.get("last_stop", [])
        event.session.set("last_stop", seen)
    if event.project.has_memory:
        from memhooks.core.migration import move_personal_data

        move_personal_data(event.project)
    activity_log.mark_run(event.project, event.name)


def _failure(event: Event, part: str, error: Exception) -> Notice:
    from traceback import extract_tb

    cause = event.project.masked(str(error))
    if not isinstance(error, (MemError, OSError, SyntaxError)):
        frames = extract_tb(error.__traceback__)
        place = [frame for frame in frames if "memhooks" in frame.filename][-1]
        cause = f"{type(error).__name__}: {cause[:200]} at {place.filename}:{place.lineno}"
    message = f"{part} failed: {cause[:300]}"
    _log(event, message)
    return Notice(f"{message}. Run `memsetup doctor`.", once=True)


def _log(event: Event, message: str) -> None:
    from contextlib import suppress

    with suppress(OSError, MemError):
        activity_log.log_error(event.project, event.name, message)


def _reply(event: Event, outputs: list[Output]) -> Reply:
    reply = Reply()
    contexts = list({(o.text, o.stored): o for o in outputs if isinstance(o, Context)}.values())
    if contexts and (event.name != "Stop" or event.may_continue):
        reply.context = event.host.fit(event, contexts)
        if event.name == "Stop":
            event.session.set("continued", True)
    permissions = [output for output in outputs if isinstance(output, Permission)]
    # A refusal wins, with all its reasons.
    refusals = "\n\n".join(dict.fromkeys(each.reason for each in permissions if not each.allow))
    reply.permission = Permission(False, refusals) if refusals else next(iter(permissions), None)
    reply.briefing = "\n\n".join(output.text for output in outputs if isinstance(output, Briefing))
    reply.command = next((output.text for output in outputs if isinstance(output, Command)), "")
    notices = _fresh_notices(event, [output for output in outputs if isinstance(output, Notice)])
    if notices:
        reply.notice = budget.clipped("memsetup: " + "\n".join(notices), NOTICE_LIMIT)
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
