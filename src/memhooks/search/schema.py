"""Creates the index's tables, and removes an index that is beyond use."""

from __future__ import annotations

import os

from .driver import sqlite3

# Raise it when the tables or the terms of a text change: older indexes then rebuild themselves.
FORMAT = 10
# Each of these corpora has its own tables of terms.
KINDS = ("records", "documents")
_TABLES = (
    "CREATE TABLE folders (id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp BLOB)",
    # A bad file has a row too, with no key, so that it is not read again until it changes.
    # A long file has one more row for each entry, with its line.
    """CREATE TABLE files (id INTEGER PRIMARY KEY, folder INTEGER, name BLOB, stamp TEXT,
        key BLOB, group_name BLOB, weight REAL, modified REAL, is_active INTEGER,
        line INTEGER, UNIQUE (folder, name, line))""",
    "CREATE INDEX files_by_age ON files (is_active, group_name, modified)",
    "CREATE INDEX files_by_key ON files (key)",
    # The rest cover active documents only.
    "CREATE TABLE texts (id INTEGER PRIMARY KEY, kind TEXT, title TEXT, tags TEXT, body TEXT)",
    "CREATE TABLE cards (id INTEGER PRIMARY KEY, card BLOB, passages BLOB)",
    """CREATE TABLE pointers (key BLOB, id INTEGER, kind TEXT, target BLOB,
        PRIMARY KEY (key, kind, id, target)) WITHOUT ROWID""",
    "CREATE INDEX pointers_by_id ON pointers (id)",
    """CREATE TABLE groups (name BLOB, kind TEXT, documents INTEGER, length INTEGER,
        PRIMARY KEY (name, kind)) WITHOUT ROWID""",
    *(
        f"CREATE TABLE {kind}_terms (term TEXT PRIMARY KEY, documents INTEGER) WITHOUT ROWID"
        for kind in KINDS
    ),
)
# The text arrives as terms, and this tokenizer leaves every one of them whole.
_FTS_TABLES = [
    f"CREATE VIRTUAL TABLE {kind}_matches USING fts5(title, tags, body, content='', tokenize=ascii)"
    for kind in KINDS
]


class OutdatedError(sqlite3.DatabaseError):
    """The file was made by another version, or for the other way of matching."""


def version_number(has_fts: bool) -> int:
    return 2 * FORMAT + has_fts


def prepare(connection: sqlite3.Connection, use_fts: bool) -> bool:
    """Create the tables unless they are there, and tell whether they use FTS5."""
    if _version(connection) == version_number(use_fts):
        return use_fts
    has_fts = use_fts and fts_is_available()
    if _version(connection) == version_number(has_fts):
        return has_fts
    begin_writing(connection)
    with connection:
        # Another process may have made them while we waited.
        if _version(connection) != version_number(has_fts):
            if connection.execute("SELECT 1 FROM sqlite_master").fetchall():
                raise OutdatedError("the index is of another version")
            for statement in (*_TABLES, *_FTS_TABLES) if has_fts else _TABLES:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {version_number(has_fts)}")
    return has_fts


def begin_writing(connection: sqlite3.Connection) -> None:
    # The journal alone survives a kill. What a power cut damages is rebuilt from the records.
    connection.execute("PRAGMA synchronous = OFF")
    # Spilling would lock readers out long before the commit.
    connection.execute("PRAGMA cache_spill = OFF")
    connection.execute("BEGIN IMMEDIATE")


def fts_is_available() -> bool:
    connection = sqlite3.connect(":memory:")
    try:
        connection.execute(_FTS_TABLES[0])
    except sqlite3.OperationalError:
        return False
    finally:
        connection.close()
    return True


def discard(path: str) -> None:
    import contextlib

    for suffix in ("-journal", "-wal", "-shm", ""):
        with contextlib.suppress(OSError):
            os.unlink(path + suffix)


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
