"""What a model is told at a start in place of what Claude Code would have given it."""

from __future__ import annotations

from memhooks.core.event import Context, Event
from memhooks.core.project import RULES_FILE

COMMAND = "Here `mem` is `{command}`: type that wherever a rule, command or skill says `mem`."
TOOLS = (
    "To search, save or checkpoint, prefer the tools of the MCP server `memsetup`. "
    "They need no draft and no approval, and work where a sandbox stops the shell."
)
AGENTS = "Where a command or skill names an agent that you lack, follow {folder}/NAME.md yourself."
SESSION = "This session's id is {id}."


def introduction(event: Event, mem: str, remarks: list[str], loads_rules: bool) -> Context:
    project = event.project
    features = set(project.features)
    lines = [COMMAND.format(command=mem), *remarks]
    if event.host.name in project.setup.get("agents", ()) and features & {"store", "checkpoints"}:
        lines.append(TOOLS)
    if features & {"summaries", "triage"}:
        lines.append(AGENTS.format(folder=".claude/agents"))
    if "summaries" in features:
        lines.append(SESSION.format(id=event.session.id))
    rules = "" if loads_rules else project.memory_rules()
    text = "\n".join([rules or "## Memory\n", *(f"- {line}" for line in lines)])
    return Context("how to reach the memory", text, source=RULES_FILE)
