"""The promise of the part that gives the model `mem`."""

from memsetup.doctor.conversation import Turn
from memsetup.doctor.promises.promise import Trial, promise
from memsetup.doctor.scratch import Scratch
from memsetup.harness import Call


@promise("access", "`mem` runs with no permission prompt", "SessionStart")
def mem_runs(scratch: Scratch) -> Trial:
    """`mem` did not answer in the Bash tool; try `sh .claude/hooks/mem config`"""
    turn = Turn("Show a setting.", [Call("Bash", {"command": "mem config check"})])
    return Trial(turn, lambda heard: "check.ignore = " in heard.text)
