"""The runtime's own data files, which are sections of the runtime file in a repository."""

from __future__ import annotations

import os

from memhooks.core import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PACKAGE = os.path.dirname(os.path.dirname(__file__))


def read_text(path: str) -> str:
    """`path` is from the package's top, as in `core/settings.schema.json`."""
    loader: Any = __spec__.loader
    return str(loader.get_data(f"{PACKAGE}/{path}").decode())


def read_json(path: str) -> Any:
    return quick_json.loads(read_text(path))
