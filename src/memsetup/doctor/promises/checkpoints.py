"""The checkpoints' promises."""

from memsetup.doctor.conversation import CLEARED, COMPACTED, OPENING, Turn
from memsetup.doctor.promises.promise import Trial, promise
from memsetup.doctor.promises.samples import saving
from memsetup.doctor.scratch import Scratch

_TASK = "Glaze the heron teapot"


@promise("checkpoints", "A checkpoint's state comes back after compaction", "SessionStart")
def state_after_compaction(scratch: Scratch) -> Trial:
    """the checkpoint was not saved, or long CORE rules left no room for MEMORY.md"""
    return _state_is_back(scratch, COMPACTED)


@promise(
    "checkpoints", "A checkpoint's state reaches a new session", "SessionStart", for_any_agent=True
)
def state_in_a_new_session(scratch: Scratch) -> Trial:
    """the checkpoint was not saved, or MEMORY.md was not loaded"""
    return _state_is_back(scratch, CLEARED)


@promise("checkpoints", "Compaction is told what to keep", "PreCompact")
def compaction_is_guided(scratch: Scratch) -> Trial:
    """the request for the summary lacked the PreCompact hook's words"""
    return Trial(COMPACTED, lambda heard: "Keep in the summary" in heard.compaction, [OPENING])


@promise("checkpoints", "The end of a session saves the position", "SessionEnd")
def position_at_the_end(scratch: Scratch) -> Trial:
    """MEMORY.md's Working State was not written when the session ended"""
    memory = scratch.root / "_memory/local/MEMORY.md"

    def saved() -> list[bytes]:
        lines = memory.read_bytes().splitlines() if memory.exists() else []
        return [line for line in lines if b"on SessionEnd" in line]

    before = saved()
    return Trial(OPENING, lambda _: any(line not in before for line in saved()))


def _state_is_back(scratch: Scratch, turn: Turn) -> Trial:
    draft = {"task": _TASK, "next_steps": ["Fire it"]}
    before = Turn("Save a checkpoint.", saving(scratch, "checkpoint", "checkpoint save", draft))
    # As Working State words it: the client itself may bring back the draft.
    return Trial(turn, lambda heard: f"Task: {_TASK}" in heard.text, [before])
