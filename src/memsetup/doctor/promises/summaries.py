"""The summaries' promise."""

from memsetup.doctor.conversation import OPENING
from memsetup.doctor.promises.promise import SwitchedOff, Trial, promise
from memsetup.doctor.scratch import MASTER, Scratch

_FACT = "Herons nest."


@promise("summaries", "master.md loads at the start", "SessionStart")
def master_loads(scratch: Scratch) -> Trial:
    """it was left out; a long MEMORY.md can use up the room at the start"""
    if (budget := scratch.original.settings["summaries.master_budget"]) < len(_FACT):
        raise SwitchedOff(f"`summaries.master_budget` is {budget}")
    master = scratch.root / MASTER
    scratch.write(MASTER, f"{_FACT}\n".encode() + (master.read_bytes() if master.exists() else b""))
    # Inside the fence: CLAUDE.md may import the file too.
    return Trial(OPENING, lambda heard: f">\n{_FACT}" in heard.text)
