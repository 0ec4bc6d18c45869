"""Claude Code. Its names for events are the runtime's own."""

from __future__ import annotations

import os

from memhooks.core import files, quick_json
from memhooks.core.event import Event, Tool
from memhooks.hosts.host import Host, first_text, read_tool, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.event import Reply, Start, ToolKind

TOOL_KINDS: dict[str, ToolKind] = {
    "Read": "read",
    "Write": "write",
    "Edit": "edit",
    "MultiEdit": "edit",
    "NotebookEdit": "edit",
    "Bash": "shell",
    "PowerShell": "shell",
    "Task": "agent",
    "Agent": "agent",
    "TaskCreate": "task",
    "Skill": "skill",
}
STARTS: dict[str, Start] = {"resume": "resume", "compact": "compact"}
READ_ONLY_AGENTS = ("explore", "plan", "claude-code-guide")


class ClaudeCode(Host):
    name = "claude"
    own_rules: tuple[str, ...] = (".claude/rules/",)

    def __init__(self, in_background: bool = False) -> None:
        self._in_background = in_background

    def read(self, payload: dict[str, Any], root: str) -> Event | None:
        name = payload["hook_event_name"] + ("Async" if self._in_background else "")
        event = Event(self, name, text_at(payload, "session_id"))
        event.start_folder = start_folder()
        event.cwd = text_at(payload, "cwd")
        event.start = STARTS.get(text_at(payload, "source"), "new")
        prompt = text_at(payload, "prompt")
        event.prompt = "" if prompt.lstrip().startswith("<task-notification>") else prompt
        event.reply = text_at(payload, "last_assistant_message")
        event.transcript = text_at(payload, "transcript_path")
        event.call_id = text_at(payload, "tool_use_id")
        event.agent_id = text_at(payload, "agent_id")
        event.agent_type = text_at(payload, "agent_type")
        event.is_read_only = name == "SubagentStart" and is_read_only(event.agent_type, root)
        # A client before 2.1.269 does not say, and may be running for a script.
        event.attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "1"
        event.is_watched = event.attended and "CLAUDE_CODE_ENTRYPOINT" in os.environ
        event.is_continued = bool(payload.get("stop_hook_active"))
        if "tool_name" in payload:
            event.tool = _tool(payload, event.cwd or root)
        elif name == "TaskCompleted":
            event.tool = Tool("task")
            event.tool.title = text_at(payload, "task_subject")
            event.tool.text = text_at(payload, "task_description")
        return event

    def calls_sent_with(self, event: Event) -> list[str]:
        from memhooks.hosts.claude_calls import sent_with

        return sent_with(event)

    def write(self, event: Event, payload: dict[str, Any], reply: Reply) -> str:
        if event.name == "PreCompact":
            return reply.context  # Plain text here becomes instructions for the summary.
        specific: dict[str, Any] = {}
        if reply.context:
            specific["additionalContext"] = reply.context
        if reply.permission:
            specific["permissionDecision"] = "allow" if reply.permission.allow else "deny"
            specific["permissionDecisionReason"] = reply.permission.reason
        if reply.briefing:
            prompt = f"{event.tool.text}\n\n{reply.briefing}"
            specific["updatedInput"] = {**payload["tool_input"], "prompt": prompt}
        elif reply.command:
            specific["updatedInput"] = {**payload["tool_input"], "command": reply.command}
        answer: dict[str, Any] = {}
        if specific:
            answer["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], **specific}
        if reply.notice:
            answer["systemMessage"] = reply.notice
        return quick_json.dumps(answer, ensure_ascii=False) if answer else ""

    def offer_mem(self, launcher: str) -> None:
        from memhooks.hosts.claude_shell import define_mem

        define_mem(launcher)

    def with_mem(self, tool: Tool, launcher: str) -> tuple[str, bool] | None:
        if not (tool.is_powershell and "mem" in tool.command):
            return None
        from memhooks.hosts.claude_powershell import with_mem

        return with_mem(tool.command, launcher)

    def shell_session_id(self) -> str:
        return os.environ.get("CLAUDE_CODE_SESSION_ID", "")


def start_folder() -> str:
    """Where the session was started. Only hooks are told."""
    return os.environ.get("CLAUDE_PROJECT_DIR", "")


def is_read_only(agent_type: str, root: str) -> bool:
    """Whether it is a built-in agent that only reads, or one whose file lists no editing tool."""
    path = os.path.join(root, ".claude", "agents", f"{os.path.basename(agent_type)}.md")
    lines = files.read_lines(path, "replace")[:30] if os.path.isfile(path) else []
    listed = [line[len("tools:") :].strip() for line in lines if line.startswith("tools:")]
    if listed and listed[0]:
        return not any(tool in listed[0] for tool in ("Edit", "Write", "*"))
    return agent_type.lower() in READ_ONLY_AGENTS


def _tool(payload: dict[str, Any], folder: str) -> Tool:
    name, given = text_at(payload, "tool_name"), payload.get("tool_input")
    given = given if isinstance(given, dict) else {}
    tool = Tool(TOOL_KINDS.get(name, "other"))
    read_tool(tool, name, given, folder)
    tool.command, tool.folder = text_at(given, "command"), folder
    tool.is_powershell = name == "PowerShell"
    tool.leaves_sandbox = bool(given.get("dangerouslyDisableSandbox"))
    tool.name = first_text(given, "subagent_type", "skill")
    if tool.kind == "agent":
        tool.title, tool.text = text_at(given, "description"), text_at(given, "prompt")
    elif tool.kind == "task":
        tool.title, tool.text = text_at(given, "subject"), text_at(given, "description")
    error = text_at(payload, "error")
    printed = (text_at(payload, "tool_response", stream) for stream in ("stdout", "stderr"))
    tool.output = error.partition("\n")[2] if error.startswith("Exit code") else error
    tool.output = tool.output or "\n".join(filter(None, printed))
    tool.was_interrupted = bool(payload.get("is_interrupt"))
    return tool


HOST = ClaudeCode
