"""Where a long file divides into entries, and which of its lines are a dated journal."""

from __future__ import annotations

import re
from collections import Counter

from memhooks.documents.dates import has_date
from memhooks.documents.formats import PART_HEADINGS
from memhooks.documents.markup import is_table_rule, plain
from memhooks.documents.outline import labelled
from memhooks.text import markdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.documents.outline import Outline, Section

# A list item, a table's row, or a paragraph that opens in bold or with a date.
ITEM = re.compile(r"[-*+]\s|\d{1,4}[.)]\s|\||\*\*|\[?\d{4}-\d\d")
# Shorter items are the parts of one list, such as of libraries, and say nothing alone.
SHORTEST_ITEM = 40
SHORTEST_LESSON = 15
# A section up to this length can be given whole.
LONGEST_ENTRY = 1200
# A heading of more words is a lesson's own title, and the list below it explains that lesson.
TOPIC_WORDS = 3
DATE_WITHIN = 24
# A file of more stays whole, as dividing it would take longer than a hook may.
MOST_ENTRIES = 2000


class Span:
    """An entry's place among an outline's lines, and the headings above it, the nearest last."""

    def __init__(self, start: int, end: int, headings: list[str], is_item: bool = False) -> None:
        self.start = start
        self.end = end
        self.headings = headings
        self.is_item = is_item


def spans(outline: Outline, is_collection: bool) -> list[Span]:
    """Each section with its parts, or each item of its list. The first is the file's opening."""
    found = []
    # Labels that recur, such as "Problem:" and "Fix:", mark the parts of entries.
    labels = Counter(labelled(line)[0] for line in outline.lines if ITEM.match(line))
    parts = {label for label, times in labels.items() if label and times > 1} | {*PART_HEADINGS}
    for section in _sections_with_their_parts(outline):
        starts = _item_starts(outline, section)
        # Where a list's first label comes again, such as "Rule:", it opens each entry.
        own = [labelled(outline.lines[at])[0] for at in starts]
        opening = set(own[:1]).intersection(own[1:]).difference(PART_HEADINGS)
        items = [at for at in starts if _opens(outline.lines[at], parts - opening)]
        if not is_collection:  # A row says little without the head of its table.
            items = [at for at in items if outline.lines[at][0] != "|"]
        if not _is_a_list_of_entries(outline, section, items, is_collection):
            items = []
        lead = Span(section.start, [*items, section.end][0], section.headings)
        has_prose = any(line[:1] not in "|" for line in outline.lines[lead.start + 1 : lead.end])
        if len(section.headings) > outline.title_headings and (has_prose or not items):
            found.append(lead)
        for start, end in zip(items, [*items[1:], section.end]):
            found.append(Span(start, end, section.headings, is_item=True))
    return [Span(0, found[0].start, []), *found] if 1 < len(found) <= MOST_ENTRIES else []


def journal_lines(outline: Outline) -> set[int]:
    """The lines under a dated heading, and those of each item that opens with a date."""
    lines: set[int] = set()
    for section, above in _with_headings_above(outline):
        span = Span(section.start, section.end, [])
        starts = _item_starts(outline, span)
        if any(has_date(each.title) for each in [*above, section]):
            lines.update(range(span.start, span.end))
        for start, end in zip(starts, [*starts[1:], span.end]):
            if has_date(outline.lines[start], within=DATE_WITHIN):
                lines.update(range(start, end))
    return lines


def _with_headings_above(outline: Outline) -> Iterator[tuple[Section, list[Section]]]:
    above: list[Section] = []
    for section in outline.sections:
        above = [each for each in above if 0 < each.level < section.level]
        yield section, above
        above = [*above, section]


def _sections_with_their_parts(outline: Outline) -> list[Span]:
    times = Counter(section.label for section in outline.sections)
    found: list[Span] = []
    for section, above in _with_headings_above(outline):
        is_part = section.label in PART_HEADINGS or times[section.label] > 1
        if is_part and len(above) > outline.title_headings and found[-1].start == above[-1].start:
            found[-1].end = section.end
        else:
            headings = [plain(each.title) for each in [*above, section] if each.level]
            found.append(Span(section.start, section.end, headings))
    return found


def _item_starts(outline: Outline, span: Span) -> list[int]:
    lines = outline.lines[span.start : span.end]
    first = next((line for line in lines if ITEM.match(line.lstrip())), "")
    indent = first[: len(first) - len(first.lstrip())]
    lines = [line.removeprefix(indent) for line in lines]
    rows = zip(markdown.with_fences(lines), [*lines[1:], ""])
    return [
        at
        for at, ((line, is_code), below) in enumerate(rows, span.start)
        if ITEM.match(line) and not (is_code or is_table_rule(line) or is_table_rule(below))
    ]


def _opens(line: str, part_labels: set[str]) -> bool:
    return line[0] == "|" or labelled(line)[0] not in part_labels


def _is_a_list_of_entries(
    outline: Outline, section: Span, items: list[int], is_collection: bool
) -> bool:
    lines = outline.lines[section.start : section.end]
    labels = {markdown.heading(line)[1] for line in lines[1:]}
    if len(items) < 2 or not labels.isdisjoint(PART_HEADINGS) or _is_told_in_parts(lines):
        return False
    listed = "".join(outline.lines[items[0] : section.end])
    heading = section.headings[-1] if len(section.headings) > outline.title_headings else ""
    words = [word for word in heading.split() if word.isalpha()]
    is_only_section = len(outline.sections) <= outline.title_headings + 2
    is_topic = is_collection and (len(words) <= TOPIC_WORDS or is_only_section)
    shortest = SHORTEST_LESSON if is_collection else SHORTEST_ITEM
    # In bytes, as a script with fewer signs to a word needs more bytes for each.
    says_enough = len(listed.encode(errors="replace")) >= shortest * len(items)
    return says_enough and (is_topic or len(listed) > LONGEST_ENTRY)


def _is_told_in_parts(lines: list[str]) -> bool:
    """Whether a section is one account, as "**Problem:**" directly below its heading shows."""
    first = next(filter(str.strip, lines[1:]), "")
    return labelled(first)[0] in PART_HEADINGS and first[0] != "|"
