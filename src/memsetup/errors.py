"""The generator's refusals."""

from memhooks.api import MemError


class SetupError(MemError):
    """A refusal. Its message gives the cause and the fix."""
