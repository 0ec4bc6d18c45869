"""How other features take part in a save, without the store knowing them.

A feature that has `listens: [RecordSaved]` in the catalogue defines any of these in its
`listeners` module:

    before_save(store, saving)                  may change `saving`, or refuse with MemError
    on_record_saved(store, record, draft_name)  a record was created, updated or shared
    on_status_changed(store, record)            it was retired, superseded, archived or restored

Only `on_record_saved` may take the store's lock: the others can run while it is held.
"""

from __future__ import annotations

from memhooks.core.errors import MemError
from memhooks.core.project import feature_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from memhooks.records.record import Record
    from memhooks.records.store import Store


class PendingSave:
    """A save that is about to happen. `fields` are valid, and `target` is the record to update."""

    def __init__(
        self,
        fields: dict[str, Any],
        system_fields: dict[str, Any],
        draft_name: str,
        private: bool,
        target: Record | None = None,
    ) -> None:
        self.fields = fields
        # Those that only the runtime sets, such as `origin`.
        self.system_fields = system_fields
        self.draft_name = draft_name
        self.private = private
        self.target = target
        # Lines to tell the model about a new record.
        self.remarks: list[str] = []
        self.warnings: list[str] = []


def vet(store: Store, saving: PendingSave) -> None:
    for _, listener in _listeners(store, "before_save"):
        listener(store, saving)


def announce(store: Store, name: str, *arguments: object) -> None:
    """The record is safe by now, so another feature's failure is only a warning."""
    for feature, listener in _listeners(store, name):
        try:
            listener(store, *arguments)
        except (OSError, MemError) as error:
            store.problems.append(f"{feature}: {error}")


def _listeners(store: Store, name: str) -> Iterator[tuple[str, Callable[..., None]]]:
    for feature in store.project.handlers("RecordSaved"):
        if listener := getattr(feature_module(feature, "listeners"), name, None):
            yield feature, listener
