"""What a memory points at (files, commands and other notes), each under the key that finds it."""

from __future__ import annotations

import re

from memhooks.text.shell import program

from .paths import is_glob, module_name, normal, note_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .document import Document

# Letters of spaced scripts only: Chinese runs straight into a path.
_TOKEN = re.compile(r"[\w@./\\-]{4,}", re.ASCII)
_FILE_NAME = re.compile(r"[\w@.-]*\.[a-z]\w{0,11}|(make|docker|just|gem|rake|proc|jenkins)file")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z][_-][A-Za-z]")
# Many folders of a project have a file of such a name, so the name alone means the one at the root.
_RECURRING = re.compile(
    r"(__init__|index|readme|mod|page|route|layout)\.\w+|(main|variables|outputs)\.tf|package\.json"
)
_MOST_NAMES = 300
_LONGEST_NAME = 300


def pointers_of(document: Document, own_path: str) -> set[tuple[str, str, str]]:
    """Each as (key, kind, target). Others can link to a memory that has an `own_path`."""
    found = {(note_name(own_path), "note", "")} if own_path else set()
    for path in filter(None, map(normal, document.files)):
        if is_glob(path):
            fixed_part = re.split(r"[*?{]", path)[0]
            found.add((fixed_part.rpartition("/")[0], "glob", path))
        else:
            found.add((path, "path", path))
    text = "\n".join([document.title, *document.tags, document.body, *document.passages])
    # Most words are plain, and leaving them out first halves the time.
    unusual = (w for w in text.split() if not (w.isalpha() and w[1:].islower()) or "file" in w)
    tokens = list(dict.fromkeys(_TOKEN.findall(" ".join(unusual))))
    tokens = [token for token in tokens if len(token) <= _LONGEST_NAME]
    for path in _named_files(tokens):
        target = f"/{path}" if _RECURRING.fullmatch(path) else path
        found.add((path.rpartition("/")[2], "text", target))
    found.update((module_name(name), "module", name) for name in _named_modules(tokens))
    for command in document.commands:
        if words := command.split():
            found.add((program(words[0]), "command", " ".join(words)))
    found.update(document.triggers)
    found.update((note_name(link), "link", "") for link in document.links)
    return found


def _named_modules(tokens: list[str]) -> list[str]:
    """Only names of several words: a single one is too often a word like any other."""
    names = (token.partition(".")[0] for token in filter(_COMPOUND.search, tokens))
    return [name for name in names if "/" not in name and _COMPOUND.search(name)][:_MOST_NAMES]


def _named_files(tokens: list[str]) -> list[str]:
    likely = (token for token in tokens if "." in token[:-1] or "file" in token)
    paths = (normal(token.rstrip(".-")) for token in likely)
    return [path for path in paths if _FILE_NAME.fullmatch(path.rpartition("/")[2])][:_MOST_NAMES]
