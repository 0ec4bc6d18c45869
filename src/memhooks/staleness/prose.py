"""A memory's text as paragraphs. A code block is an example, and is left out."""

from __future__ import annotations

import re

from memhooks.text import markdown

ADDRESS = re.compile(r"\b[a-z]{2,10}://\S+")
NEW_BLOCK = re.compile(r"\s*(?:$|[#|]|[-*+]\s|\d+[.)]\s)")


def paragraphs(text: str) -> list[str]:
    """With wrapped lines joined. A heading, a list's item and a table's row each are one."""
    blocks: list[list[str]] = [[]]
    for line, fenced in markdown.with_fences(text.splitlines()):
        if fenced or NEW_BLOCK.match(line):
            blocks.append([])
        if not fenced:
            blocks[-1].append(line.strip())
            if markdown.heading(line)[0]:
                blocks.append([])
    return [joined for block in blocks if (joined := ADDRESS.sub(" ", " ".join(block)).strip())]


def outside_sections(all_paragraphs: list[str], titles: re.Pattern[str]) -> list[str]:
    """Less the sections with such a title, and their subsections. The main title is no section."""
    kept, skipped_level = [], 0
    for paragraph in all_paragraphs:
        level, title = markdown.heading(paragraph)
        if level and not 0 < skipped_level < level:
            is_such = level > 1 and titles.fullmatch(title.strip("0123456789.:*_ "))
            skipped_level = level if is_such else 0
        if not skipped_level:
            kept.append(paragraph)
    return kept
