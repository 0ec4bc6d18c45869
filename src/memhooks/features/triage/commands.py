"""`mem triage` and `mem dismiss`."""

from __future__ import annotations

import os
import re

from memhooks.core import files
from memhooks.core.commands import Call, Commands
from memhooks.core.errors import MemError
from memhooks.features.triage.batches import files_of
from memhooks.records.captures import settle
from memhooks.records.store import Store
from memhooks.text.wording import counted


def register(commands: Commands) -> None:
    summary = "Print what the model was asked to save: the request NAME, or the newest."
    commands.add("triage", show_request, summary, "name?")
    summary = "Reject a lesson or a noticed fact, by its id or its key. It does not come back."
    commands.add("dismiss", dismiss, summary, "key+")


def show_request(call: Call) -> None:
    paths = [p for p in files_of(call.project, ".txt") if call.name in (None, files.stem(p))]
    if not paths:
        raise MemError("there is no such request. Triage keeps each one for a day.")
    text = files.read_text(max(paths, key=os.path.getmtime), errors="replace")
    call.show({"request": text}, text)


def dismiss(call: Call) -> None:
    store = Store(call.project)
    keys = [key for key in call.key if re.fullmatch("[0-9a-f]{16}", key)]
    captures = [store.find(name) for name in call.key if store.paths_of(name)]
    if wrong := set(call.key) - {*keys, *(each.id for each in captures if each.is_capture)}:
        raise MemError(f"{min(wrong)}: give a capture's id, or the KEY that the request gives")
    settle(store, [*keys, *(each.fact for each in captures)])
    call.show({"dismissed": call.key}, f"Dismissed {counted(len(call.key), 'fact')}.")
