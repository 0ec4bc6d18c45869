"""`mem transcript`: a session's conversation with no tool noise or secrets, a page at a time."""

from __future__ import annotations

from memhooks.core.commands import Call, Commands
from memhooks.core.errors import MemError
from memhooks.core.session import is_session_id
from memhooks.hosts import transcripts
from memhooks.text import secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.hosts.transcript import Message

# Under the 30,000 characters that a client's shell tool passes on whole.
PAGE_SIZE = 24_000
MESSAGE_LIMIT = 100_000


def register(commands: Commands) -> None:
    parser = commands.add("transcript", transcript, "Print a session's conversation.", "id?")
    parser.add_argument("--page", type=int, default=1, help="from 1")


def named_session(call: Call) -> str:
    session_id: str = call.id or call.session_id
    if not is_session_id(session_id):
        raise MemError("give a session id, which has only letters, digits and hyphens")
    return session_id


def transcript(call: Call) -> None:
    session_id = named_session(call)
    found = transcripts.find(call.project, session_id)
    if found is None:
        raise MemError(f"this project has no transcript of the session {session_id}")
    text, has_more = page(found.messages(), max(call.page, 1))
    if call.page < 1 or (call.page > 1 and not text):
        raise MemError(f"the transcript has no page {call.page}")
    call.show_stored({"text": text, "has_more": has_more}, text.rstrip(), "Nothing was said.")
    if not call.json:
        print(f"More follows: add --page {call.page + 1}" if has_more else "That is the last page.")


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
