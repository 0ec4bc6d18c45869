"""The guardian's promises."""

import re
from html import unescape

from memsetup.doctor.conversation import COMPACTED, OPENING, Turn
from memsetup.doctor.hooks import CORE_HEADING
from memsetup.doctor.promises.promise import SwitchedOff, Trial, promise
from memsetup.doctor.promises.samples import DELEGATION
from memsetup.doctor.scratch import Scratch
from memsetup.harness import Client, Say


@promise("guardian", "CORE rules arrive with a prompt", "UserPromptSubmit", for_any_agent=True)
def rules_with_a_prompt(scratch: Scratch) -> Trial:
    """they did not arrive whole; CORE may be too long, which `memsetup check` reports"""
    blocks = _core(scratch, signal=isinstance(scratch.agent, Client))  # The others run unattended.
    return Trial(
        OPENING,
        lambda heard: heard.text.count(CORE_HEADING) == 1 and _brought("", blocks, heard.text),
    )


@promise("guardian", "CORE rules come back after compaction", "SessionStart")
def rules_after_compaction(scratch: Scratch) -> Trial:
    """they did not arrive whole; CORE may be too long, which `memsetup check` reports"""
    blocks = _core(scratch)
    return Trial(COMPACTED, lambda heard: _brought("SessionStart", blocks, heard.text), [OPENING])


@promise("guardian", "CORE rules reach a subagent", "SubagentStart")
def rules_to_a_subagent(scratch: Scratch) -> Trial:
    """no subagent got them whole; a `deny` rule may remove the Agent tool"""
    blocks = _core(scratch, signal=False)
    return Trial(DELEGATION, lambda heard: _brought("SubagentStart", blocks, heard.subagent))


@promise("guardian", "A reply without the signal triggers recovery", "Stop")
def recovery(scratch: Scratch) -> Trial:
    """the Stop hook did not continue the turn; `memsetup check` reports an edited runtime"""
    signal = scratch.original.signal
    if not signal:
        raise SwitchedOff("the signal is empty")
    if (mode := scratch.original.settings["guardian.on_missing_signal"]) != "recover":
        raise SwitchedOff(f"`guardian.on_missing_signal` is {mode}")
    turn = Turn("Answer without the signal.", [Say("1" if signal.isalpha() else "x")])
    return Trial(turn, lambda heard: "lacked the memory signal" in "".join(heard.news[1:]))


def _core(scratch: Scratch, signal: bool = True) -> list[str]:
    if blocks := scratch.original.core_blocks(signal):
        return blocks
    raise SwitchedOff("no rules are tagged CORE")


def _brought(event: str, blocks: list[str], text: str) -> bool:
    """The client loads the rules files too, so only what it credits to the hook counts."""
    heading = re.search(rf"{event}\b.*{CORE_HEADING}" if event else CORE_HEADING, text)
    after = unescape(text[heading.end() :]) if heading else ""  # Gemini escapes < and >.
    return all(unescape(block) in after for block in blocks)
