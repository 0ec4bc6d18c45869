"""Finding and reading the conversations that clients keep, whichever client wrote them."""

from __future__ import annotations

import os
import sys

from memhooks.core.errors import MemError
from memhooks.hosts.transcript import LINE_LIMIT, Opening, read_all, read_tail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from memhooks.core.project import Project
    from memhooks.hosts.transcript import Message

# Those that keep their transcripts. OpenCode has a database, and lends a hook a copy.
CLIENTS = ("claude", "codex", "copilot", "gemini")
OPENING_LINES = 200


class Transcript(Opening):
    """One session's file. That of a client which we cannot read has no messages."""

    def __init__(self, client: str, path: str, opening: Opening | None = None) -> None:
        super().__init__(**vars(opening or Opening("", "", "")))
        self.client = client
        self.path = path

    def messages(self) -> Iterator[Message]:
        reader = _reader(self.client)
        return _each_once(read_all(self.path, reader.parse) if reader else ())

    def speech(self) -> Iterator[Message]:
        """Quicker than `messages`, as it may leave out tool calls and their results."""
        reader = _reader(self.client)
        if not hasattr(reader, "is_speech"):
            return self.messages()
        return _each_once(read_all(self.path, reader.parse, reader.is_speech))

    def newest(self, cursor: int, limit: int) -> tuple[list[Message], int]:
        """The newest messages after a cursor, `limit` of them with text, and the next cursor."""
        reader = _reader(self.client)
        messages, end = read_tail(self.path, cursor, limit, reader.parse) if reader else ([], 0)
        return list(_each_once(messages)), end


def of_project(project: Project) -> list[Transcript]:
    """This project's sessions on this machine, in all its worktrees, oldest first."""
    import functools
    import glob

    is_ours = functools.cache(project.shares_repository_with)
    found = []
    for client in filter(_reader, CLIENTS):
        folder, pattern = _reader(client).place()
        for path in glob.glob(os.path.join(glob.escape(folder), pattern)):
            transcript = None if os.path.islink(path) else opened(path, [client])
            # The name of a client's folder is ambiguous, so the session's own word decides.
            if transcript and transcript.cwd and is_ours(transcript.cwd):
                found.append(transcript)
    return _longest_copies(found)


def find(project: Project, session_id: str) -> Transcript | None:
    return next((each for each in of_project(project) if each.session_id == session_id), None)


def at(paths: list[str]) -> list[Transcript]:
    """The transcripts in these files and folders, oldest first. A named file must be one."""
    found = []
    for path in paths:
        if not os.path.exists(path):
            raise MemError(f"{path}: no such file or folder")
        below = (os.path.join(top, name) for top, _, names in os.walk(path) for name in names)
        named = [each for each in below if each.lower().endswith(".jsonl")] or [path]
        transcripts = list(filter(None, map(opened, named)))
        if not transcripts:
            raise MemError(f"{path}: holds no transcript of Claude Code, Codex, Copilot or Gemini")
        found += transcripts
    return _longest_copies(found)


def opened(path: str, clients: Iterable[str] = (*CLIENTS, "opencode")) -> Transcript | None:
    """None unless the file's first lines are those of a client's transcript."""
    readers = [(client, reader) for client in clients if (reader := _reader(client))]
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    with open(path, "rb") as file:
        for _ in range(OPENING_LINES):
            line = file.readline(LINE_LIMIT)
            for client, reader in readers:
                if opening := reader.opening(line, path):
                    return Transcript(client, path, opening)
    return None


def _reader(client: str) -> Any:
    """A client's module for transcripts. A repo has none for an agent that it does not use."""
    module = f"memhooks.hosts.{client}_transcript"
    try:
        __import__(module)
    except ImportError:
        return None
    return sys.modules[module]


def _longest_copies(transcripts: list[Transcript]) -> list[Transcript]:
    """A session may have been saved several times as it grew, and its subagents have its id."""
    ranked = sorted(transcripts, key=lambda t: (not t.is_scripted, os.path.getsize(t.path)))
    longest = {each.session_id: each for each in ranked}
    return sorted(longest.values(), key=lambda each: (each.started, each.path))


def _each_once(messages: Iterable[Message]) -> Iterator[Message]:
    """Gemini writes a message again as it grows, and Codex writes a call in two forms."""
    names: dict[str, str] = {}
    finished: set[str] = set()
    spoken: set[tuple[str, str]] = set()
    for message in messages:
        if (message.key, message.text) in spoken:
            message.text = ""
        elif message.key:
            spoken.add((message.key, message.text))
        message.uses = [use for use in message.uses if use.call_id not in names]
        names.update((use.call_id, use.name) for use in message.uses if use.call_id)
        message.results = [each for each in message.results if each.call_id not in finished]
        for result in message.results:
            finished.update([result.call_id] if result.call_id else [])
            if result.is_hearsay and names.get(result.call_id, "").startswith("mcp"):
                result.said = ""  # A server can answer with any text, that of a rejection too.
        yield message
