"""Whether a document still holds: its status, and which others replace it or are replaced."""

from __future__ import annotations

import re

from memhooks.documents.outline import labelled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.documents.outline import Outline

SUPERSEDED = "superseded"
# What people write: what it is shown as.
STATUS_WORDS = {
    **{
        word: word
        for word in (
            *("accepted", "implemented", "implementable", "approved", "adopted", "active"),
            *("proposed", "draft", "pending", "deferred", "amended", "final"),
            *("rejected", "declined", "withdrawn", "abandoned", "deprecated", "obsolete"),
        )
    },
    **dict.fromkeys(("superseded", "superceded", "replaced", "obsoleted"), SUPERSEDED),
}
QUALIFIERS = ("partly", "partially", "not")
REPLACED_BY = ("superseded by", "superceded by", "replaced by", "obsoleted by", "deprecated by")
REPLACES = ("supersedes", "supercedes", "replaces", "obsoletes")
LONGEST_STATUS = 30
STATUS_TEXT_LIMIT = 1500
# A linked file, a [[note]], a file's name, or a number such as `ADR-0012`. Dates are skipped.
REFERENCE = (
    r"\[\[([^\]|#]+)[^\]]*\]\]|\[[^\[\]]*\]\(<?([^)#>]+\.md)[^)]*\)|https?:\S+"
    r"|(?<![\w./-])([\w./-]+\.md)|\d{4}-\d\d-\d\d|(?<![\w.])(?:adr)?(\d{1,5})(?!\w|\.\d)"
)


class Standing:
    """`replaced_by` and `replaces` hold references: see `names.references_to`."""

    def __init__(self, outline: Outline) -> None:
        stated = outline.field("status", "状态")[:STATUS_TEXT_LIMIT]
        section = "\n\n".join(outline.under("status", "状态"))[:STATUS_TEXT_LIMIT]
        # A template's advice on what to write there is often left in, as a quotation.
        lines = [line for line in section.split("\n") if not line.startswith(">")]
        section = "\n".join(lines).strip()
        statements = [stated, *section.split("\n\n")]
        statements += [
            f"{label} {outline.field(label)[:STATUS_TEXT_LIMIT]}"
            for label in (*REPLACED_BY, *REPLACES)
            if outline.field(label)
        ]
        self.status = _status_in(stated) or _status_in(section)
        self.replaced_by = _references_after(REPLACED_BY, statements)
        self.replaces = _references_after(REPLACES, statements)
        if self.replaced_by and self.status in ("", "accepted", "approved", "implemented"):
            self.status = f"partly {SUPERSEDED}" if _is_partial(statements) else SUPERSEDED
        if _is_partial(statements) and not self.replaced_by:
            self.replaces = []


def _status_in(text: str) -> str:
    if "~~" in text:
        text = " ".join(text.split("~~")[::2]).strip()
    line = text.partition("\n")[0]
    words = "".join(char if char.isalpha() else " " for char in line.lower()).split()
    for position, word in enumerate(words[:8]):
        if word in STATUS_WORDS:
            before = words[position - 1] if position else ""
            later = " ".join(words[position:])
            if word != "deprecated" and any(phrase in later for phrase in REPLACED_BY[:2]):
                word, before = SUPERSEDED, "partly" if _is_partial([line]) else ""
            return f"{before} " * (before in QUALIFIERS) + STATUS_WORDS[word]
    own_words = " ".join(words)
    return own_words if len(own_words) <= LONGEST_STATUS and not labelled(line)[0] else ""


def _is_partial(statements: list[str]) -> bool:
    words = " ".join(statements).lower().replace("(", " ").replace(")", " ").split()
    return not {"part", "parts", "partly", "partially", "portion"}.isdisjoint(words)


def _references_after(phrases: tuple[str, ...], statements: list[str]) -> list[str]:
    references = []
    for statement in map(str.lower, statements):
        for phrase in phrases:
            if rest := statement.partition(phrase)[2].lstrip(" :*_\n"):
                references += _references_in(rest)
        if phrases is REPLACED_BY and statement.lstrip("*_ ").startswith(("rejected", "deprec")):
            references += _references_in(statement.partition(" see ")[2])
            references += _references_in(statement.replace("favour", "favor").partition("favor")[2])
    return list(dict.fromkeys(references))


def _references_in(text: str) -> list[str]:
    """The documents that a text opens by naming. `None (extends ADR-7)` names none."""
    if not text or text.lstrip("(_*").startswith(("no", "n/a", "—", "- ")):
        return []
    references: list[str] = []
    end = 0
    for match in re.finditer(REFERENCE, text.partition("\n")[0]):
        between = text[end : match.start()].replace("adr", "").replace("and", "")
        if references and any(map(str.isalpha, between)):
            break
        end = match.end()
        note, linked, named, number = match.groups()
        if number:
            references.append(str(int(number)))
        elif name := note or linked or named:
            references.append(name.rpartition("/")[2].strip().removesuffix(".md"))
    return references
