"""A session's conversation, for a summariser: no tool noise, no secrets, a page at a time."""

from __future__ import annotations

from memhooks.text import secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.hosts.transcript import Message

# Under the 30,000 characters that a client's shell tool passes on whole.
PAGE_SIZE = 24_000
MESSAGE_LIMIT = 100_000


def page(messages: Iterator[Message], wanted: int) -> tuple[str, bool]:
    """One page, counted from 1, and whether more follows."""
    start, end = (wanted - 1) * PAGE_SIZE, wanted * PAGE_SIZE
    parts, position = [], 0
    for paragraph in _paragraphs(messages):
        if position + len(paragraph) > start:
            parts.append(paragraph[max(start - position, 0) : end - position])
        position += len(paragraph)
        if position > end:
            break
    return "".join(parts), position > end


def _paragraphs(messages: Iterator[Message]) -> Iterator[str]:
    for message in messages:
        if message.text:
            text = secrets.mask(message.text[: MESSAGE_LIMIT + 10_000])
            cut = " [cut for length]" if len(text) > MESSAGE_LIMIT else ""
            yield f"{message.role.upper()}: {text[:MESSAGE_LIMIT]}{cut}\n\n"
        for use in message.uses:
            if use.kind in ("write", "edit"):
                yield secrets.mask(f"(edited {use.target[:300]})\n\n")
