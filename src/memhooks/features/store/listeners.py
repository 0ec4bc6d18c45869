"""The store's own part in a save."""

from __future__ import annotations

from memhooks.staleness.verifying import verify_save

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.records.listening import PendingSave
    from memhooks.records.store import Store


def before_save(store: Store, saving: PendingSave) -> None:
    verify_save(store.project, saving)
