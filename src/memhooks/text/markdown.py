"""The little that we need to know about Markdown."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def with_fences(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a code fence."""
    fence = ""
    for line in lines:
        bare = line.lstrip("\ufeff").strip()
        if fence:
            if bare.startswith(fence) and not bare.strip(fence[0]):
                fence = ""
            yield line, True
            continue
        bare = bare.lstrip("-*+0123456789.) \t")  # A fence may open a list item.
        if bare.startswith(("```", "~~~")):
            info = bare.lstrip(bare[0])
            if bare[0] == "~" or "`" not in info:
                fence = bare[: len(bare) - len(info)]
        yield line, bool(fence)


def without_code(message: str) -> str:
    """A chat message with an empty line for each line of its code blocks."""
    lines = message.splitlines()
    # People also open and close a block at the end of a line. A mark with no partner is a mention.
    parted = [part for line in lines for part in _with_last_mark_apart(line)]
    if sum(part.lstrip().startswith("```") and part.count("```") == 1 for part in parted) % 2:
        parted = [line.lstrip("` ") if line.startswith("``` ") else line for line in lines]
    return "\n".join("" if fenced else line for line, fenced in with_fences(parted))


def _with_last_mark_apart(line: str) -> list[str]:
    before, mark, language = line.rstrip().partition("```")
    is_last = mark and before.strip() and (not language or language.isalnum())
    return [before, mark + language] if is_last and language.isascii() else [line]


def heading(line: str) -> tuple[int, str]:
    """A heading's level and its title, in lower case with single spaces. Level 0: no heading."""
    bare = line.lstrip("\ufeff").strip()
    title = bare.lstrip("#")
    level = len(bare) - len(title)
    if not level or (level == 1 and not title[:1].isspace()):
        return 0, ""
    return level, " ".join(title.rstrip("#").lower().split())


def outside_code_spans(line: str) -> str:
    """The line with its `code spans` blanked, each character in its place."""
    parts = line.replace("``", "` ").split("`") if line.count("``") > 1 else line.split("`")
    for position in range(1, len(parts) - 1, 2):
        parts[position] = " " * len(parts[position])
    return "`".join(parts)


def front_matter(lines: list[str]) -> list[str]:
    """The lines of the front matter, with both of its rules; none if it has none."""
    if lines and lines[0].strip() == "---":
        for position, line in enumerate(lines[1:], 2):
            if line.strip() == "---":
                return lines[:position]
    return []
