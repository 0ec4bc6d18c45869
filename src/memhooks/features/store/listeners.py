"""The store's own part in a save, and when another feature shows stored text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.project import Project
    from memhooks.core.reversals import Reversals
    from memhooks.records.listening import PendingSave
    from memhooks.records.store import Store


def before_save(store: Store, saving: PendingSave) -> None:
    from memhooks.staleness.verifying import verify_save

    verify_save(store.project, saving)


def reversals_of(project: Project) -> Reversals:
    from memhooks.staleness.reversals import RecordReversals

    return RecordReversals(project)
