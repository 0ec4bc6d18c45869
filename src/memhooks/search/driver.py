"""SQLite without the `sqlite3` package's wrapper, which imports `datetime` and `collections`.

They would cost each hook a third of a Python start, for date adapters that the index never uses.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
else:
    import _sqlite3 as sqlite3

__all__ = ["sqlite3"]
