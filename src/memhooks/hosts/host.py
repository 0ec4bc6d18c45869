"""What the runtime asks of a client."""

from __future__ import annotations

from memhooks.core import budget
from memhooks.core.event import Edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from memhooks.core.event import Context, Event, Reply, Tool

# The clients' names for the parts of a tool's input.
PATH_KEYS = ("file_path", "path", "filePath", "notebook_path")
CONTENT_KEYS = ("content", "contents", "file_text", "code")
OLD_KEYS = ("old_string", "old_str", "oldString")
NEW_KEYS = ("new_string", "new_str", "newString", "new_source", "newCode")
# A record may call any client's tool of such a kind by Claude Code's name for it.
COMMON_NAMES = {"agent": "Agent Task", "shell": "Bash", "edit": "Edit", "write": "Write"}


class Host:
    # Its name in the catalogue.
    name = ""
    # The folders whose rules it loads by itself, so that recall leaves them out.
    own_rules: tuple[str, ...] = ()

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

    def has_succeeded(self, event: Event) -> bool:
        """Whether the command of a PostToolUse ended with status 0."""
        return True

    def calls_sent_with(self, event: Event) -> list[str]:
        """The ids of the other calls in the model's message, where the client lets that be seen."""
        return []

    def fit(self, event: Event, contexts: list[Context]) -> str:
        """One text that the client passes to its model whole."""
        return budget.fit(contexts)

    def write(self, event: Event, payload: dict[str, Any], reply: Reply) -> str:
        """What the hook prints."""
        raise NotImplementedError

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


def first_text(given: Any, *keys: str) -> str:
    return next(filter(None, (text_at(given, key) for key in keys)), "")


def tool_key(name: str) -> str:
    """One spelling for `mcp__tracker__add_issue`, `tracker-add_issue` and the other clients'."""
    words = "".join(sign if sign.isalnum() else " " for sign in name.casefold()).split()
    return "_".join(words[1:] if words[:1] == ["mcp"] else words)


def read_tool(tool: Tool, name: str, given: Any, folder: str) -> None:
    """Fill in what all clients tell alike: the tool's name, and the files that it works on."""
    tool.keys = tuple(map(tool_key, [name, *COMMON_NAMES.get(tool.kind, "").split()]))
    if writes_graph(name):
        tool.kind, tool.new_text = "graph", "\n".join(strings_in(given))
    elif tool.changes_files:
        tool.take_edits(list(_edits(given, folder, "")))
    elif tool.kind == "read" and isinstance(given, dict):
        tool.paths = absolute(folder, first_text(given, *PATH_KEYS))
        start, count = (given.get(key) or 0 for key in ("offset", "limit"))
        if isinstance(start, int) and isinstance(count, int) and count:
            tool.lines = slice(max(start - 1, 0), start + count)


def _edits(given: Any, folder: str, path: str) -> Iterator[Edit]:
    """One call may hold a list of edits, each of which may name a file of its own."""
    if not isinstance(given, dict):
        return
    path = first_text(given, *PATH_KEYS) or path
    items = [item for value in given.values() if isinstance(value, list) for item in value]
    inner = [edit for item in items for edit in _edits(item, folder, path)]
    yield from inner
    content = first_text(given, *CONTENT_KEYS)
    old = None if content else first_text(given, *OLD_KEYS)
    for place in () if inner else absolute(folder, path, *strings_in(given.get("files"))):
        yield Edit(place, old, content or first_text(given, *NEW_KEYS))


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
