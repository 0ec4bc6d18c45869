"""JSON-RPC on a stream, one message a line."""

from __future__ import annotations

import json
import re

from memhooks.core import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, BinaryIO

MESSAGE_LIMIT = 1_000_000
PARSE_ERROR, INVALID_REQUEST, UNKNOWN_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
UNSUPPORTED_VERSION = -32022
# Clients put a request's id before its parameters, or after them.
EDGE = 300
ID = rb'"id"\s*:\s*(-?\d{1,20}|"[\w .:-]*")\s*'
OTHER = rb'"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*'
ID_FIRST = rb"\s*\{\s*(?:" + OTHER + rb",\s*)*" + ID + rb","
ID_LAST = ID + rb"(?:,\s*" + OTHER + rb")*\}\s*\Z"


class RequestError(Exception):
    def __init__(
        self, code: int, message: str, request_id: object = None, data: object = None
    ) -> None:
        super().__init__(message)
        self.error = {"code": code, "message": message, **({"data": data} if data else {})}
        self.request_id = request_id

    def reply(self, request_id: object = None) -> dict[str, Any]:
        """Where the request's id is not known, MCP leaves it out; it allows no null."""
        known = self.request_id if request_id is None else request_id
        return {"jsonrpc": "2.0", **({} if known is None else {"id": known}), "error": self.error}


def read(stream: BinaryIO) -> Iterator[Any]:
    """Each message's value, or a RequestError in place of one that cannot be read."""
    while line := stream.readline(MESSAGE_LIMIT):
        if len(line) == MESSAGE_LIMIT and not line.endswith(b"\n"):
            end = line
            while not end.endswith(b"\n") and (more := stream.readline(MESSAGE_LIMIT)):
                end = end[-EDGE:] + more
            cause = f"A message may have at most {MESSAGE_LIMIT:,} bytes."
            yield RequestError(INVALID_REQUEST, cause, _id_in(line, end))
        elif line.strip():
            yield _parsed(line)


def write(stream: BinaryIO, message: object) -> None:
    stream.write(json.dumps(message, ensure_ascii=False).encode(errors="replace") + b"\n")
    stream.flush()


def _parsed(line: bytes) -> Any:
    try:
        return quick_json.loads(line.decode("utf-8-sig"))
    except ValueError as error:
        return RequestError(PARSE_ERROR, f"Not JSON in UTF-8: {error}")
    except RecursionError:
        return RequestError(INVALID_REQUEST, "It is nested too deeply.", _id_in(line, line))


def _id_in(start: bytes, end: bytes) -> object:
    """The id of a request that was not parsed: without it, its sender would wait for ever."""
    found = re.match(ID_FIRST, start[:EDGE]) or re.search(ID_LAST, end[-EDGE:])
    if not found:
        return None
    return found[1].strip(b'"').decode() if found[1].startswith(b'"') else int(found[1])
