"""What a file's name tells: whether it is a document, and what other documents call it."""

from __future__ import annotations

import os

SUFFIXES = (".md", ".markdown")
FOLDER_PAGES = ("readme", "index", "_index")
INDEXES = (*FOLDER_PAGES, "memory", "toc", "summary", "contents", "_sidebar", "changelog")
# `adr-000-template.md` is a template, and `0012-email-template.md` is a decision about one.
TEMPLATE_WORDS = frozenset(
    (
        *("template", "adr", "madr", "architecture", "decision", "record", "note", "memory"),
        *("bare", "minimal", "short", "long", "full", "nnn", "nnnn", "xxx", "xxxx"),
        *("yyyy", "mm", "dd", "yyyymmdd"),
    )
)


def is_markdown(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_document(folder: str, name: str) -> bool:
    """Whether a file is Markdown, and by its name neither an index nor a template."""
    if not is_markdown(name):
        return False
    stem = _stem(name)
    if stem in INDEXES or stem.startswith("readme"):
        return stem in FOLDER_PAGES and bool(_number(os.path.basename(folder).lower()))
    if "template" not in stem:
        return True
    words = "".join(char if char.isalpha() else " " for char in stem).split()
    return not TEMPLATE_WORDS.issuperset(words)


def name_of(path: str) -> str:
    """A document's file name. One that has a folder to itself goes by the folder's."""
    folder, name = os.path.split(path)
    return f"{os.path.basename(folder)}.md" if _stem(name) in FOLDER_PAGES else name


def references_to(path: str) -> list[str]:
    """What other documents may call a file: its name without the ending, and its number."""
    stem = _stem(name_of(path))
    return [stem, *filter(None, [_number(stem)])]


def _stem(name: str) -> str:
    return name.lower().rpartition(".")[0]


def _number(stem: str) -> str:
    rest = stem.removeprefix("adr").lstrip("-_ ")
    digits = rest[: len(rest) - len(rest.lstrip("0123456789"))]
    is_date = len(digits) > 5 or (len(digits) == 4 and rest[5:7].isdigit() and rest[7:8] == "-")
    return str(int(digits)) if digits and not is_date else ""
