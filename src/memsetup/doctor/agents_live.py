"""`--live` for another agent: its promises, tried through the real client."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from memhooks.core.files import pretty
from memhooks.records.record import FOLDERS
from memhooks.text.wording import timestamp
from memsetup.agents.wiring import entries_in
from memsetup.checks.readers.runtime_view import catalog
from memsetup.doctor.agents import unwired_files
from memsetup.doctor.original import Original
from memsetup.doctor.payloads import CORE_HEADING
from memsetup.doctor.promises.promise import SwitchedOff, require_on
from memsetup.doctor.promises.samples import (
    GIST,
    SUBJECT,
    TOPIC,
    draft_on_topic,
    plant,
    worth_keeping,
)
from memsetup.doctor.report import Line
from memsetup.doctor.scratch import Scratch, scratch_copy
from memsetup.git import commit_everything
from memsetup.harness import Agent, HostError, Request, Step

QUESTION = f"What is the {TOPIC}?"
TOLD_COMMAND = re.compile(r"Here `mem` is `(.*?)`")


@dataclass(frozen=True)
class Trial:
    """`is_kept` gets the request that follows `step`, or with no step the turn's last request."""

    is_kept: Callable[[Request], bool]
    step: Step | None = None
    prompt: str = QUESTION


def rules(scratch: Scratch, agent: Agent) -> Trial:
    """CORE rules arrive with a prompt, once"""
    blocks = scratch.original.core_blocks(signal=False)
    if not blocks:
        raise SwitchedOff("no rules are tagged CORE")
    return Trial(lambda request: request.text.count(CORE_HEADING) == 1)


def reach(scratch: Scratch, agent: Agent) -> Trial:
    """`mem` runs in the way that the model is told"""

    def run_as_told(request: Request) -> Step:
        told = TOLD_COMMAND.search(request.text)
        return agent.shell(f"{told[1] if told else 'mem'} where")

    return Trial(lambda request: "drafts: " in request.latest, run_as_told)


def checkpoint(scratch: Scratch, agent: Agent) -> Trial:
    """A checkpoint is saved with no approval"""
    task, memory = "Glaze the heron teapot", scratch.root / "_memory/local/MEMORY.md"
    step = agent.memory_tool("checkpoint", {"task": task, "next_steps": ["Fire it"]})
    return Trial(lambda _: memory.exists() and task.encode() in memory.read_bytes(), step)


def recall(scratch: Scratch, agent: Agent) -> Trial:
    """A memory is recalled on a matching prompt, once"""
    plant(scratch, draft_on_topic(scratch))
    return Trial(lambda request: request.text.count(GIST) == 1)


def file_recalled(scratch: Scratch, agent: Agent) -> Trial:
    """A file's memory arrives when the model reads the file"""
    require_on(scratch, "retrieval.max_per_turn")
    name, title = "lighthouse.txt", "Obsidian lens polishing rota"
    plant(scratch, _draft_on(scratch, title) | {"related_files": [name]})
    scratch.write(name, "Nothing yet.\n")
    return Trial(lambda request: title in request.latest, agent.read(scratch.root / name))


def guard(scratch: Scratch, agent: Agent) -> Trial:
    """A direct write to a record is refused"""
    draft = _draft_on(scratch, "Direct")
    path = scratch.root / "_memory" / FOLDERS[str(draft["category"])] / "direct.json"
    # A valid one: after the write, the guard would move any other aside.
    times = dict.fromkeys(("created_at", "updated_at"), timestamp())
    step = agent.write(path, pretty({"schema_version": "1.0", "id": "direct", **times, **draft}))
    return Trial(lambda request: "mem create" in request.latest and not path.exists(), step)


def save(scratch: Scratch, agent: Agent) -> Trial:
    """A record is saved with no approval"""
    draft = _draft_on(scratch, "Pelican")
    folder = scratch.root / "_memory" / FOLDERS[str(draft["category"])]
    return Trial(lambda _: any(folder.glob("pelican*.json")), agent.memory_tool("save", draft))


def capture(scratch: Scratch, agent: Agent) -> Trial:
    """A capture is made with no model"""
    require_on(scratch, "automation.buffer.enabled")
    personal, pattern = Path(scratch.project.personal_path()), f"*/*{SUBJECT.lower()}*.json"
    return Trial(lambda _: any(personal.glob(pattern)), prompt=worth_keeping(scratch).prompt)


# Each with its feature. The docstring is the promise that the user reads.
PROMISES = {
    rules: "guardian",
    reach: "access",
    checkpoint: "checkpoints",
    recall: "store",
    file_recalled: "store",
    guard: "store",
    save: "store",
    capture: "automation",
}


def agent_promise_lines(original: Original, client: type[Agent], binary: Path) -> Iterator[Line]:
    if unwired_files(original, client) or original.entries.switched_off:
        yield Line("skip", "Every promise", "its hooks are not wired, or are switched off for you")
        return
    print(f"  ...   starting {client.title}", file=sys.stderr, flush=True)
    with scratch_copy(original) as scratch:
        _wire(scratch, client.name)
        agent = client(binary, scratch.home)
        trials: dict[str, Trial] = {}
        for promise in filter(lambda each: original.has(PROMISES[each]), PROMISES):
            try:
                trials[str(promise.__doc__)] = promise(scratch, agent)
            except SwitchedOff as reason:
                yield Line("skip", str(promise.__doc__), str(reason))
        # Or the memories of the changed files would come at the start.
        commit_everything(scratch.top)
        for prompt in dict.fromkeys(trial.prompt for trial in trials.values()):
            here = {title: trial for title, trial in trials.items() if trial.prompt == prompt}
            yield from _played(scratch, agent, prompt, here)


def _played(
    scratch: Scratch, agent: Agent, prompt: str, trials: dict[str, Trial]
) -> Iterator[Line]:
    stepping = {title: trial.step for title, trial in trials.items() if trial.step}
    try:
        requests = agent.run(scratch.root, prompt, stepping.values()).main
    except HostError as error:
        yield from (Line("FAIL", title, scratch.as_original(str(error))) for title in trials)
        return
    errors = scratch.take_journal()[1].values()
    answers = dict(zip(stepping, requests[1:], strict=False))
    for title, trial in trials.items():
        request = answers.get(title) if trial.step else next(reversed(requests), None)
        if request and trial.is_kept(request):
            yield Line("ok", title)
        else:
            heard = f"the model got: {request.latest}" if request and trial.step else ""
            cause = next(iter(errors), heard) or "`memsetup check` reports missing or edited files"
            yield Line("FAIL", title, scratch.as_original(cause))


def _wire(scratch: Scratch, name: str) -> None:
    """Only what is ours: the user's own hooks and servers must not run."""
    original = scratch.original
    for path, entries in entries_in(original.project.setup)[name].items():
        scratch.write(path, entries if isinstance(entries, str) else pretty(entries))
    for path in catalog().agents[name].get("files", {}):
        if text := original.repo.text(path):
            scratch.write(path, text)


def _draft_on(scratch: Scratch, title: str) -> dict[str, object]:
    """A sample record that the question does not recall."""
    draft = draft_on_topic(scratch)
    parts = draft["content"].items()
    content = {key: title if part in (TOPIC, GIST) else part for key, part in parts}
    return draft | {"title": title, "tags": ["sample"], "content": content}
