"""A conversation as every client's transcript gives it, and reading one that has a line each."""

from __future__ import annotations

import os

from memhooks.core import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, BinaryIO

    from memhooks.core.event import ToolKind

    Parse = Callable[[bytes], "Message | None"]

# A longer line is an image or a dump. Parsing it would cost several times its size in memory.
LINE_LIMIT = 4_000_000
CHUNK = 65536
# However much is new, one stop reads no more than this.
READ_LIMIT = 32_000_000
PROMPTS_WHEN_LATE = 5
# How Claude Code marks a long paste, which is the third group. The end repeats the start's id.
MARKED_PASTE = r"(?s)<((?:pasted|system)[\w-]*)( [^>]{0,99}|)>(.*?(?=</\1\2>)|.*(?=</\1)|.*)[^>]*>?"
# A turn that starts so only stores or repeats memory, and teaches nothing new.
OUR_COMMANDS = (
    *("/checkpoint", "/memory:", "/memsetup:", "/prime", "/recall", "/remember"),
    *("/summarize", "/synthesize", "/tag-core"),
)


class Use:
    """A tool call. `target` is its command, or the path of its file."""

    def __init__(
        self, call_id: str, kind: ToolKind, target: str, name: str = "", new_text: str = ""
    ) -> None:
        self.call_id = call_id
        self.kind = kind
        self.target = target
        self.name = name
        self.new_text = new_text


class Outcome:
    """What a tool call gave."""

    # What the person typed while rejecting the call, or in answer to it.
    said = ""
    # Whether only the result's text claims that, and no mark of the client's.
    is_hearsay = False

    def __init__(self, call_id: str, failed: bool, output: str) -> None:
        self.call_id = call_id
        self.failed = failed
        self.output = output


class Message:
    """`role` is user or assistant. `text` is empty where the client or a hook wrote all of it."""

    # The text of a compaction's summary.
    summary = ""
    branch = ""
    # Its id, in a client that writes a message more than once.
    key = ""

    def __init__(self, role: str, text: str, cwd: str = "", time: str = "") -> None:
        self.role = role
        self.text = text
        self.cwd = cwd
        # In ISO 8601, where the client gives it.
        self.time = time
        self.uses: list[Use] = []
        self.results: list[Outcome] = []


class Opening:
    """What the first lines of a transcript say of its session."""

    def __init__(
        self, session_id: str, cwd: str, started: str, is_scripted: bool = False, provider: str = ""
    ) -> None:
        self.session_id = session_id
        self.cwd = cwd
        self.started = started
        # A program or another agent wrote its prompts.
        self.is_scripted = is_scripted
        # The name of the model's provider, in a client that has several.
        self.provider = provider


def entry_of(line: bytes, mark: bytes) -> dict[str, Any]:
    """A line's object; empty if it is damaged, or lacks a mark that is quick to look for."""
    if len(line) > LINE_LIMIT or mark not in line:
        return {}
    try:
        entry = quick_json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}


def items_at(entry: Any, key: str) -> list[Any]:
    items = entry.get(key) if isinstance(entry, dict) else None
    return items if isinstance(items, list) else []


def read_all(path: str, parse: Parse, wanted: Callable[[bytes], bool] = bool) -> Iterator[Message]:
    with open(path, "rb") as file:
        # The pieces of an over-long line are not JSON, so they are skipped like any damage.
        for line in iter(lambda: file.readline(LINE_LIMIT), b""):
            if wanted(line) and (message := parse(line)):
                yield message


def read_tail(path: str, cursor: int, limit: int, parse: Parse) -> tuple[list[Message], int]:
    """The newest messages after the cursor, `limit` of them with text, and the next cursor."""
    messages: list[Message] = []
    with open(path, "rb") as file:
        end = file.seek(0, os.SEEK_END)
        # So far behind, we came late to a long session: its past is not news.
        most_prompts = PROMPTS_WHEN_LATE if end - cursor > READ_LIMIT else limit
        prompts = 0
        start = max(cursor if cursor <= end else 0, end - READ_LIMIT)
        for position, line in enumerate(_lines_backwards(file, start, end)):
            message = parse(line)
            if not message:
                end -= len(line) if position == 0 else 0  # Half written: read at the next stop.
                continue
            is_prompt = message.role == "user" and bool(message.text)
            # However long the newest turn, what the user said in it counts.
            if limit > 0 or is_prompt:
                messages.append(message)
            limit -= bool(message.text)
            prompts += is_prompt
            if prompts >= most_prompts or (prompts and limit <= 0):
                break
    return messages[::-1], end


def _lines_backwards(file: BinaryIO, start: int, end: int) -> Iterator[bytes]:
    """First what follows the last newline, then each line. An over-long one comes out empty."""
    pieces: list[bytes] = []
    while end > start:
        size = min(CHUNK, end - start)
        end = file.seek(end - size)
        first, *later = file.read(size).split(b"\n")
        for part in reversed(later):
            yield _joined([*pieces, part])
            pieces = []
        if len(pieces) * CHUNK <= LINE_LIMIT + 2 * CHUNK:
            pieces.append(first)
    yield _joined(pieces)


def _joined(pieces: list[bytes]) -> bytes:
    return b"".join(reversed(pieces)) if sum(map(len, pieces)) <= LINE_LIMIT else b""
