"""`--live`: each promise, tried through the real client."""

import sys
from collections.abc import Iterator, Sequence

from memsetup.checks.readers.triggers import runtime_event, triggers_of
from memsetup.doctor.conversation import Heard, Place, Turn, play
from memsetup.doctor.hooks import HookRun
from memsetup.doctor.promises.promise import Promise, SwitchedOff, Trial
from memsetup.doctor.report import Line
from memsetup.doctor.scratch import Scratch
from memsetup.harness import Agent, Client, HostError


def promise_lines(
    scratch: Scratch, agent: Agent, promises: Sequence[Promise], runs: Sequence[HookRun] = ()
) -> Iterator[Line]:
    """`runs` are the hooks' plain runs, whose faults explain a broken promise."""
    scratch.agent = agent
    scratch.reset_memory()
    trials: dict[Promise, Trial | SwitchedOff] = {}
    for promise in promises:
        is_on = promise.feature is None or scratch.original.has(promise.feature)
        if is_on and (promise.for_any_agent or isinstance(agent, Client)):
            trials[promise] = _prepared(scratch, promise)
    prepared = [trial for trial in trials.values() if isinstance(trial, Trial)]
    turns = list(dict.fromkeys(turn for trial in prepared for turn in trial.turns))
    heard, failures = _play_all(scratch, turns)
    for promise, trial in trials.items():
        if isinstance(trial, SwitchedOff):
            yield Line("skip", promise.title, str(trial))
        elif failure := failures.get(trial.turn.place):
            yield Line("FAIL", promise.title, failure)
        elif trial.is_kept(heard[trial.turn]):
            yield Line("ok", promise.title)
        else:
            cause = _likely_cause(scratch, promise, [heard[turn] for turn in trial.turns], runs)
            yield Line("FAIL", promise.title, cause)


def _prepared(scratch: Scratch, promise: Promise) -> Trial | SwitchedOff:
    if scratch.original.entries.switched_off:
        return SwitchedOff("the hooks are switched off for you")
    try:
        return promise.prepare(scratch)
    except SwitchedOff as reason:
        return reason


def _play_all(scratch: Scratch, turns: list[Turn]) -> tuple[dict[Turn, Heard], dict[Place, str]]:
    heard: dict[Turn, Heard] = {}
    failures: dict[Place, str] = {}
    for place in Place:
        if here := [turn for turn in turns if turn.place is place]:
            print(
                f"  ...   starting {scratch.agent.title} {place.value}", file=sys.stderr, flush=True
            )
            try:
                heard |= play(scratch, place, here)
            except HostError as error:
                failures[place] = scratch.as_original(str(error))
    return heard, failures


def _likely_cause(
    scratch: Scratch, promise: Promise, heard: list[Heard], runs: Sequence[HookRun]
) -> str:
    """The first that applies, from the settings inwards."""
    original = scratch.original
    features = [promise.feature] if promise.feature else original.project.features
    triggers = [
        trigger
        for feature in features
        for trigger in triggers_of(original.project, feature)
        if trigger.event in promise.events
    ]
    events = [runtime_event(trigger) for trigger in triggers]
    denied = dict.fromkeys(tool for turn in heard for tool in turn.denied)
    causes = [
        *(map(original.entries.obstacle, triggers) if isinstance(scratch.agent, Client) else ()),
        *(run.fault for run in runs if run.trigger in triggers),
        *(heard[-1].errors.get(event) for event in events),
        *(f"Claude Code refused {tool}, or would ask; see `permissions`" for tool in denied),
    ]
    return next(filter(None, causes), promise.advice)
