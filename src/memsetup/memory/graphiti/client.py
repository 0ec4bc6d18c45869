"""Talking to Graphiti's MCP server. The only module that needs the `mcp` extra."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CONNECTION_CLOSED, REQUEST_TIMEOUT, CallToolResult, TextContent

from memhooks.api import HEADER_VARIABLE, PERSONAL_FILE

# The server only queues an episode, so a healthy one answers at once.
TIMEOUT_SECONDS = 20.0

# The SDK logs a traceback for each failure that it also raises.
logging.getLogger("mcp").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Failure:
    reason: str
    # Whether the server refused this one episode, and so may well take the next.
    is_refusal: bool


@dataclass
class Server:
    url: str
    headers: dict[str, str] = field(repr=False)
    # The SDK reports every HTTP error in the same words, so the status is noted as it passes.
    last_status: int = 0

    async def note_status(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self.last_status = response.status_code

    def described(self, error: BaseException) -> str:
        while members := getattr(error, "exceptions", None):
            error = members[0]
        if isinstance(error, MCPError) and error.code == REQUEST_TIMEOUT:
            return f"no answer in {TIMEOUT_SECONDS:g} seconds"
        if self.last_status >= 400:
            return f"HTTP {self.last_status}: {self._cause()}"
        return f"{type(error).__name__}: {error}".removesuffix(": ")

    def _cause(self) -> str:
        where = f"{HEADER_VARIABLE}, or graphiti.header in {PERSONAL_FILE},"
        if self.last_status in (401, 403) and self.headers:
            return f"the server refused your header. Check {where} and the token's rights"
        if self.last_status in (401, 403):
            return f"the server wants a login. Set {where} to `Authorization: Bearer TOKEN`"
        if self.last_status == 421:
            return (
                f"the server does not know the host name {httpx2.URL(self.url).host}. Graphiti "
                "answers only to localhost: have its proxy send `Host: localhost:8000` and end the "
                "URL in /mcp with no slash, or reach it through a tunnel"
            )
        if self.last_status in (404, 405):
            return "no MCP server is at this path. Graphiti's URL usually ends in /mcp/"
        return "the server failed. Its log says why"


def send(
    server: Server, episodes: list[dict[str, str]], on_accepted: Callable[[int], None]
) -> dict[int, Failure]:
    """Offer the episodes over one connection. Returns the failures, by position.

    `on_accepted` hears of each success at once, so a kill repeats at most one episode.
    """
    return asyncio.run(_send(server, episodes, on_accepted))


@asynccontextmanager
async def connect(server: Server) -> AsyncIterator[Client]:
    """The SDK follows no redirect to another origin, so the headers reach this server alone."""
    http = httpx2.AsyncClient(
        headers=server.headers,
        timeout=httpx2.Timeout(TIMEOUT_SECONDS, read=None),
        event_hooks={"response": [server.note_status]},
    )
    # Graphiti speaks the handshake protocol, which later servers keep as well.
    client = Client(
        streamable_http_client(server.url, http_client=http),
        mode="legacy",
        read_timeout_seconds=TIMEOUT_SECONDS,
        validate_tool_results=False,
    )
    async with http, client:
        yield client


async def _send(
    server: Server, episodes: list[dict[str, str]], on_accepted: Callable[[int], None]
) -> dict[int, Failure]:
    outcomes: dict[int, Failure | None] = {}
    unsent = Failure("the connection closed", is_refusal=False)
    try:
        async with connect(server) as client:
            for position, episode in enumerate(episodes):
                failure = await _add_memory(server, client, episode)
                if failure is None:
                    on_accepted(position)
                # Last: an episode that could not be struck off must not count as done.
                outcomes[position] = failure
    except Exception as error:  # The SDK lets its transport's errors through, in groups.
        unsent = Failure(server.described(error), is_refusal=False)
    every = {position: outcomes.get(position, unsent) for position in range(len(episodes))}
    return {position: failure for position, failure in every.items() if failure}


async def _add_memory(server: Server, client: Client, episode: dict[str, str]) -> Failure | None:
    try:
        result = await client.call_tool("add_memory", dict(episode))
    except MCPError as error:
        is_silence = error.code in (REQUEST_TIMEOUT, CONNECTION_CLOSED)
        return Failure(server.described(error), is_refusal=not is_silence)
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
