"""The session log's tool in `mem serve`."""

from __future__ import annotations

from memhooks.hosts import host_of_shell
from memhooks.mcp.tool import Tool, answer, parameter, parameters
from memhooks.sessions import lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memhooks.core.project import Project


def sessions(project: Project, arguments: dict[str, Any]) -> str:
    words = arguments.pop("words", "")
    rows = lookup.find(project, words, host_of_shell().shell_session_id(), **arguments)
    return answer("" if rows else "No session was found.", lookup.listing(rows))


TOOLS = [
    Tool(
        "sessions",
        "List this person's past sessions, newest first, or find what was said in them. Use it "
        "for questions such as what was done on some day, or why something was chosen.",
        parameters(
            words=parameter("string", "A few words that were said."),
            **{name: parameter("string", text) for name, text in lookup.FILTERS.items()},
        ),
        sessions,
        read_only=True,
    )
]
