"""Triage's promise."""

from memsetup.doctor.promises.promise import Trial, promise, require_on
from memsetup.doctor.promises.samples import worth_keeping
from memsetup.doctor.scratch import Scratch


@promise("triage", "Triage fires on something worth keeping", "Stop")
def triage_fires(scratch: Scratch) -> Trial:
    """the Stop hook did not ask for a draft; `memsetup check` reports an edited runtime"""
    require_on(scratch, "triage.enabled")
    # In any turn: with low thresholds it fires sooner, and its cool-down then covers this one.
    return Trial(worth_keeping(scratch), lambda heard: "<triage_data>{" in heard.whole_session)
