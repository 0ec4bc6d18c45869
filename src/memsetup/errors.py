"""The one error that users are meant to read."""


class SetupError(Exception):
    """A refusal. Its message gives the cause and the fix."""
