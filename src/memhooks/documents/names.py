"""What a file's name tells: whether it is a document, and what other documents call it."""

from __future__ import annotations

import os

SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".rst")
FOLDER_PAGES = ("readme", "index", "_index")
INDEXES = (*FOLDER_PAGES, "memory", "toc", "summary", "contents", "_sidebar", "changelog")
# The agents load these by themselves.
INSTRUCTIONS = ("claude", "claude.local", "agents", "gemini")
# `adr-000-template.md` is a template, and `0012-email-template.md` is a decision about one.
TEMPLATE_WORDS = frozenset(
    (
        *("template", "adr", "madr", "rfc", "architecture", "decision", "record", "note", "memory"),
        *("bare", "minimal", "short", "long", "full", "nnn", "nnnn", "xxx", "xxxx"),
        *("yyyy", "mm", "dd", "yyyymmdd"),
    )
)


def is_readable(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_document(path: str) -> bool:
    """Whether a file is in a format that is read, and by its name no index and no template."""
    folder, name = os.path.split(path)
    stem = stem_of(name)
    if not is_readable(name) or stem in INSTRUCTIONS:
        return False
    if stem in INDEXES or stem.startswith("readme"):
        return stem in FOLDER_PAGES and bool(number_in(os.path.basename(folder)))
    words = "".join(char if char.isalpha() else " " for char in stem).split()
    return "template" not in stem or not TEMPLATE_WORDS.issuperset(words)


def name_of(path: str) -> str:
    """A document's file name. One that has a folder to itself goes by the folder's."""
    folder, name = os.path.split(path)
    is_folder_page = stem_of(name) in FOLDER_PAGES
    return os.path.basename(folder) + os.path.splitext(name)[1] if is_folder_page else name


def references_to(path: str) -> list[str]:
    """What other documents may call a file: its name without the ending, and its number."""
    stem = stem_of(name_of(path))
    return [stem, *filter(None, [number_in(stem)])]


def stem_of(name: str) -> str:
    return name.lower().rpartition(".")[0]


def number_in(name: str) -> str:
    """The number with which a name or a title opens, as in `ADR-0012-cents`. A date is none."""
    rest = name.lower().removeprefix("adr").removeprefix("rfc").lstrip("-_ ")
    digits = rest[: len(rest) - len(rest.lstrip("0123456789"))]
    is_date = len(digits) > 5 or (
        len(digits) == 4 and rest[5:7].isdigit() and rest[7:8] in ("-", "_")
    )
    return str(int(digits)) if digits and not is_date else ""
