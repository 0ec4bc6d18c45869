"""Brings the index in line with the files."""

from __future__ import annotations

import os
import stat

from . import stamps
from .writer import Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .database import Database
    from .document import Document

    Load = Callable[[str], Document | None]


def sync_folders(database: Database, folders: list[str], load: Load, deep: bool) -> None:
    """Rescan the folders that changed (all of them if `deep`), and forget those not listed."""
    with Writer(database) as writer:
        # Read under the lock: another process may have done the work while we waited.
        known = database.folder_stamps()
        for folder in known.keys() - folders:
            writer.remove_folder(folder)
        for folder in folders:
            if deep or known.get(folder) != stamps.current_stamp(folder):
                _scan(database, writer, folder, load, known.get(folder))


def sync_files(database: Database, files: list[tuple[str, str]], load: Load) -> None:
    """Read these files again, each given as folder and name."""
    with Writer(database) as writer:
        for folder, name in files:
            _reload(writer, folder, name, load)


def sync_own_write(database: Database, folder: str, name: str, load: Load, before: str) -> None:
    """Take in one write, made when the folder's stamp was `before`."""
    after = stamps.settle(folder)
    with Writer(database) as writer:
        _reload(writer, folder, name, load)
        if database.folder_stamps()[folder] == before:
            writer.stamp_folder(writer.folder_id(folder), after)


def record_files(folder: str) -> dict[str, os.stat_result]:
    """The files that belong in the index, by name."""
    try:
        names = os.listdir(folder)
    except OSError:
        return {}
    prefix = os.path.join(folder, "")
    return {name: status for name in names if (status := _status(prefix, name))}


def read(load: Load, folder: str, name: str) -> Document | None:
    path = os.path.join(folder, name)
    try:
        return load(path)
    except Exception as error:
        # Left as it is, the caller's fault could be taken for damage to the index.
        raise RuntimeError(f"could not index {path}: {error!r}") from error


def _status(prefix: str, name: str) -> os.stat_result | None:
    if name.startswith(".") or not name.endswith(".json"):
        return None
    try:
        status = os.lstat(prefix + name)
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _scan(database: Database, writer: Writer, folder: str, load: Load, old: str | None) -> None:
    # Each stamp is taken before the read that it vouches for, so a change in between shows later.
    try:
        folder_stamp = stamps.stamp_to_keep(os.stat(folder))
    except OSError:
        folder_stamp = stamps.MISSING
    folder_id = writer.folder_id(folder)
    query = "SELECT name, stamp FROM files WHERE folder = ? ORDER BY id"
    rows = database.connection.execute(query, [folder_id])
    indexed = {os.fsdecode(name): stamp for name, stamp in rows}
    present = {name: stamps.stamp_to_keep(status) for name, status in record_files(folder).items()}
    # Removals go first and in order of id, since FTS5 flushes whenever an id goes backwards.
    for name, stamp in indexed.items():
        if stamp != stamps.UNSETTLED and stamp == present.get(name):
            del present[name]
        else:
            writer.remove(folder_id, name)
    for name in sorted(present):
        writer.add(folder_id, name, present[name], read(load, folder, name))
    if folder_stamp != old:
        writer.stamp_folder(folder_id, folder_stamp)


def _reload(writer: Writer, folder: str, name: str, load: Load) -> None:
    folder_id = writer.folder_id(folder)
    writer.remove(folder_id, name)
    status = _status(os.path.join(folder, ""), name)
    if status:
        writer.add(folder_id, name, stamps.stamp_to_keep(status), read(load, folder, name))
