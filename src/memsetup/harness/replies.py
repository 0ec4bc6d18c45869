"""What the scripted model can answer, and its wire format."""

import json
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from memsetup.harness.request import Request


@dataclass(frozen=True)
class Say:
    """A block of text."""

    text: str


@dataclass(frozen=True)
class Full(Say):
    """Text that fills the context, so that a client with no /compact of its own compacts."""


@dataclass(frozen=True)
class Call:
    """A call of one of the client's tools."""

    tool: str
    input: dict[str, Any]


Block: TypeAlias = Say | Call
Step: TypeAlias = Block | Sequence[Block] | Callable[[Request], "Step"]


def blocks_of(step: Step, request: Request) -> list[Block]:
    while callable(step):
        step = step(request)
    return [step] if isinstance(step, Say | Call) else list(step)


def event_stream(blocks: list[Block], model: str) -> str:
    """One assistant message, as the Messages API's server-sent events."""
    return "".join(
        f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(blocks, model)
    )


def _events(blocks: list[Block], model: str) -> Iterator[dict[str, Any]]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    yield {
        "type": "message_start",
        "message": {
            "id": f"msg_{uuid.uuid4().hex}",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [],
            "stop_reason": None,
            "usage": usage,
        },
    }
    for index, block in enumerate(blocks):
        start, delta = _start_and_delta(block)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reason = "tool_use" if any(isinstance(block, Call) for block in blocks) else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _start_and_delta(block: Block) -> tuple[dict[str, Any], dict[str, Any]]:
    if isinstance(block, Say):
        return {"type": "text", "text": ""}, {"type": "text_delta", "text": block.text}
    return (
        {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": block.tool, "input": {}},
        {"type": "input_json_delta", "partial_json": json.dumps(block.input)},
    )
