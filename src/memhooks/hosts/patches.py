"""The patches with which OpenAI's models change files, in whichever client they run."""

from __future__ import annotations

from memhooks.core.event import Edit
from memhooks.hosts.host import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Tool

FILE_HEADINGS = ("*** Add File", "*** Update File", "*** Delete File", "*** Move to")


def read_patch(tool: Tool, patch: str, folder: str) -> None:
    """Fill in the files that a patch changes, and the text that it takes out and puts in."""
    lines: dict[str, list[str]] = {}
    current: list[str] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        heading, _, name = line.strip().partition(":")
        if heading in FILE_HEADINGS:
            current = lines.setdefault(name.strip(), [])
        else:
            current.append(line)
    edits = []
    for name, changed in lines.items():
        old, new = ("\n".join(line[1:] for line in changed if line[:1] == sign) for sign in "-+")
        edits += [Edit(path, old, new) for path in absolute(folder, name)]
    tool.kind = "edit"
    tool.take_edits(edits)
