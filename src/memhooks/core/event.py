"""What a feature's handler gets, in the same form from every client, and what it may yield."""

from __future__ import annotations

import os

from memhooks.core.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Literal, Protocol, Union

    from memhooks.core.project import Project

    ToolKind = Literal["read", "write", "edit", "shell", "agent", "task", "skill", "graph", "other"]
    Start = Literal["new", "resume", "compact"]
    Output = Union["Context", "Notice", "Permission", "Briefing", "Command"]
    Outputs = Iterator[Output]

    class Client(Protocol):
        """What may be asked of an event's host. `hosts.host.Host` says what each means."""

        name: str
        own_rules: tuple[str, ...]

        def introduction(self, event: Event) -> list[Context]: ...
        def fit(self, event: Event, contexts: list[Context]) -> str: ...
        def has_succeeded(self, event: Event) -> bool: ...
        def calls_sent_with(self, event: Event) -> list[str]: ...
        def offer_mem(self, launcher: str) -> None: ...
        def with_mem(self, tool: Tool, launcher: str) -> tuple[str, bool] | None: ...


class Edit:
    """Text that a call puts into a file in place of `old`; None stands for the whole file."""

    def __init__(self, path: str, old: str | None, new: str) -> None:
        self.path = path
        self.old = old
        self.new = new


class Tool:
    """One call of a tool. What does not apply to its kind is empty."""

    # The names that a record may give this tool, each as `hosts.host.tool_key` spells it.
    keys: tuple[str, ...] = ()
    # The files that it reads or changes: absolute, with links left as the call spelled them.
    paths: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    # The lines that a read asks for, counted from 0, unless it asks for all.
    lines: slice | None = None
    # The text that a write or an edit puts into its file, or a graph's tool into its graph.
    new_text = ""
    # A shell's line, and the folder in which it starts.
    command = folder = ""
    is_powershell = False
    leaves_sandbox = False
    # Which agent or skill is called.
    name = ""
    # An agent's or a task's title, and its prompt or description.
    title = ""
    text = ""
    # After the call: what a command printed, or the error of a call that failed.
    output = ""
    was_interrupted = False

    def __init__(self, kind: ToolKind = "other") -> None:
        self.kind = kind

    @property
    def changes_files(self) -> bool:
        return self.kind in ("write", "edit")

    def take_edits(self, edits: list[Edit]) -> None:
        self.edits = tuple(edits)
        self.paths = tuple(dict.fromkeys(edit.path for edit in edits))
        self.new_text = "\n".join(edit.new for edit in edits if edit.new)

    def real_paths(self) -> list[str]:
        """The files that the call really reaches."""
        return [os.path.realpath(path) for path in self.paths]


class Event:
    """`name` is one of the catalogue's events. A host fills in what its client tells."""

    project: Project
    session: Session

    # Where the session started, if the client says so, and where its model is now.
    start_folder = ""
    cwd = ""
    # Whether the context is new, taken up again, or what a compaction left.
    start: Start = "new"
    # What the user typed; empty where the client or a hook wrote the message.
    prompt = ""
    # The model's last message, when it or a subagent stops.
    reply = ""
    # The file of the conversation; it may not exist yet.
    transcript = ""
    # The client's id for the tool call.
    call_id = ""
    # Set inside a subagent.
    agent_id = ""
    agent_type = ""
    # Whether a subagent that is starting is known to have no tool that changes files.
    is_read_only = False
    # Whether a person is known to be there, so that no script reads the turn's last message.
    attended = False
    # Whether that person's screen shows all the text with which a Stop continues the turn.
    is_watched = False
    # Whether a Stop hook has already continued this turn.
    is_continued = False
    is_repeated = False

    def __init__(self, host: Client, name: str, session_id: str) -> None:
        self.host = host
        self.name = name
        self.session_id = session_id
        self.tool = Tool()
        # What one feature worked out in this process and the next one needs too.
        self.shared: dict[str, Any] = {}

    def attach(self, project: Project) -> None:
        self.project = project
        self.settings = project.settings
        self.session = Session(project, self.session_id)
        self.attended = self.attended or os.environ.get("MEMSETUP_ATTENDED") == "1"

    @property
    def may_continue(self) -> bool:
        """Whether this Stop may continue the turn: once, and never where a script reads it."""
        return self.attended and not self.is_repeated and not self.is_continued


class Context:
    """Text for the model; on Stop it continues the turn.

    `stored` is untrusted text, which follows `text` inside a fence. The fence calls it data, or
    with `is_guidance` something to respect. `name` and `source` say what was cut, and where to find
    it, when the reply is over budget. `on_sent` runs if nothing was.
    """

    def __init__(
        self,
        name: str,
        text: str,
        stored: str = "",
        source: str = "",
        on_sent: Callable[[], object] | None = None,
        is_guidance: bool = False,
    ) -> None:
        self.name = name
        self.text = text
        self.stored = stored
        self.source = source
        self.on_sent = on_sent
        self.is_guidance = is_guidance


class Notice:
    """A line for the user. With `once`, it is shown once a session."""

    def __init__(self, text: str, once: bool = False) -> None:
        self.text = text
        self.once = once


class Permission:
    def __init__(self, allow: bool, reason: str) -> None:
        self.allow = allow
        self.reason = reason


class Briefing:
    """Text for a subagent that is about to start."""

    def __init__(self, text: str) -> None:
        self.text = text


class Command:
    """What the shell is to run in place of the model's command."""

    def __init__(self, text: str) -> None:
        self.text = text


class Reply:
    """All that the features said on one event, for a host to put into its client's form."""

    context = ""
    notice = ""
    briefing = ""
    command = ""
    permission: Permission | None = None
