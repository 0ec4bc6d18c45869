"""Talking to Graphiti's MCP server. The only module that needs the `mcp` extra."""

import asyncio
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mcp import Client, MCPError
from mcp.types import CONNECTION_CLOSED, REQUEST_TIMEOUT, CallToolResult, TextContent

# The server only queues an episode, so a healthy one answers at once.
TIMEOUT_SECONDS = 20.0

# The SDK logs a traceback for each failure that it also raises.
logging.getLogger("mcp").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Failure:
    reason: str
    # Whether the server refused this one episode, and so may well take the next.
    is_refusal: bool


def send(
    url: str, episodes: list[dict[str, str]], on_accepted: Callable[[int], None]
) -> dict[int, Failure]:
    """Offer the episodes over one connection. Returns the failures, by position.

    `on_accepted` hears of each success at once, so a kill repeats at most one episode.
    """
    return asyncio.run(_send(url, episodes, on_accepted))


async def _send(
    url: str, episodes: list[dict[str, str]], on_accepted: Callable[[int], None]
) -> dict[int, Failure]:
    outcomes: dict[int, Failure | None] = {}
    unsent = Failure("the connection closed", is_refusal=False)
    try:
        # Graphiti speaks the handshake protocol, which later servers keep as well.
        async with Client(
            url, mode="legacy", read_timeout_seconds=TIMEOUT_SECONDS, validate_tool_results=False
        ) as client:
            for position, episode in enumerate(episodes):
                failure = await _add_memory(client, episode)
                if failure is None:
                    on_accepted(position)
                # Last: an episode that could not be struck off must not count as done.
                outcomes[position] = failure
    except Exception as error:  # The SDK lets its transport's errors through, in groups.
        unsent = Failure(_described(error), is_refusal=False)
    every = {position: outcomes.get(position, unsent) for position in range(len(episodes))}
    return {position: failure for position, failure in every.items() if failure}


async def _add_memory(client: Client, episode: dict[str, str]) -> Failure | None:
    try:
        result = await client.call_tool("add_memory", dict(episode))
    except MCPError as error:
        is_silence = error.code in (REQUEST_TIMEOUT, CONNECTION_CLOSED)
        return Failure(_described(error), is_refusal=not is_silence)
    reason = _error_in(result)
    return None if reason is None else Failure(f"the server said: {reason}", is_refusal=True)


def _error_in(result: CallToolResult) -> str | None:
    """Graphiti reports a failure as a normal result that holds `error`."""
    texts = [block.text for block in result.content if isinstance(block, TextContent)]
    if result.is_error:
        return " ".join(texts)
    for answer in (result.structured_content, *map(_parsed, texts)):
        # The SDK wraps the value of a tool that may return one of two types.
        answer = answer.get("result", answer) if isinstance(answer, dict) else None
        if isinstance(answer, dict) and answer.get("error") is not None:
            return str(answer["error"])
    return None


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _described(error: BaseException) -> str:
    while members := getattr(error, "exceptions", None):
        error = members[0]
    if isinstance(error, MCPError) and error.code == REQUEST_TIMEOUT:
        return f"no answer in {TIMEOUT_SECONDS:g} seconds"
    return f"{type(error).__name__}: {error}".removesuffix(": ")
