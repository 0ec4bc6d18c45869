"""`mem serve`."""

from __future__ import annotations

import sys

from memhooks.cli import Call, Commands


def register(commands: Commands) -> None:
    commands.add("serve", serve, "Offer the memory to an MCP client, on standard input and output.")


def serve(call: Call) -> None:
    from contextlib import redirect_stdout

    from memhooks.mcp.server import Server

    replies = sys.stdout.buffer
    with redirect_stdout(sys.stderr):  # A stray line among the replies would end the connection.
        Server(call.project).run(sys.stdin.buffer, replies)
