"""Whether a document still holds: its status, and which others replace it or are replaced.

A status is named only where each statement about it is one of a few plain forms, with nothing
added but a date. Any other word could turn it round, so the model then gets it as it is written.
"""

from __future__ import annotations

import re
from itertools import takewhile

from memhooks.documents.dates import latest_day, without_dates
from memhooks.documents.markup import cells, is_table_rule
from memhooks.documents.outline import HEAD_LINES, fields_in, label_of, labelled
from memhooks.documents.status_words import ENDED, IN_FORCE, NAMED, PARTLY_SUPERSEDED, SUPERSEDED
from memhooks.text.sentences import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.documents.outline import Outline

LABELS = (
    *("status", "adr status", "decision status", "status and date", "statut", "estado", "stato"),
    *("durum", "статус", "状态", "狀態", "状態", "ステータス", "상태", "स्थिति", "الحالة"),
    *("current status", "status history", "status log", "situação", "stav", "стан", "trạng thái"),
    *("állapot", "κατάσταση", "สถานะ", "סטטוס", "وضعیت"),
)
REPLACED_BY = ("superseded by", "superceded by", "replaced by", "obsoleted by")
REPLACES = ("supersedes", "supercedes", "replaces", "obsoletes")
# Lines that often stand beside a status, and say nothing about it.
ASIDES = ("date", "author", "authors", "deciders", "decision makers", "created", "last updated")
NOTHING = ("", "none", "none yet", "n a", "na", "null", "~", "false", "nothing", "no", "tbd")
# How one of a line of choices is marked.
CHOSEN = r"\*\*|\[[xX]\]|[☑☒✅✔]"
TEXT_LIMIT = 3000
NOTICE_LINES = 12
# Of a longer status both ends are shown, as a later change is most often added last.
SHOWN_START, SHOWN_END = 150, 90
# A [[note]], a link, a file's name, or a number. Addresses are passed over.
REFERENCE = re.compile(
    r"\[\[([^\[\]|#]+)(?:[|#][^\[\]]*)?\]\]|\[[^\[\]]*\]\(<?([^()#>]+)(?:[#>][^()]*)?\)|https?:\S+"
    r"|(?<![\w./-])([\w./-]+\.(?:md|mdx|rst)\b)"
    r"|(?<![\w.])((?:adrs?|rfc|decision)[-_ #]*)?(\d{1,5})(?!\w|\.\d)(?:\]\[[^\]]*\])?"
)
# What a statement's words may be, with each reference written as @.
PLAINLY_REPLACED = re.compile(
    r"(partly )?(?:super[sc]eded|replaced|obsoleted)( in part)?(?: by((?: @| and)+))?"
)
PLAINLY_REPLACES = re.compile(
    r"(?:this (?:adr |decision )?)?(partly )?(?:super[sc]edes|replaces|obsoletes)"
    r"( parts? of)?(?: @| and)+"
)
PLAINLY_RELATED = re.compile(r"(?:relates to|related to|amends|extends)(?: @| and)+")


class Standing:
    """`status` is one of NAMED, or empty. `written` is the status in the document's own words.

    A reference is a link's path, a name or a number. `replaces` maps each to SUPERSEDED or
    PARTLY_SUPERSEDED where that is plain, and otherwise to the sentence that names it.
    """

    def __init__(self, outline: Outline) -> None:
        statements = _statements(outline)
        self.replaced_by: list[str] = []
        self.replaces: dict[str, str] = {}
        said = [status for status in map(self._read, statements) if status is not None]
        self.status = _agreed(said)
        self.written = _shortened(" ".join(statements)) if said else ""
        # Only for ranking, so "Rejected, as it is slow" may count although it is not named.
        opening = _words(self.written).partition(" ")[0]
        self.has_ended = (self.status or opening) in ENDED
        if said and self.status not in (*IN_FORCE, SUPERSEDED, PARTLY_SUPERSEDED):
            is_in_force = not self.status and said[0] in IN_FORCE
            self.replaces = dict.fromkeys(self.replaces, self.written) if is_in_force else {}

    def _read(self, statement: str) -> str | None:
        """The status that a statement plainly names, or "". None if it is about other documents."""
        words = _words(statement)
        if plainly := PLAINLY_REPLACED.fullmatch(words):
            self.replaced_by += _references(statement, bare_numbers=True)
            return PARTLY_SUPERSEDED if plainly[1] or plainly[2] else SUPERSEDED
        if plainly := PLAINLY_REPLACES.fullmatch(words):
            how = PARTLY_SUPERSEDED if plainly[1] or plainly[2] else SUPERSEDED
            self.replaces.update(dict.fromkeys(_references(statement, bare_numbers=True), how))
            return None
        if PLAINLY_RELATED.fullmatch(words):
            return None
        if words.startswith(REPLACED_BY):
            self.replaced_by += _references(statement)[:1]
        elif verb := re.search(rf"(?i)\b(?:{'|'.join(REPLACES)})\b", statement):
            for reference in _references(statement[verb.end() :]):
                self.replaces.setdefault(reference, _shortened(statement))
        return words if words in NAMED else ""


def _statements(outline: Outline) -> list[str]:
    """The sentences of every place that states a status, and of the fields about replacing."""
    stated = outline.field(*LABELS, "state")
    places = [text[:TEXT_LIMIT] for text in _places(outline, has_field=bool(stated))]
    opening = [s for s in outline.sections[:2] if s.level < 2]
    head = [line for s in opening for line in outline.lines[s.start : s.end]][:60]
    table = _status_column([line for line in head if line.startswith("|")])
    lines = [line for text in places for line in _current(_own_lines(text))] or _current(table)
    if stated.lower() not in " ".join(lines).lower() and not table:
        lines = [*_current(_own_lines(stated[:TEXT_LIMIT])), *lines]
    quoted = "\n".join(places)
    for label in (*REPLACED_BY, *REPLACES):
        if (value := outline.field(label)[:TEXT_LIMIT]) not in quoted and not _is_empty(value):
            lines.append(f"{label.capitalize()} {value}")
    lines += [notice for notice in _notices(outline) if notice not in quoted]
    found = [part for line in lines for part in _parts(line)]
    return list({_words(part) + str(_references(part, True)): part for part in found}.values())


def _places(outline: Outline, has_field: bool) -> Iterator[str]:
    """The text of each status label in the opening, and of each status section."""
    paragraphs = [text for section in outline.sections[:2] for text in section.paragraphs[:10]]
    for text, following in zip(paragraphs, [*paragraphs[1:], ""]):
        lines = text.split("\n")[:HEAD_LINES]
        for position, line in enumerate(lines, 1):
            if label_of(line) in LABELS:
                yield "\n".join(lines[position:]) or following
            elif (pairs := fields_in(line)) and pairs[0][0] in LABELS and line[0] != "|":
                more = takewhile(lambda below: not labelled(below)[0], lines[position:])
                yield "\n".join([pairs[0][1], *more])
    # Beside a field, a heading deep in the text is subject matter, such as an API's status.
    for section in (s for s in outline.sections if s.level <= 2 or not has_field):
        label, value = labelled(section.title)
        if section.label in LABELS:
            yield "\n\n".join(outline.under(section.label) or section.code)
            if section.level > 2:
                return
        elif label in LABELS:
            yield "\n\n".join([value, *section.paragraphs])


def _notices(outline: Outline) -> Iterator[str]:
    """A line above the text, such as "> Superseded by ADR 5", may be newer than the status."""
    for line in outline.lines[:NOTICE_LINES]:
        notice = line.lstrip(">*- ")[:TEXT_LIMIT]
        is_replaced = notice.lower().startswith(REPLACED_BY) and ":" not in notice[:20]
        is_ended = line[:1] == ">" and _words(notice).partition(" ")[0] in ENDED
        if is_replaced or (is_ended and labelled(line)[0] not in REPLACED_BY):
            yield notice


def _own_lines(text: str) -> list[str]:
    """Without a template's advice and choices, struck-out words, asides and empty fields."""
    lines = ("".join(text.split("~~")[::2]).strip() or text).split("\n")
    if table := _status_column([line for line in lines if line.startswith("|")]):
        lines = table + [line for line in lines if not line.startswith("|")]
    is_quote_advice = any(line.strip() and line[0] != ">" for line in lines)
    own: list[str] = []
    lead = ""
    for line in lines:
        label, value = labelled(line)
        item = re.sub(r"^(?:[-*+>] +)+(?:\[[xX]\] *)?", "", line)
        is_advice = line[:1] == ">" and is_quote_advice and _is_choice(line, r"\W+")
        is_unfilled = label in (*REPLACED_BY, *REPLACES) and _is_empty(value) and value
        is_unticked = item.startswith("[ ]") and "[x]" not in item.lower()
        if is_advice or is_unfilled or label in ASIDES or is_unticked:
            continue
        if label_of(line) in (*REPLACED_BY, *REPLACES, "relates to"):
            lead = f"{line} "  # The references follow, most often as a list.
        elif own and own[-1] and line[:1].islower() and not label:
            own[-1] += f" {line}"
        elif not _is_choice(line, r"[|/]"):
            own.append(line and lead + (value if label in LABELS else item).strip())
        elif len(marked := [c for c in re.split(r"[|/]", line) if re.search(CHOSEN, c)]) == 1:
            own.append(re.sub(CHOSEN, "", marked[0]).strip())
    return [line for line in own if _words(line) not in ("", *REPLACED_BY, *REPLACES, "relates to")]


def _status_column(rows: list[str]) -> list[str]:
    """Of a table with a column of statuses and one of dates, each row's status and date."""
    header = [label_of(cell) for cell in cells(rows[0])] if rows else []
    column = next((at for at, label in enumerate(header) if label in LABELS), None)
    body = [row for row in rows[1:] if not is_table_rule(row) and len(cells(row)) == len(header)]
    if column is None or not all(
        latest_day(row) and labelled(row)[0] not in ASIDES for row in body
    ):
        return []
    return [f"{cells(row)[column]} {latest_day(row)}" for row in body]


def _current(lines: list[str]) -> list[str]:
    """Of a dated history, or of steps joined by arrows, only the last step."""
    if len(lines) > 1 and all(latest_day(line) for line in lines):
        last = max(reversed(lines), key=latest_day)
        lines = [last] if _is_named(last) and _words(last) != "amended" else lines
    steps = [re.split(r"->|→", line) for line in lines]
    return [own[-1].strip() if all(map(_is_named, own)) else "→".join(own) for own in steps]


def _parts(line: str) -> list[str]:
    """A line's sentences, and the clauses of one whose clauses are all plain."""
    # A link's text, such as "[12. Use cents]", ends no sentence.
    joined = re.sub(r"\[[^\[\]]*\]", lambda link: link[0].replace(" ", "\0"), line)
    whole = [line] if _is_named(line) else [s.replace("\0", " ") for s in sentences(joined)]
    for position, sentence in reversed(list(enumerate(whole))):
        clauses = re.split(r"(?i)(?:[,;]| [-—–]| \() ?(?=part|super|replace)", sentence)
        if all(map(_is_named, clauses)):
            whole[position : position + 1] = clauses
    return whole


def _is_named(text: str) -> bool:
    words = _words(text)
    return words in NAMED or any(p.fullmatch(words) for p in (PLAINLY_REPLACED, PLAINLY_REPLACES))


def _is_choice(line: str, between: str) -> bool:
    return len({_words(text).partition(" ")[0] for text in re.split(between, line)} & {*NAMED}) > 2


def _is_empty(value: str) -> bool:
    return _words(value.partition("(")[0] if "](" not in value else value) in NOTHING


def _agreed(said: list[str]) -> str:
    """The one status that all statements name. Being replaced follows on being in force."""
    distinct = list(dict.fromkeys(said))
    if len(distinct) == 2 and distinct[0] in IN_FORCE and distinct[1].endswith(SUPERSEDED):
        return distinct[1]
    return distinct[0] if len(distinct) == 1 else ""


def _words(text: str) -> str:
    """A statement in lower case, without dates and decoration. Signs that may negate it stay."""
    # In "[rule 3 of ADR 2](...)", the first words are no part of the reference.
    text = re.sub(r"\[([^\[\]]{1,60} )(?=(?:adr|rfc)[-_ #]*\d)", r"\1[", text.lower())
    text = REFERENCE.sub(" @ ", without_dates(re.sub(r":[a-z_]+:", " ", text)))
    words = re.findall(r"[^\W_]+|[@?~☐❌✗✘🚫]", text.replace("partially", "partly"))
    is_decoration = not set(words).isdisjoint(ENDED)
    return " ".join(word for word in words if not (is_decoration and word in "❌✗✘🚫"))


def _references(text: str, bare_numbers: bool = False) -> list[str]:
    """Outside a plain statement, a number counts only with a label: "5 cron jobs" is no ADR."""
    found = []
    for note, link, name, label, number in REFERENCE.findall(without_dates(text.lower())):
        if number and (label or bare_numbers):
            found.append(str(int(number)))
        elif target := (note or link or name).strip():
            found.append(target)
    return found


def _shortened(text: str) -> str:
    text = " ".join(text.replace("**", "").split())
    is_short = len(text) <= SHOWN_START + SHOWN_END
    return text if is_short else f"{text[:SHOWN_START]} […] {text[-SHOWN_END:]}"
