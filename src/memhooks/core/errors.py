"""The one error that people and models are meant to read."""


class MemError(Exception):
    """A refusal. Its message names the file and the cause."""
