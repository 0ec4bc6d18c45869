"""Reduce a message to the sentences that its author wrote: no code, logs or recalled text."""

from __future__ import annotations

from memhooks.text import markdown
from memhooks.text.sentences import sentences as split_sentences

# Facts sit at the start or the end of a long message; its middle is usually pasted.
_MAX_CHARS = 24_000
_MAX_SENTENCES = 120
_MAX_SENTENCE_CHARS = 700

# Our own hooks' text. What a client adds to a message, its host has already removed.
_OUR_TAGS = ("triage_data", "stored-memory")
_PASTED_OPENINGS = (">", "|", "$ ", "#", "//", "/*", "@@", "+", "<", "{", "}", 'File "', "E  ", "│")
_LOG_OPENINGS = ("Traceback (", "Caused by:", "npm ERR", "npm WARN")
_LOG_LEVELS = frozenset(("ERROR", "WARN", "WARNING", "INFO", "DEBUG", "TRACE", "FATAL", "FAILED"))
_TOOL_LABELS = ("error:", "warning:", "fatal:", "hint:", "panic:")


def sentences(message: str) -> list[str]:
    return [sentence for _, sentence in numbered_sentences(message)]


def numbered_sentences(message: str) -> list[tuple[int, str]]:
    """Each sentence after its paragraph's number. A list's item is a paragraph."""
    for tag in _OUR_TAGS:
        message = _without_blocks(message, "<" + tag, f"</{tag}>")
    found = [
        (number, sentence[:_MAX_SENTENCE_CHARS])
        for number, paragraph in enumerate(_paragraphs(_ends(markdown.without_code(message))))
        for sentence in split_sentences(paragraph.replace("**", ""))
    ]
    if len(found) > _MAX_SENTENCES:
        del found[_MAX_SENTENCES // 2 : -_MAX_SENTENCES // 2]
    return found


def _without_blocks(text: str, opening: str, closing: str) -> str:
    kept = []
    position = 0
    while (start := text.find(opening, position)) >= 0:
        if text[start - 1 : start] == "`":  # The author is talking about the tag.
            kept.append(text[position : start + 1])
            position = start + 1
            continue
        kept.append(text[position:start] + "\n\n")
        end = text.find(closing, start)
        position = len(text) if end < 0 else end + len(closing)
    return "".join(kept) + text[position:]


def _ends(text: str) -> str:
    if len(text) <= _MAX_CHARS:
        return text
    head, tail = text[: _MAX_CHARS // 2], text[-_MAX_CHARS // 2 :]
    # A line cut at its start could no longer be recognised as a log's.
    return head + "\n\n" + (tail.partition("\n")[2] or tail)


def _paragraphs(text: str) -> list[str]:
    paragraphs: list[str] = []
    wrapped = False
    for raw in text.splitlines():
        line = _without_bullet(raw.strip())
        is_item = line != raw.strip()
        if wrapped and not is_item and line[:1].islower() and not _is_pasted(line):
            paragraphs[-1] += " " + line
        elif line and (is_item or not raw.startswith(("    ", "\t"))) and not _is_pasted(line):
            paragraphs.append(line)
        else:
            wrapped = False
            continue
        wrapped = len(line) > 50 and line[-1] not in ".!?:"
    return paragraphs


def _without_bullet(line: str) -> str:
    marker, _, rest = line.partition(" ")
    is_number = marker[:-1].isdigit() and len(marker) <= 3 and marker[-1] in ".)"
    return rest.lstrip() if is_number or marker in ("-", "*", "•") else line


def _is_pasted(line: str) -> bool:
    if line.startswith(_PASTED_OPENINGS + _LOG_OPENINGS + _TOOL_LABELS):
        return True
    words = line.split(None, 4)
    first = words[0].lstrip("[")
    return (
        line.endswith(("{", ");", "};"))
        or first.endswith(("Error:", "Exception:", "Warning:"))
        or (first[:2].isdigit() and first.count(":") + first.count("-") >= 2 and first[-1] != ":")
        or (first == "at" and line.endswith(")") and ":" in line)
        or (first.count(":") >= 2 and any(part.isdigit() for part in first.split(":")))
        or any(word.strip("[]:") in _LOG_LEVELS for word in words[:1])
        or any(word[0] == "[" and word.strip("[]:") in _LOG_LEVELS for word in words[:4])
        or words[1:2] == ["="]
    )
