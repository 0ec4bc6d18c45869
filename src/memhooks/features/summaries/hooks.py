"""Loads master.md at the start of each context."""

from __future__ import annotations

import os

from memhooks.core.budget import clipped
from memhooks.core.event import Context, Event
from memhooks.core.reversals import reversals_of
from memhooks.features.summaries.master import Master
from memhooks.text.wording import age

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Outputs


def on_session_start(event: Event) -> Outputs:
    budget = event.settings["summaries.master_budget"]
    if not budget:
        return
    master = Master(event.project)
    if text := master.for_model(reversals_of(event.project), budget):
        shown = clipped(text, budget)
        changed = age(os.path.getmtime(master.path))
        rest = "" if shown == text else " This is its start; `mem recall` prints it all."
        introduction = f"The team's memory, _memory/master.md (changed here {changed}).{rest}"
        yield Context("master.md", introduction, stored=shown, source="`mem recall`")


HANDLERS = {"SessionStart": on_session_start}
