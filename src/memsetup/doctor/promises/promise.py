"""What a promise is, and how one is tried."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from memsetup.doctor.conversation import Heard, Turn
from memsetup.doctor.scratch import Scratch


class SwitchedOff(Exception):
    """The user has chosen to do without this promise. The message says how."""


@dataclass(frozen=True)
class Trial:
    """`is_kept` judges `turn` once the client has exited. `after` are turns that lead up to it."""

    turn: Turn
    is_kept: Callable[[Heard], bool]
    after: Sequence[Turn] = ()

    @property
    def turns(self) -> list[Turn]:
        return [*self.after, self.turn]


Prepare = Callable[[Scratch], Trial]


@dataclass(frozen=True)
class Promise:
    feature: str | None
    title: str
    events: tuple[str, ...]
    prepare: Prepare
    for_any_agent: bool

    @property
    def advice(self) -> str:
        return " ".join((inspect.getdoc(self.prepare) or "").split())


def promise(
    feature: str | None, title: str, *events: str, for_any_agent: bool = False
) -> Callable[[Prepare], Promise]:
    """Make a function a promise of a feature, or with None of every set-up.

    `events` are the hooks that it rests on. If it fails while they look sound, its docstring is
    the likely cause that the user reads. It is tried on Claude Code, and `for_any_agent` on the
    others too; it must then take its steps from `scratch.agent`.
    """
    return lambda prepare: Promise(feature, title, events, prepare, for_any_agent)


def require_on(scratch: Scratch, *keys: str) -> None:
    """Skip the promise if one of these settings is false or 0."""
    settings = scratch.original.settings
    for key in keys:
        if not settings[key]:
            raise SwitchedOff(f"`{key}` is {str(settings[key]).lower()} ({settings.origins[key]})")
