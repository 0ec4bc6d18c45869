"""Memories in words: a line each for the model, and one line for the user."""

from __future__ import annotations

import os

from memhooks.records.document_file import DocumentFile
from memhooks.text.secrets import mask
from memhooks.text.wording import age, one_line, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record
    from memhooks.records.store import Store

BUDGET = 1850
SHORTEST_LINE = 150
# A line's text gets this much, however long its path and marks are.
SHORTEST_TEXT = 60
LONGEST_PASSAGE = 450
TITLES_NAMED = 3
NAMED_TITLE_LENGTH = 40


def listing(store: Store, memories: Sequence[Memory], budget: int = BUDGET) -> str:
    """A line for each memory. Short lines leave their share of the budget to the long ones."""
    heads = [_head(store, memory, _rivals(memory, memories)) for memory in memories]
    texts = [[one_line(mask(part)) for part in _parts(memory)] for memory in memories]
    lengths = [len(head) + len(" ".join(parts)) for head, parts in zip(heads, texts)]
    lines = []
    for head, parts, room in zip(heads, texts, _shares(lengths, budget)):
        rooms = _shares(
            list(map(len, parts)), max(max(room, SHORTEST_LINE) - len(head), SHORTEST_TEXT)
        )
        lines.append(head + " ".join(map(one_line, parts, rooms)))
    return "\n".join(lines)


def line_of(store: Store, memory: Memory) -> str:
    return listing(store, [memory], 100_000)


def titles(memories: Sequence[Memory]) -> str:
    named = [f'"{one_line(mask(memory.title), NAMED_TITLE_LENGTH)}"' for memory in memories]
    return some(named, TITLES_NAMED)


def _shares(lengths: list[int], budget: int) -> list[int]:
    shares = list(lengths)
    for done, position in enumerate(sorted(range(len(lengths)), key=lengths.__getitem__)):
        shares[position] = min(lengths[position], budget // (len(lengths) - done))
        budget -= shares[position] + 1
    return shares


def _rivals(memory: Memory, memories: Sequence[Memory]) -> list[str]:
    """Two branches can each replace one record with a successor of their own."""
    if isinstance(memory, DocumentFile) or not memory.supersedes:
        return []
    others = (m for m in memories if not isinstance(m, DocumentFile) and m is not memory)
    rivals = [other.id for other in others if other.supersedes == memory.supersedes]
    return [f"at odds with {rival}: see `mem review`" for rival in rivals[:1]]


def _head(store: Store, memory: Memory, warnings: list[str]) -> str:
    if isinstance(memory, DocumentFile):
        marks = [*memory.standing(), age(memory.seconds("updated_at"))]
    else:
        marks = [age(memory.seconds("updated_at")), *_record_marks(memory)]
        marks += _overtaken(store, memory) if memory.category == "session_summary" else []
    marks += [*warnings, *store.marks().of(memory)]
    return one_line(f"- {memory.id} ({mask(', '.join([memory.category, *marks]))}):") + " "


def _record_marks(record: Record) -> list[str]:
    marks = []
    if record.branch:
        marks.append(f"on {one_line(record.branch, 60)}")
    if record.source:
        marks.append(f"from {record.source}")
    if record.unreviewed:
        marks.append("unreviewed")
    if record.in_conflict:
        marks.append("in a merge conflict: run `mem resolve`")
    return marks


def _overtaken(store: Store, summary: Record) -> list[str]:
    """A summary tells of its own day, and a later decision may have reversed a part of it."""
    from memhooks.core.reversals import reversals_of
    from memhooks.records.record import texts

    notes = map(reversals_of(store.project).note, texts(summary.content))
    return [f"in part {note}" for note in notes if note][:1]


def _parts(memory: Memory) -> list[str]:
    """The title with the gist; for a document, also the passage that matched, if it is another."""
    gist, title = one_line(memory.gist()), memory.title
    is_known = title.rstrip("….") in gist[:130]
    if not isinstance(memory, DocumentFile):
        return [gist if is_known else f"{title}. {gist}"]
    is_known = is_known or os.path.basename(memory.path) == f"{title}.md"
    summary = gist if is_known else f"{title}. {gist}"
    passage = one_line(memory.passage, LONGEST_PASSAGE)
    opening = (passage.partition(": ")[2] or passage)[:40]
    return [summary] if opening in gist else [summary, f"[…] {passage}"]
