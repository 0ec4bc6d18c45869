"""What a memory points at (files, commands and other notes), each under the key that finds it."""

from __future__ import annotations

import re

from .paths import is_glob, normal, note_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .document import Document

# Letters of spaced scripts only: Chinese runs straight into a path.
_TOKEN = re.compile(r"[\w@./\\-]{4,}", re.ASCII)
_FILE_NAME = re.compile(r"[\w@.-]*\.[a-z]\w{0,11}|(make|docker|just|gem|rake|proc|jenkins)file")
_MOST_NAMES = 300
_LONGEST_NAME = 300


def pointers_of(document: Document) -> set[tuple[str, str, str]]:
    """Each as (key, kind, target)."""
    found = set()
    for path in filter(None, map(normal, document.files)):
        if is_glob(path):
            fixed_part = re.split(r"[*?{]", path)[0]
            found.add((fixed_part.rpartition("/")[0], "glob", path))
        else:
            found.add((path, "path", path))
    text = "\n".join([document.title, *document.tags, document.body, *document.passages])
    found.update((path.rpartition("/")[2], "text", path) for path in _named_files(text))
    for command in document.commands:
        if words := command.split():
            found.add((normal(words[0]).rpartition("/")[2], "command", " ".join(words)))
    found.update((note_name(link), "link", "") for link in document.links)
    return found


def _named_files(text: str) -> list[str]:
    tokens = dict.fromkeys(_TOKEN.findall(text))
    likely = (t for t in tokens if len(t) <= _LONGEST_NAME and ("." in t[:-1] or "file" in t))
    paths = (normal(token.rstrip(".-")) for token in likely)
    return [path for path in paths if _FILE_NAME.fullmatch(path.rpartition("/")[2])][:_MOST_NAMES]
