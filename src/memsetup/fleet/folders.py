"""The folders that a command was given."""

from pathlib import Path


def distinct(folders: list[Path]) -> dict[Path, str]:
    """Each folder once, resolved, with the name that the user first gave it."""
    names: dict[Path, str] = {}
    for folder in folders:
        names.setdefault(folder.resolve(), str(folder))
    return names
