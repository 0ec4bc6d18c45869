"""Once a triaged draft is saved, the fact that it is closest to is settled."""

from __future__ import annotations

import re

from memhooks.core import files
from memhooks.core.errors import MemError
from memhooks.features.triage.batches import files_of
from memhooks.records.captures import settle
from memhooks.records.comparison import share_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.records.listening import PendingSave
    from memhooks.records.record import Record
    from memhooks.records.store import Store


def on_record_saved(store: Store, record: Record, draft_name: str) -> None:
    asked = re.match(r"triage-[0-9a-f]+-[a-z_]+", draft_name)
    if not asked:
        return
    for path in files_of(store.project, f"{asked[0]}.md"):
        noticed = re.findall(
            r"(?m)^NOTICED (\w{16}): (.*)", files.read_text(path, errors="replace")
        )
        if noticed:
            settle(store, [max(noticed, key=lambda fact: share_in(record, fact[1]))[0]])


def before_save(store: Store, saving: PendingSave) -> None:
    """Triage names the drafts that it asks for, so its settings hold whatever the model does."""
    if not saving.draft_name.startswith("triage-"):
        return
    keep_personal = store.settings["triage.keep_personal"]
    if saving.target:
        if keep_personal and not saving.target.private:
            raise MemError("triage.keep_personal is on: create a record with `supersedes` instead")
        return
    switch = f"categories.{saving.fields['category']}.auto_capture"
    if not store.settings[switch]:
        raise MemError(f"{switch} is off; nothing was saved")
    saving.system_fields["origin"] = "triage"
    if keep_personal:
        saving.private = saving.system_fields["unreviewed"] = True
