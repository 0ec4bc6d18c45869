"""The guardian's part in each event."""

from __future__ import annotations

from memhooks.core import activity_log, budget
from memhooks.core.event import Context, Event, Notice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs
    from memhooks.rules.project_rules import Rules

RECOVERIES_IN_A_ROW = 3
# Leaves room in the same reply for what other features say at Stop.
FULL_RULES_LIMIT = 5500
UNATTENDED = "This run is unattended: leave the memory signal out of your responses."
RECOVERY = """Your last response lacked the memory signal, so you may have drifted from the rules.
1. Re-read the rules below.
2. Audit your last response for violations.
3. Report and correct each one, or say that there were none.
4. End this and every later response with: {signal}"""
# The person's screen shows this text too. The rules are in the model's context already.
SHORT_RECOVERY = (
    "No memory signal. Re-read the CORE rules and {paths}. "
    "Audit your last response against them, correct it, and end with: {signal}"
)


def on_session_start(event: Event) -> Outputs:
    event.session.set("prompts", 0)
    # At any other start the client has just loaded the files, and the first prompt brings CORE.
    if event.start == "compact":
        yield from _core(event, event.attended)


def on_prompt(event: Event) -> Outputs:
    interval = event.settings["guardian.interval"]
    prompts = event.session.get("prompts", 0)
    event.session.set("prompts", (prompts + 1) % interval)
    if prompts % interval == 0:
        yield from _core(event, event.attended)


def on_compact(event: Event) -> None:
    """The start that should follow a compaction does not always come."""
    event.session.set("prompts", 0)


def on_subagent_start(event: Event) -> Outputs:
    yield from _core(event, signal=False)


def on_stop(event: Event) -> Outputs:
    signal = event.project.setup.get("signal", "")
    mode = event.settings["guardian.on_missing_signal"]
    reply = event.reply
    if not (signal and reply.strip() and event.may_continue) or mode == "off":
        return
    if signal in reply or _comparable(signal) in _comparable(reply):
        event.session.set("recoveries", 0)
        return
    recoveries = event.session.get("recoveries", 0)
    if mode == "notify" or recoveries >= RECOVERIES_IN_A_ROW:
        yield Notice(f"the last reply lacked {signal}. Claude may have drifted; try /compact.")
        return
    event.session.set("recoveries", recoveries + 1)
    yield _recovery(_rules(event), signal, event.is_watched)
    activity_log.note(event.project, "recovery")


def _rules(event: Event) -> Rules:
    from memhooks.rules.project_rules import Rules

    return Rules(event.project)


def _core(event: Event, signal: bool) -> Outputs:
    rules = _rules(event)
    core = rules.core(signal)
    if not event.attended and event.name != "SubagentStart" and event.project.setup.get("signal"):
        yield Context("a note on the signal", UNATTENDED)
    if core:
        sources = ", ".join(file.path for file in rules.files if file.blocks)
        yield Context("CORE rules", f"This project's CORE rules:\n{core}", source=sources)
    for problem in rules.problems:
        yield Notice(problem, once=True)


def _recovery(rules: Rules, signal: str, is_watched: bool) -> Context:
    paths = ", ".join(file.path for file in rules.files)
    if is_watched:
        own = ", ".join([file.path for file in rules.files if file.text][:2])
        return Context("the rules", SHORT_RECOVERY.format(signal=signal, paths=own))
    text = rules.in_full()
    if budget.size(text) > FULL_RULES_LIMIT:
        core = budget.clipped(rules.core(), FULL_RULES_LIMIT)
        text = f"The rules are too long to repeat. Read these files now: {paths}\n\n{core}"
    return Context("the rules", f"{RECOVERY.format(signal=signal)}\n\n{text}", source=paths)


def _comparable(text: str) -> str:
    """Models vary a signal's spacing, case and escapes, and add emoji selectors."""
    from unicodedata import normalize

    return (
        "".join(normalize("NFKC", text).casefold().split()).replace("\\", "").replace("\ufe0f", "")
    )


HANDLERS = {
    "SessionStart": on_session_start,
    "UserPromptSubmit": on_prompt,
    "PreCompact": on_compact,
    "SubagentStart": on_subagent_start,
    "Stop": on_stop,
}
