"""The names that Claude Code 2.1.358 knows."""

import difflib
import re
from collections.abc import Iterable

TOOL_EVENTS = (
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
    "PermissionDenied",
)
EVENTS = (
    *TOOL_EVENTS,
    *"""
    ConfigChange CwdChanged DirectoryAdded Elicitation ElicitationResult FileChanged
    InstructionsLoaded Interrupt MessageDisplay Notification PostCompact PostModelSwitch
    PostToolBatch PreCompact PreModelSwitch PreSkillShellCommand SessionEnd SessionStart Setup Stop
    StopFailure SubagentStart SubagentStop TaskCompleted TaskCreated TeammateIdle
    UserPromptExpansion UserPromptSubmit WorktreeCreate WorktreeRemove
    """.split(),  # noqa: SIM905
)
# A hook's `additionalContext` never reaches the model from these.
CONTEXT_DROPPERS = """
    ConfigChange CwdChanged FileChanged InstructionsLoaded Notification PermissionRequest
    PostCompact PreCompact SessionEnd StopFailure TaskCompleted TaskCreated TeammateIdle
    WorktreeCreate WorktreeRemove
""".split()  # noqa: SIM905
# With former names, which settings shared between client versions still hold.
TOOLS = """
    Agent AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode
    EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillShell ListAgents LS LSP Monitor MultiEdit
    NotebookEdit NotebookRead PowerShell Read SendMessage Skill SlashCommand Task TaskCreate TaskGet
    TaskList TaskOutput TaskStop TaskUpdate TodoRead TodoWrite ToolSearch WebFetch WebSearch
    Workflow Write
""".split()  # noqa: SIM905
MODEL_ALIASES = ("inherit", "haiku", "sonnet", "opus", "fable", "opusplan", "best")


def respelled(word: str, known: Iterable[str]) -> str | None:
    """The known name that `word` is, but for letter case, separators or a plural."""
    names = list(known)
    if word in names:
        return None
    return next((name for name in names if _skeleton(name) == _skeleton(word)), None)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name of which `word` is probably a slip."""
    names = list(known)
    if word in names:
        return None
    close = difflib.get_close_matches(word, names, n=1, cutoff=0.8)
    return respelled(word, names) or next(iter(close), None)


def hint(word: str, known: Iterable[str]) -> str:
    name = nearest(word, known)
    return f" Did you mean `{name}`?" if name else ""


def _skeleton(word: str) -> str:
    return re.sub(r"[-_\s]", "", word).lower().removesuffix("s")
