"""The promise of the part that gives the model `mem`."""

import re

from memsetup.doctor.conversation import Turn
from memsetup.doctor.promises.promise import Trial, promise
from memsetup.doctor.scratch import Scratch
from memsetup.harness import Request, Step


@promise("access", "`mem` runs with no permission prompt", "SessionStart", for_any_agent=True)
def mem_runs(scratch: Scratch) -> Trial:
    """`mem` did not answer in the shell; try `sh .claude/hooks/mem config`"""

    def run_as_told(request: Request) -> Step:
        told = re.search(r"Here `mem` is `(.*?)`", request.text)
        return scratch.agent.shell(f"{told[1] if told else 'mem'} config check")

    return Trial(
        Turn("Show a setting.", [run_as_told]), lambda heard: "check.ignore = " in heard.text
    )
