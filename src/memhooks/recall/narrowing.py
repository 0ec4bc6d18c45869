"""A record that cites a large file, and quotes names in it, is about those parts of the file."""

from __future__ import annotations

import os

from memhooks.core import files
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Tool
    from memhooks.records.document_file import Memory

LARGE_FILE_LINES = 300
SHORTEST_NAME = 4


class WorkedOn:
    """The part of a file that a call or its prompt is about. A read of it all singles out none."""

    def __init__(self, tool: Tool, path: str, prompt: str) -> None:
        self._text = text = text_of(path)
        parts = [prompt, tool.output if tool.kind == "shell" else ""]
        parts += text.split("\n")[tool.lines] if tool.lines else []
        for edit in tool.edits:
            if os.path.realpath(edit.path) == os.path.realpath(path):
                old, new = changed_lines(text if edit.old is None else edit.old, edit.new)
                place = max(text.find(each) if each else -1 for each in (edit.old, edit.new, old))
                parts += [old, new, *_enclosing(text, place)]
        self._part = "\n".join(parts).lower()

    def narrowed_names(self, memory: Memory) -> list[str]:
        """The names to which a memory narrows the file; none if it is about the whole."""
        if memory.is_document or self._text.count("\n") < LARGE_FILE_LINES:
            return []
        quoted = f"{memory.title} {memory.gist()}".split("`")[1::2]
        names = (text.partition("(")[0].rpartition(".")[2] for text in quoted if "/" not in text)
        return [
            n for n in names if len(n) >= SHORTEST_NAME and n.isidentifier() and n in self._text
        ]

    def has_any(self, names: list[str]) -> bool:
        return any(name.lower() in self._part for name in names)


def text_of(path: str) -> str:
    """Empty for a file that is missing, or too large to read."""
    try:
        return files.read_text(path, errors="replace").removeprefix("\ufeff").replace("\r\n", "\n")
    except (OSError, MemError):
        return ""


def changed_lines(old: str, new: str) -> tuple[str, str]:
    """The lines that only the old text has, and those that only the new one has."""
    unmatched: dict[str, list[str]] = {}
    for line in old.splitlines():
        unmatched.setdefault(line.strip(), []).append(line)
    added = []
    for line in new.splitlines():
        if same := unmatched.get(line.strip()):
            same.pop()
        else:
            added.append(line)
    return "\n".join(line for lines in unmatched.values() for line in lines), "\n".join(added)


def _enclosing(text: str, place: int) -> list[str]:
    """The line at a place, and those that open the blocks around it, going by indentation."""
    found: list[str] = []
    depth = len(text)
    lines = text.split("\n")[: text.count("\n", 0, place) + 1] if place >= 0 else []
    for line in reversed(lines):
        indentation = len(line) - len(line.lstrip())
        if line.strip()[:1].isalpha() and indentation < depth:
            found.append(line)
            depth = indentation
    return found
