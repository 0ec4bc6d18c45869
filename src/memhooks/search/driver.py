"""SQLite without the imports that come with it, which would cost each hook half a Python start.

The `sqlite3` package imports `datetime` for adapters that the index never uses. Since Python 3.11
its C module imports `functools` for `lru_cache` alone, so it is lent one of the same C parts.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
elif "functools" in sys.modules:
    import _sqlite3 as sqlite3
else:
    from _functools import _lru_cache_wrapper

    lent = sys.modules["functools"] = type(sys)("functools")
    lent.lru_cache = lambda size: lambda function: _lru_cache_wrapper(function, size, False, tuple)
    try:
        import _sqlite3 as sqlite3
    finally:
        del sys.modules["functools"]

__all__ = ["sqlite3"]
