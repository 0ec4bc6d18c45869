"""A session's conversation, for a summariser: no tool noise, no secrets, a page at a time."""

from __future__ import annotations

import glob
import os

from memhooks import secrets
from memhooks.errors import MemError
from memhooks.toolkit import transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.project import Project

# Under the 30,000 characters that the Bash tool passes on whole.
PAGE_SIZE = 24_000
MESSAGE_LIMIT = 100_000
EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")


def find(project: Project, session_id: str) -> str:
    """The path of a transcript that belongs to this project."""
    home = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    roots = {os.path.realpath(root) for root in (project.root, project.main_root)}
    for path in glob.glob(os.path.join(glob.escape(home), "projects", "*", f"{session_id}.jsonl")):
        if os.path.islink(path):
            continue
        # The folder's name is ambiguous (a-b and a/b share one), so the session's own word decides.
        started_in = next((message.cwd for message in _messages(path) if message.cwd), "")
        if started_in:
            is_ours = project.shares_repository_with(started_in)
        else:
            names = ("".join(c if c.isascii() and c.isalnum() else "-" for c in r) for r in roots)
            is_ours = os.path.basename(os.path.dirname(path)) in names
        if is_ours:
            return path
    raise MemError(f"this project has no transcript of the session {session_id}")


def page(path: str, wanted: int) -> tuple[str, bool]:
    """One page, counted from 1, and whether more follows."""
    start, end = (wanted - 1) * PAGE_SIZE, wanted * PAGE_SIZE
    parts, position = [], 0
    for paragraph in _paragraphs(path):
        if position + len(paragraph) > start:
            parts.append(paragraph[max(start - position, 0) : end - position])
        position += len(paragraph)
        if position > end:
            break
    return "".join(parts), position > end


def _paragraphs(path: str) -> Iterator[str]:
    for message in _messages(path):
        if message.text:
            text = secrets.mask(message.text[: MESSAGE_LIMIT + 10_000])
            cut = " [cut for length]" if len(text) > MESSAGE_LIMIT else ""
            yield f"{message.role.upper()}: {text[:MESSAGE_LIMIT]}{cut}\n\n"
        for use in message.uses:
            if use.get("name") in EDIT_TOOLS and isinstance(use.get("input"), dict):
                yield secrets.mask(f"(edited {str(use['input'].get('file_path'))[:300]})\n\n")


def _messages(path: str) -> Iterator[transcript.Message]:
    with open(path, "rb") as file:
        # The pieces of an over-long line are not JSON, so they are skipped like any damage.
        for line in iter(lambda: file.readline(transcript.LINE_LIMIT), b""):
            if message := transcript.parse(line):
                yield message
