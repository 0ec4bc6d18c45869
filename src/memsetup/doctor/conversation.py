"""Many promises' turns, played in as few processes of the client as possible."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum

from memsetup.doctor.scratch import Scratch
from memsetup.harness import Call, Client, Request, Say, Step
from memsetup.harness.replies import blocks_of


class Place(Enum):
    """Where the client starts. Each place takes a process."""

    ROOT = "at the root"
    SUBFOLDER = "in a subfolder"
    CLONE = "as in a fresh clone"


class Phase(IntEnum):
    START = 0
    WORK = 1
    AFTER_COMPACT = 2
    AFTER_CLEAR = 3


_OPENED_BY = {Phase.AFTER_COMPACT: "/compact", Phase.AFTER_CLEAR: "/clear"}


@dataclass(frozen=True)
class Turn:
    """A prompt and the model's steps. Promises that give the same prompt share one turn."""

    prompt: str
    steps: Sequence[Step] = field(default=(), compare=False)
    phase: Phase = Phase.WORK
    place: Place = Place.ROOT
    expects_refusal: bool = False


# What a context starts with arrives in its first turn, so promises about that share these.
OPENING = Turn("Hello, this is a check-up.", phase=Phase.START)
COMPACTED = Turn("Where were we?", phase=Phase.AFTER_COMPACT)
CLEARED = Turn("What is next?", phase=Phase.AFTER_CLEAR)


@dataclass
class Heard:
    """What the model got in one turn, and what the hooks noted in that turn's session."""

    # For each request of the main conversation, what was new in it.
    news: list[str] = field(default_factory=list)
    subagent: str = ""
    compaction: str = ""
    whole_session: str = ""
    ran: set[str] = field(default_factory=set)
    errors: dict[str, str] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    # The tools whose calls were refused, or would have asked the user.
    denied: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.news)


def play(scratch: Scratch, place: Place, turns: list[Turn]) -> dict[Turn, Heard]:
    turns = sorted(turns, key=lambda turn: turn.phase)
    if isinstance(scratch.agent, Client):
        return _in_one_process(scratch, scratch.agent, place, turns)
    return _a_process_for_each_prompt(scratch, turns)


def _a_process_for_each_prompt(scratch: Scratch, turns: list[Turn]) -> dict[Turn, Heard]:
    """Only a turn of work with no steps needs its own prompt. The other turns ride along: in the
    first process, or in the last if they are to come in a new session.
    """
    spoken = [turn for turn in turns if turn.phase is Phase.WORK and not turn.steps]
    early = [turn for turn in turns if turn.phase <= Phase.WORK and turn not in spoken]
    later = [turn for turn in turns if turn.phase > Phase.WORK]
    sessions = [spoken[:1] + early, *([turn] for turn in spoken[2:]), spoken[1:2] + later]
    heard = {}
    for session in filter(None, sessions):
        steps = [step for turn in session for step in turn.steps]
        requests = iter(scratch.agent.run(scratch.root, session[0].prompt, steps).main)
        first = "".join(request.text for request in itertools.islice(requests, 1))
        ran, errors = scratch.take_journal()
        for turn in session:
            answers = (request.latest for request in itertools.islice(requests, len(turn.steps)))
            heard[turn] = Heard([first, *answers], ran=ran, errors=errors)
    return heard


def _in_one_process(
    scratch: Scratch, client: Client, place: Place, turns: list[Turn]
) -> dict[Turn, Heard]:
    prompts: list[str] = []
    for phase, group in itertools.groupby(turns, lambda turn: turn.phase):
        prompts += [_OPENED_BY[phase]] if phase in _OPENED_BY else []
        prompts += [turn.prompt for turn in group]
    folder = scratch.root / "subfolder" if place is Place.SUBFOLDER else scratch.root
    folder.mkdir(exist_ok=True)
    scratch.write_settings(personal=place is not Place.CLONE)
    model = _Model(turns, f"Done. {scratch.original.signal}".strip())
    run = client.run(
        folder,
        prompts,
        itertools.repeat(model.answer),
        subagent=model.answer_subagent,
        attended=True,
        env=dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR"), str(scratch.base)),
        args=["--strict-mcp-config"],
    )
    ran, errors = scratch.take_journal()
    compaction = "".join(each.latest for each in run.requests if each.kind == "compaction")
    whole_session = "".join(request.latest for request in run.main)
    for turn, heard in model.heard.items():
        calls = [] if turn.expects_refusal else heard.calls
        heard.ran, heard.errors = ran, errors
        heard.compaction, heard.whole_session = compaction, whole_session
        heard.denied = [
            call.tool
            for call in calls
            if any(call.input.items() <= denial["tool_input"].items() for denial in run.denials)
        ]
    return model.heard


class _Model:
    """Goes by the prompts, not by a count of requests: a hook may or may not continue a turn."""

    def __init__(self, turns: list[Turn], usual_reply: str) -> None:
        self.heard = {turn: Heard() for turn in turns}
        self._coming = list(turns)
        self._current = Heard()
        self._steps: list[Step] = []
        self._usual = Say(usual_reply)

    def answer(self, request: Request) -> Step:
        if turn := next((each for each in self._coming if each.prompt in request.latest), None):
            self._coming.remove(turn)
            self._current, self._steps = self.heard[turn], list(turn.steps)
        self._current.news.append(request.latest)
        blocks = blocks_of(self._steps.pop(0) if self._steps else self._usual, request)
        self._current.calls += [block for block in blocks if isinstance(block, Call)]
        return blocks

    def answer_subagent(self, request: Request) -> Step:
        self._current.subagent += request.latest
        return Say("Done.")
