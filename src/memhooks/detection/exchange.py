"""One turn of a conversation, as the detector sees it."""

from __future__ import annotations


class ToolCall:
    """A tool's use: `target` is its command or file path, `output` the start of its result."""

    __slots__ = ("failed", "kind", "output", "target")

    def __init__(self, kind: str, target: str, failed: bool, output: str) -> None:
        self.kind = kind
        self.target = target
        self.failed = failed
        self.output = output


class Exchange:
    """What the user typed, what the assistant wrote back, and the tools that it used."""

    __slots__ = ("calls", "closing", "prompt", "reply")

    def __init__(self, prompt: str, reply: str, calls: list[ToolCall]) -> None:
        self.prompt = prompt
        self.reply = reply
        self.calls = calls
        # The reply's last message. Those before it told of work in progress.
        self.closing = reply
