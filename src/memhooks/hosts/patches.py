"""The patches with which OpenAI's models change files, in whichever client they run."""

from __future__ import annotations

from memhooks.hosts.host import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Tool

FILE_HEADINGS = ("*** Add File", "*** Update File", "*** Delete File", "*** Move to")


def read_patch(tool: Tool, patch: str, folder: str) -> None:
    """Fill in the files that a patch changes, and the text that it adds."""
    names, added = [], []
    for line in patch.split("\n"):
        heading, _, name = line.strip().partition(":")
        if heading in FILE_HEADINGS:
            names.append(name.strip())
        elif line.startswith("+"):
            added.append(line[1:].rstrip("\r"))
    tool.kind = "edit"
    tool.paths = absolute(folder, *dict.fromkeys(names))
    tool.new_text = "\n".join(added)
