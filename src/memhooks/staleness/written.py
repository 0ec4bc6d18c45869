"""Saves are verified instead of logged."""


def note(*_: object) -> None:
    """Does nothing."""
