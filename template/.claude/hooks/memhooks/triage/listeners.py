"""Once a triaged draft is saved, the fact that it is closest to is settled."""

from __future__ import annotations

import os
import re

from memhooks import files
from memhooks.capture.known import settle
from memhooks.capture.sameness import share_in
from memhooks.toolkit.drafts import draft_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.store.record import Record
    from memhooks.store.store import Store


def on_record_saved(store: Store, record: Record, draft_name: str) -> None:
    asked = re.match(r"triage-[0-9a-f]+-[a-z_]+", draft_name)
    if not asked:
        return
    paths = [os.path.join(folder, f"{asked[0]}.md") for folder in draft_folders(store.project)]
    if path := next(filter(os.path.exists, paths), None):
        noticed = re.findall(r"(?m)^NOTICED (\w{16}): (.*)", files.read_text(path))
        if noticed:
            settle(store, [max(noticed, key=lambda fact: share_in(record, fact[1]))[0]])
