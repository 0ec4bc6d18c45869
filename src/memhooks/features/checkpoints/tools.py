"""The checkpoint tools in `mem serve`."""

from __future__ import annotations

from memhooks.checkpoints.service import CheckpointService
from memhooks.mcp.tool import Tool, answer, parameter, parameters
from memhooks.text import secrets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project


def checkpoint(project: Project, draft: dict[str, Any]) -> str:
    service = CheckpointService(project)
    saved = service.save(draft)
    blockers = "\n".join(f"Open blocker: {text}" for text in saved["open_blockers"])
    problems = map(secrets.mask, service.problems)
    return answer(f"Saved {project.shown(saved['path'])}", blockers, problems)


def resume(project: Project, arguments: dict[str, Any]) -> str:
    service = CheckpointService(project)
    parts = service.resume(arguments.get("label", ""))
    briefing = "\n\n".join(f"=== {title} ===\n{text}" for title, text in parts.items())
    return answer("", briefing, map(secrets.mask, service.problems))


TOOLS = [
    Tool(
        "checkpoint",
        "Save the state of the task, so that a later session, or another agent, can go on with "
        "it. Use it after a milestone, and before you stop. It stays on this machine.",
        CheckpointService.draft_schema,
        checkpoint,
    ),
    Tool(
        "resume",
        "Read where the work stands: a checkpoint's task, decisions, blockers and next steps, "
        "and what has changed in git since. Use it when the user says to continue.",
        parameters(label=parameter("string", "Which checkpoint. By default this branch's last.")),
        resume,
        read_only=True,
    ),
]
