"""What the runtime asks of a client."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from memhooks.core.event import Context, Event, Reply, Tool
    from memhooks.core.project import Project
    from memhooks.hosts.transcript import Message


class Host:
    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        """A hook's input as an event; None for a call that needs no answer."""
        raise NotImplementedError

    def unfold(self, event: Event) -> list[Event]:
        """The events that this call stands for, in order, now that its session is known.

        None for a call that came twice; two where a start or a compaction has gone unanswered.
        """
        return [event]

    def introduction(self, event: Event) -> list[Context]:
        """What the model must be told at a start, because of the client that it runs in."""
        return []

    def write(self, event: Event, payload: dict[str, Any], reply: Reply) -> str:
        """What the hook prints."""
        raise NotImplementedError

    def parse_line(self, line: bytes) -> Message | None:
        """A transcript's line; None if it is no part of the main conversation, or is damaged."""
        return None

    def read_messages(self, path: str, cursor: int, limit: int) -> tuple[list[Message], int]:
        """A transcript's newest messages after a cursor, and the next cursor."""
        from memhooks.hosts.transcript import read_tail

        return read_tail(path, cursor, limit, self.parse_line)

    def all_messages(self, path: str) -> Iterator[Message]:
        from memhooks.hosts.transcript import read_all

        return read_all(path, self.parse_line)

    def find_transcript(self, project: Project, session_id: str) -> str | None:
        """The transcript of one of this project's sessions."""
        return None

    def offer_mem(self, launcher: str) -> None:
        """At a session's start: put the `mem` command into the model's shell, where possible."""

    def with_mem(self, tool: Tool, launcher: str) -> tuple[str, bool] | None:
        """Where a call's shell lacks `mem`: a command that has it, and whether it only calls it."""
        return None

    def shell_session_id(self) -> str:
        """The session whose model runs this command, if the client says so."""
        return ""


def text_at(payload: Any, *keys: str) -> str:
    """A string in a hook's input, or "" where the client sent none."""
    for key in keys:
        payload = payload.get(key) if isinstance(payload, dict) else None
    return payload if isinstance(payload, str) else ""


def writes_graph(tool_name: str) -> bool:
    """Whether this is a tool with which the Memory MCP server or Graphiti stores text."""
    writers = ("create_entities", "create_relations", "add_observations", "add_memory")
    return tool_name.endswith(writers)


def strings_in(value: Any) -> list[str]:
    """The strings in a tool's input, however deep."""
    if isinstance(value, (dict, list)):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in strings_in(item)]
    return [value] if isinstance(value, str) else []


def absolute(folder: str, *paths: str) -> tuple[str, ...]:
    """A tool's paths from the root of the disk, less those that no file can have."""
    from os.path import expanduser, join

    whole = (join(folder, expanduser(path)) for path in paths if path and "\0" not in path)
    # JSON can hold half of a surrogate pair, which no file system takes.
    return tuple(p.encode(errors="replace").decode() for p in whole if "\0" not in p)
