"""A stand-in for Graphiti's MCP server: the contract of two tools, on the official SDK."""

import re
import socket
import threading
import time

import anyio
import uvicorn
from mcp.server.mcpserver import MCPServer
from starlette.responses import PlainTextResponse
from typing_extensions import TypedDict


class Queued(TypedDict):
    message: str


class Refused(TypedDict):
    error: str


def wait_for(condition):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class FakeGraphiti:
    """Holds its port from the start, and refuses connections until `start`."""

    def __init__(self):
        self.socket = socket.socket()
        self.socket.bind(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}/mcp/"
        self.offered = []
        self.episodes = []
        self.sessions = 0
        self.logins = []
        # Called with a request's headers: an HTTP status to answer with, or None to serve it.
        self.gate = lambda headers: None
        # Called with each episode: None takes it, "stall" holds it, other text refuses it.
        self.react = lambda episode: None
        self.release = threading.Event()
        self._thread = None

    @property
    def names(self):
        return [episode["name"] for episode in self.episodes]

    def start(self):
        server = MCPServer("Graphiti stand-in", log_level="CRITICAL")
        server.tool()(self.add_memory)
        server.tool()(self.search_memory_facts)
        app = server.streamable_http_app()

        async def counting(scope, receive, send):
            # The SDK serves /mcp, and redirects Graphiti's documented /mcp/ there.
            if scope.get("path") == "/mcp" and b"mcp-session-id" not in dict(scope["headers"]):
                self.sessions += 1
            if scope["type"] == "http":
                headers = {name.decode(): value.decode() for name, value in scope["headers"]}
                self.logins.append(headers.get("authorization"))
                if status := self.gate(headers):
                    return await PlainTextResponse("No.", status)(scope, receive, send)
            return await app(scope, receive, send)

        config = uvicorn.Config(counting, log_level="critical", timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([self.socket],), daemon=True)
        self._thread.start()
        wait_for(lambda: self._server.started)

    def stop(self):
        self.release.set()
        if self._thread:
            self._server.should_exit = True
            self._thread.join()
        self.socket.close()

    async def search_memory_facts(self, query: str, group_ids: list[str] | None = None) -> str:
        groups = ["main"] if group_ids is None else group_ids
        found = (e for e in self.episodes if e["group_id"] in groups and query in e["episode_body"])
        return "Found: " + ", ".join(episode["name"] for episode in found)

    async def add_memory(
        self,
        name: str,
        episode_body: str,
        group_id: str | None = None,
        source: str = "text",
        source_description: str = "",
        uuid: str | None = None,
        reference_time: str | None = None,
    ) -> Queued | Refused:
        episode = {
            "name": name,
            "episode_body": episode_body,
            "group_id": group_id,
            "source": source,
            "source_description": source_description,
            "reference_time": reference_time,
        }
        self.offered.append(name)
        reaction = self.react(episode)
        if reaction == "stall":
            while not self.release.is_set():
                await anyio.sleep(0.02)
        elif reaction:
            return {"error": reaction}
        if not re.fullmatch(r"[a-zA-Z0-9_-]+", group_id or ""):
            return {"error": "invalid group_id"}
        if uuid is None:  # With one, Graphiti reports success and drops the episode.
            self.episodes.append(episode)
        return {"message": f"{name} is queued"}
