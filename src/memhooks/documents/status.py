"""Whether a document still holds: its status, and which others replace it or are replaced."""

from __future__ import annotations

import re

from memhooks.documents.dates import latest_day
from memhooks.documents.outline import labelled
from memhooks.documents.status_words import (
    ENDED,
    PARTLY_SUPERSEDED,
    SHOWN_AS,
    SUPERSEDED,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.documents.outline import Outline

LABELS = ("status", "adr status", "decision status", "statut", "estado", "状态", "ステータス")
QUALIFIERS = {"partly": "partly", "partially": "partly", "not": "not"}
PART_WORDS = frozenset(
    ("part", "parts", "partly", "partially", "portion", "aspect", "clause", "section")
)
REPLACED_BY = ("superseded by", "superceded by", "replaced by", "obsoleted by", "deprecated by")
# These name a successor only in a document that says it has ended.
GIVEN_UP_FOR = ("in favor of", "in favour of")
REPLACES = ("supersedes", "supercedes", "replaces", "obsoletes")
LONGEST_STATUS = 30
STATEMENT_LIMIT = 1500
# A [[note]], a linked file, a file's name, or a number. Addresses and dates are passed over.
REFERENCE = (
    r"\[\[([^\]|#]+)[^\]]*\]\]|\[[^\[\]]*\]\(<?([^)#>]+\.md)[^)]*\)|https?:\S+"
    r"|(?<![\w./-])([\w./-]+\.md)|\d{4}-\d\d-\d\d|(?<![\w.])(adr)?(\d{1,5})(?!\w|\.\d)"
)


class Standing:
    """The lists hold references: see `names.references_to`."""

    def __init__(self, outline: Outline) -> None:
        stated = _filled_in(outline.field(*LABELS))
        section = _filled_in("\n\n".join(outline.under(*LABELS)))
        statements = [stated, *_statements_in(section)]
        statements += [
            f"{label} {_filled_in(outline.field(label))}" for label in (*REPLACED_BY, *REPLACES)
        ]
        self.status = _status_in(stated) or _status_in(_current_line(section))
        self.replaces, self.replaces_in_part = _named_after(REPLACES, statements)
        self.replaced_by, in_part = _named_after(REPLACED_BY, statements)
        if self.replaced_by and self.status not in (*ENDED, PARTLY_SUPERSEDED):
            self.status = PARTLY_SUPERSEDED if in_part else SUPERSEDED
        if not self.replaced_by and self.status in (*ENDED, PARTLY_SUPERSEDED):
            self.replaced_by = (
                _named_after((*GIVEN_UP_FOR, " see "), statements)[0]
                or _named_after((*REPLACED_BY, *GIVEN_UP_FOR), outline.text.split("\n"))[0][:1]
            )


def _statements_in(section: str) -> list[str]:
    """Each paragraph, and each item of a list with the words that lead into the list."""
    statements, lead = [], ""
    for text in re.split(r"\n\n|\n(?=[-*+] )", section):
        if text.startswith(("- ", "* ", "+ ")):
            statements.append(f"{lead} {text[2:]}".strip())
        else:
            statements.append(text)
            lead = text if text.lower().rstrip("*_").endswith((":", *REPLACED_BY)) else ""
    return statements


def _filled_in(text: str) -> str:
    """Without what is left of a template: its quoted advice, and its list of choices."""
    lines = text[:STATEMENT_LIMIT].split("\n")
    return "\n".join(line for line in lines if not (line[:1] == ">" or _is_choice(line))).strip()


def _is_choice(line: str) -> bool:
    options = line.replace("/", "|").split("|")
    return len(SHOWN_AS.keys() & {word for text in options for word in _words(text)[:1]}) > 2


def _current_line(section: str) -> str:
    """The first line, unless the section is a dated history."""
    lines = [line for line in section.split("\n") if line]
    history = [line for line in lines if latest_day(line) and _status_in(line) in SHOWN_AS]
    is_history = len(history) > 1 and history[0] == lines[0]
    return max(reversed(history), key=latest_day) if is_history else section


def _status_in(text: str) -> str:
    line = " ".join(text.split("~~")[::2]).strip().partition("\n")[0]
    steps = line.replace("->", "→").split("→")
    words = _words(steps[-1] if SHOWN_AS.keys() & _words(steps[-1])[:1] else line)
    for position, word in enumerate(words[:8]):
        if word in SHOWN_AS:
            later = " ".join(words[position:])
            if word != "deprecated" and any(phrase in later for phrase in REPLACED_BY[:2]):
                return SUPERSEDED if PART_WORDS.isdisjoint(words) else PARTLY_SUPERSEDED
            qualifier = QUALIFIERS.get(words[position - 1], "") if position else ""
            return f"{qualifier} {SHOWN_AS[word]}".strip()
    own_words = " ".join(words)
    return own_words if len(own_words) <= LONGEST_STATUS and not labelled(line)[0] else ""


def _words(text: str) -> list[str]:
    return "".join(char if char.isalpha() else " " for char in text.lower()).split()


def _named_after(phrases: tuple[str, ...], statements: list[str]) -> tuple[list[str], list[str]]:
    """The documents named after one of the phrases, and those of them where a part is meant."""
    references, in_part = [], []
    for statement in (text[:STATEMENT_LIMIT].lower() for text in statements):
        for phrase in phrases:
            if named := _references_in(statement.partition(phrase)[2].lstrip(" :*_\n")):
                references += named
                if not PART_WORDS.isdisjoint(_words(re.sub(REFERENCE, " ", statement))):
                    in_part += named
    return list(dict.fromkeys(references)), in_part


def _references_in(text: str) -> list[str]:
    """The first documents that a text names. `None (extends ADR-7)` and `step 7` name none."""
    if not text or text.startswith("—") or _words(text[:20])[:1] in (["no"], ["none"], ["n"]):
        return []
    references: list[str] = []
    end = 0
    for match in re.finditer(REFERENCE, text.partition("\n")[0]):
        before = [word for word in _words(text[end : match.start()]) if word != "and"]
        note, linked, named, prefix, number = match.groups()
        is_labelled = prefix or before[-1:] in (["adr"], ["adrs"], ["decision"], ["record"])
        if references and len(before) > bool(is_labelled):
            break
        if number and before and not is_labelled:
            continue
        end = match.end()
        if number:
            references.append(str(int(number)))
        elif name := note or linked or named:
            references.append(name.rpartition("/")[2].strip().removesuffix(".md"))
    return references
