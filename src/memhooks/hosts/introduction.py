"""What a model is told at a start in place of what Claude Code would have given it."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.event import Context
from memhooks.core.project import RULES_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event
    from memhooks.hosts.other_client import OtherClient

COMMAND = "Here `mem` is `{command}`: type that wherever a rule, command or skill says `mem`."
TOOLS = (
    "To search, save or checkpoint, prefer the tools of the MCP server `memsetup`. "
    "They need no draft and no approval, and work where a sandbox stops the shell."
)
AGENTS = "Where a command or skill names an agent that you lack, follow {folder}/NAME.md yourself."
SESSION = "This session's id is {id}."


def introduction(host: OtherClient, event: Event) -> Context:
    project = event.project
    features = set(project.features)
    lines = [COMMAND.format(command=host.mem_command(project.launcher)), *host.remarks()]
    if host.name in project.setup.get("agents", ()) and features & {"store", "checkpoints"}:
        lines.append(TOOLS)
    if features & {"summaries", "triage"}:
        lines.append(AGENTS.format(folder=".claude/agents"))
    if "summaries" in features:
        lines.append(SESSION.format(id=event.session.id))
    rules = "" if host.loads_rules else _memory_rules(os.path.join(project.home, RULES_FILE))
    text = "\n".join([rules or "## Memory\n", *(f"- {line}" for line in lines)])
    return Context("how to reach the memory", text, source=RULES_FILE)


def _memory_rules(path: str) -> str:
    """The end of the rules file. Its CORE blocks come with each prompt."""
    lines = files.read_lines(path, errors="replace") if os.path.isfile(path) else []
    return "\n".join(lines).rpartition("-->")[2].strip()
