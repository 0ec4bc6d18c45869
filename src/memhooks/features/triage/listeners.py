"""Once a triaged draft is saved, the fact that it is closest to is settled."""

from __future__ import annotations

import os
import re

from memhooks.core import files
from memhooks.features.capture.known import settle
from memhooks.features.capture.sameness import share_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.features.store.record import Record
    from memhooks.features.store.store import Store


def on_record_saved(store: Store, record: Record, draft_name: str) -> None:
    asked = re.match(r"triage-[0-9a-f]+-[a-z_]+", draft_name)
    if not asked:
        return
    paths = [os.path.join(folder, f"{asked[0]}.md") for folder in store.project.draft_folders()]
    if path := next(filter(os.path.exists, paths), None):
        noticed = re.findall(r"(?m)^NOTICED (\w{16}): (.*)", files.read_text(path))
        if noticed:
            settle(store, [max(noticed, key=lambda fact: share_in(record, fact[1]))[0]])
