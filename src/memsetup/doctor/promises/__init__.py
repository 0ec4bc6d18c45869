"""What each feature promises. A new feature adds a module, and names it here."""

from memsetup.doctor.promises import (
    access,
    automation,
    checkpoints,
    guardian,
    learning,
    reach,
    sessions,
    store,
    summaries,
    triage,
)
from memsetup.doctor.promises.promise import Promise

_MODULES = (
    learning,
    guardian,
    access,
    sessions,
    checkpoints,
    summaries,
    store,
    triage,
    automation,
    reach,
)

PROMISES = [
    value for module in _MODULES for value in vars(module).values() if isinstance(value, Promise)
]
