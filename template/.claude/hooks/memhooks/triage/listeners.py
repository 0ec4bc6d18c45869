"""Once a triaged draft is saved, the facts that it was asked for are settled."""

from __future__ import annotations

import os
import re

from memhooks import files
from memhooks.capture.known import settle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.store.record import Record
    from memhooks.store.store import Store


def on_record_saved(store: Store, record: Record, draft_name: str) -> None:
    if asked := re.match(r"triage-[0-9a-f]+-[a-z_]+", draft_name):
        context_file = store.project.local("drafts", f"{asked[0]}.md")
        if os.path.exists(context_file):
            settle(store, re.findall("[0-9a-f]{16}", files.read_lines(context_file)[0]))
