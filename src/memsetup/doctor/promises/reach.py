"""Where the hooks fire. Each of the two settings files covers a case that the other misses."""

from memsetup.checks.readers.repo import LOCAL_SETTINGS
from memsetup.doctor.conversation import Place, Turn
from memsetup.doctor.promises.promise import SwitchedOff, Trial, promise
from memsetup.doctor.scratch import Scratch


@promise(None, "The hooks run from a subfolder", "SessionStart")
def from_a_subfolder(scratch: Scratch) -> Trial:
    """only .claude/settings.local.json counts there, and it is invalid or lacks our hooks; run
    `memsetup init`"""
    original = scratch.original
    if not original.in_git or original.root != original.top:
        raise SwitchedOff("the set-up is not at the root of a git repository")
    if not original.entries.has_personal_file:
        raise SwitchedOff(f"this clone has no {LOCAL_SETTINGS}; `memsetup init` adds it")
    return _hooks_run(Place.SUBFOLDER)


@promise(None, "The hooks run in a fresh clone", "SessionStart")
def in_a_fresh_clone(scratch: Scratch) -> Trial:
    """only .claude/settings.json counts there, and it is invalid or lacks our hooks; run
    `memsetup init`"""
    if not scratch.original.entries.are_shared:
        raise SwitchedOff("`share_hooks` is false")
    return _hooks_run(Place.CLONE)


def _hooks_run(place: Place) -> Trial:
    return Trial(Turn("Hello from here.", place=place), lambda heard: "SessionStart" in heard.ran)
