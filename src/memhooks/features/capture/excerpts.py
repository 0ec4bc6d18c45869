"""The conversation around a fact: all that a drafter and a verifier get to see."""

from __future__ import annotations

from memhooks.text.secrets import mask
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.detection.exchange import Exchange

MESSAGE_KEPT = 3000
CALLS_KEPT = 15


def around(exchanges: list[Exchange], excerpt: str) -> str:
    return "\n\n".join(_retold(exchange, excerpt) for exchange in exchanges)


def _retold(exchange: Exchange, excerpt: str) -> str:
    lines = [f"USER: {_window(exchange.prompt, excerpt)}"] if exchange.prompt else []
    for call in [call for call in exchange.calls if call.target][-CALLS_KEPT:]:
        failure = f" FAILED: {one_line(mask(call.output), 300)}" if call.failed else ""
        lines.append(f"({call.kind} {one_line(mask(call.target), 150)}{failure})")
    return "\n".join([*lines, f"ASSISTANT: {_window(exchange.reply, excerpt)}"])


def _window(message: str, excerpt: str) -> str:
    """A long message's part around the excerpt; failing that, its two ends."""
    text, room = mask(message).strip(), MESSAGE_KEPT
    if len(text) <= room:
        return text
    position = text.find(excerpt[:40]) if excerpt else -1
    if position < 0:
        return f"{text[: room // 2]} […] {text[-room // 2 :]}"
    start = max(position - room // 2, 0)
    return f"[…] {text[start : start + room]} […]"
