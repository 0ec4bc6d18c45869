"""A scripted model that serves a client on loopback."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from memsetup.harness.replies import Block, Say, Step, blocks_of, event_stream
from memsetup.harness.request import Request

SUMMARY = "<summary>The conversation so far.</summary>"


class ScriptedModel:
    """Answers each request from the script, and keeps them all."""

    def __init__(
        self,
        script: Iterable[Step],
        subagent: Callable[[Request], Step] | None,
        default_reply: str,
    ) -> None:
        self.requests: list[Request] = []
        self.script_errors: list[Exception] = []
        self._script = iter(script)
        self._subagent = subagent
        self._default = Say(default_reply)

    def answer(self, request: Request) -> list[Block]:
        self.requests.append(request)
        try:
            return blocks_of(self._next_step(request), request)
        except Exception as error:
            # Kept for the caller's thread: here it would only make the client retry.
            self.script_errors.append(error)
            return [self._default]

    def _next_step(self, request: Request) -> Step:
        is_learning = "PERSON" in request.latest and not request.tools
        if (request.kind == "subagent" or is_learning) and self._subagent:
            return self._subagent
        if request.kind == "main":
            return next(self._script, self._default)
        return Say(SUMMARY if request.kind == "compaction" else "Done.")


class Wire:
    """A model's API. This one is Anthropic's Messages API."""

    def request(self, path: str, body: dict[str, Any]) -> Request | None:
        """None where the client only wants its tokens counted."""
        return Request(body) if path == "/v1/messages" else None

    def response(self, blocks: list[Block], request: Request) -> tuple[str, str]:
        """The content type and the content."""
        return "text/event-stream", event_stream(blocks, request.model)

    def token_count(self, size: int) -> dict[str, int]:
        return {"input_tokens": size // 4}


MESSAGES = Wire()


@contextmanager
def serve(model: ScriptedModel, wire: Wire = MESSAGES) -> Iterator[str]:
    """Serve `model` on a free port, and give its URL. Raises what its script raised."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if request := wire.request(urlsplit(self.path).path, json.loads(body)):
                self._send(*wire.response(model.answer(request), request))
            else:
                self._send("application/json", json.dumps(wire.token_count(len(body))))

        def _send(self, content_type: str, text: str) -> None:
            data = text.encode()
            # The client hangs up on a background agent's request when it exits.
            with suppress(ConnectionError):
                self.send_response(200)
                self.send_header("Content-Type", content_type)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
    if model.script_errors:
        raise model.script_errors[0]
