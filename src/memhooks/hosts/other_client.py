"""What the clients other than Claude Code share. They are guests: the set-up lies in `.claude/`."""

from __future__ import annotations

import os

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.core.event import Event, Tool
from memhooks.hosts.host import Host, first_text, read_tool, strings_in, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from memhooks.core.event import Context, Reply, Start, ToolKind
    from memhooks.core.project import Project

STARTS: dict[str, Start] = {"resume": "resume", "compact": "compact"}
AFTER_TOOL = ("PostToolUse", "PostToolUseFailure")
# Some clients hand a Stop's text back as the user's next prompt. This tells the two apart.
FEEDBACK = "Stop hook feedback:\n"
TAKES_CONTEXT = ("SessionStart", "UserPromptSubmit", "SubagentStart", "PreToolUse", "PostToolUse")


class OtherClient(Host):
    # The kind of each of its tools, by the tool's name in lower case.
    tool_kinds: Mapping[str, ToolKind] = {}
    # Its names for events, where they are not the runtime's own.
    event_names: Mapping[str, str] = {}

    @property
    def loads_rules(self) -> bool:
        return ".claude/rules/" in self.own_rules

    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        name = payload["hook_event_name"]
        event = Event(self, self.event_names.get(name, name), text_at(payload, "session_id"))
        event.cwd = event.start_folder = text_at(payload, "cwd") or root
        event.start = STARTS.get(text_at(payload, "source"), "new")
        event.prompt = text_at(payload, "prompt") if event.name == "UserPromptSubmit" else ""
        event.reply = text_at(payload, "last_assistant_message")
        event.transcript = text_at(payload, "transcript_path")
        event.agent_id = text_at(payload, "agent_id")
        event.agent_type = text_at(payload, "agent_type")
        event.is_read_only = event.agent_type.lower() in ("explore", "explorer", "plan")
        event.is_continued = bool(payload.get("stop_hook_active"))
        if "tool_name" in payload:
            tool = event.tool = self.tool(payload["tool_name"], payload.get("tool_input"), event)
            if event.name in AFTER_TOOL:
                tool.output, failed = self.outcome(payload)
                event.name = "PostToolUseFailure" if failed else event.name
        return None if event.prompt.startswith(FEEDBACK) else event

    def tool(self, name: str, given: Any, event: Event) -> Tool:
        tool = Tool(self.kind_of(name.lower()))
        read_tool(tool, name, given, event.cwd)
        if tool.kind == "shell":
            tool.command = text_at(given, "command")
            tool.folder = os.path.join(event.cwd, first_text(given, "dir_path", "workdir"))
        elif tool.kind == "agent":
            tool.title, tool.text = text_at(given, "description"), text_at(given, "prompt")
        elif tool.changes_files and not tool.paths:
            from memhooks.hosts.patches import read_patch

            read_patch(tool, "\n".join(strings_in(given)), event.cwd)
        return tool

    def kind_of(self, tool_name: str) -> ToolKind:
        return self.tool_kinds.get(tool_name, "other")

    def outcome(self, payload: dict[str, Any]) -> tuple[str, bool]:
        """What a tool call printed, and whether it failed."""
        return "", False

    def write(self, event: Event, payload: dict[str, Any], reply: Reply) -> str:
        """Nearly Claude Code's form, but with no approval: in Codex that voids the context."""
        answer: dict[str, Any] = {"systemMessage": reply.notice} if reply.notice else {}
        specific = {}
        if reply.context and event.name == "Stop":
            answer.update(decision="block", reason=FEEDBACK + reply.context)
        elif reply.context and event.name in TAKES_CONTEXT:
            specific["additionalContext"] = reply.context
        if reply.permission and not reply.permission.allow:
            specific["permissionDecision"] = "deny"
            specific["permissionDecisionReason"] = reply.permission.reason
        if specific:
            answer["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
        return quick_json.dumps(answer, ensure_ascii=False) if answer else ""

    def unfold(self, event: Event) -> list[Event]:
        if _is_switched_off(event.project):
            return []
        self._note_session(event)
        if "--agent " in event.tool.command:
            # The features know their own command by its plain name.
            told, command = self.mem_command(event.project.launcher), event.tool.command
            if command.startswith(f"{told} "):
                event.tool.command = "mem" + command[len(told) :]
        events = [event]
        if event.name == "Stop":
            events.append(_twin(event, "StopAsync"))  # It has no hooks in the background.
        if event.name in ("UserPromptSubmit", "PostToolUse") and self.has_compacted(event):
            events.insert(0, _twin(event, "SessionStart"))
            events[0].start = "compact"
        return events

    def has_compacted(self, event: Event) -> bool:
        """True once after each compaction that the client follows with no start of its own."""
        return False

    def is_attended(self, event: Event) -> bool:
        """Whether a person is at the client's screen. It is asked at each start and prompt."""
        return False

    def mem_command(self, launcher: str) -> str:
        """What its model runs in place of `mem`. This form refuses the commands for people."""
        path = launcher.replace(os.sep, "/")
        if not path.translate(dict.fromkeys(map(ord, "/._-:"))).isalnum():
            path = "'" + path.replace("'", "'\\''") + "'"
        return f"sh {path} --agent"

    def introduction(self, event: Event) -> list[Context]:
        if event.name != "SessionStart" or "access" not in event.project.features:
            return []
        from memhooks.hosts.introduction import introduction

        mem = self.mem_command(event.project.launcher)
        return [introduction(event, mem, self.remarks(), self.loads_rules)]

    def remarks(self) -> list[str]:
        """What the introduction says of this client alone."""
        return []

    def _note_session(self, event: Event) -> None:
        session = event.session
        if event.name in ("SessionStart", "UserPromptSubmit"):
            session.set("transcript", event.transcript)
            session.set("attended", self.is_attended(event))
        event.is_watched = session.get("attended", False)
        event.attended = event.attended or event.is_watched


def file_part(path: str, start: int = 0, size: int = -1) -> bytes:
    """Bytes of a file, from its end if `start` is negative; none if it is gone."""
    try:
        with open(path, "rb") as file:
            file.seek(start if start >= 0 else max(file.seek(0, os.SEEK_END) + start, 0))
            return file.read(size)
    except (OSError, ValueError):
        return b""


def _twin(event: Event, name: str) -> Event:
    twin = Event(event.host, name, event.session_id)
    vars(twin).update(vars(event), name=name)
    return twin


def _is_switched_off(project: Project) -> bool:
    """`mem off` sets a variable in Claude Code's settings, which only that client passes on."""
    path = os.path.join(project.home, ".claude", "settings.local.json")
    try:
        is_named = b'"MEMSETUP_DISABLE"' in file_part(path)
        return is_named and text_at(files.read_object(path), "env", "MEMSETUP_DISABLE") == "1"
    except (OSError, MemError):
        return False
