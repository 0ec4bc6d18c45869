"""A module for each client. Nothing else knows a client's input, replies, tools or transcripts."""

from __future__ import annotations

from memhooks.hosts.claude import ClaudeCode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.hosts.host import Host


def host_of_hook(arguments: list[str], raw: bytes = b"") -> Host:
    """The client that runs `mem hook ARGUMENTS` with this input."""
    return ClaudeCode(in_background="async" in arguments)


def host_of_shell() -> Host:
    """The client whose model runs this `mem` command."""
    return ClaudeCode()
