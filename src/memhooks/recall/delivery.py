"""Handing memories to the model, and telling the user of it."""

from __future__ import annotations

from memhooks.core import activity_log
from memhooks.core.budget import fenced
from memhooks.core.event import Context, Notice
from memhooks.recall.by_call import records_of, triggered
from memhooks.recall.lines import BUDGET, SHORTEST_LINE, listing, titles
from memhooks.records.document_file import DocumentFile
from memhooks.records.triggers import is_guidance, replaced_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from memhooks.core.event import Outputs
    from memhooks.recall.history import RecallHistory
    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record
    from memhooks.records.store import Store

# Two statements can only be opposites if they share this much of the shorter one's terms.
SHARED_TERMS = 0.5


def unseen(store: Store, history: RecallHistory, memories: Sequence[Memory]) -> list[Memory]:
    return offerable(store, [memory for memory in memories if not history.has_had(memory)])


def offerable(store: Store, memories: Sequence[Memory]) -> list[Memory]:
    """Each once, less lessons that wait for their failure and records that the person overrules."""
    return [
        memory
        for memory in {memory.path: memory for memory in memories}.values()
        if isinstance(memory, DocumentFile)
        or not (_waits_for_failure(memory) or _is_overruled(store, memory))
    ]


def hand_over(
    store: Store,
    memories: Sequence[Memory],
    introduction: str,
    on_sent: Callable[[list[Memory]], object] = lambda _: None,
) -> Outputs:
    """The memories for the model, and a line that names them for the user."""

    for part, text in _by_trust(store, memories):

        def sent(part: list[Memory] = part, text: str = text) -> None:
            _note_shown(store, part, text)
            on_sent(part)

        is_to_respect = is_guidance(part[0])
        yield Context("recalled memories", introduction, text, "`mem search`", sent, is_to_respect)
        introduction = ""
    yield from tell_user(store, "Recalled", memories)


def hand_over_once(
    store: Store, history: RecallHistory, memories: Sequence[Memory], introduction: str
) -> Outputs:
    """Those that the context has not had. If the reply has no room for them, they come again."""
    return hand_over(store, unseen(store, history, memories), introduction, history.give)


def in_fences(store: Store, memories: Sequence[Memory]) -> str:
    """The memories as text for a refusal or a subagent's task."""
    parts = _by_trust(store, memories)
    for part, text in parts:
        _note_shown(store, part, text)
    return "\n".join(fenced(text, is_guidance(part[0])) for part, text in parts)


def tell_user(store: Store, opening: str, memories: Sequence[Memory]) -> Outputs:
    if memories and store.settings["notices.enabled"]:
        yield Notice(f"{opening} {titles(memories)}")


def _by_trust(store: Store, memories: Sequence[Memory]) -> list[tuple[list[Memory], str]]:
    """Guidance and data, each with its lines, the part with the first memory first."""
    budget = max(BUDGET, 2 * SHORTEST_LINE * len(memories))
    parts: dict[bool, list[tuple[Memory, str]]] = {}
    for memory, line in zip(memories, listing(store, memories, budget).split("\n")):
        parts.setdefault(is_guidance(memory), []).append((memory, line))
    return [([m for m, _ in part], "\n".join(line for _, line in part)) for part in parts.values()]


def _note_shown(store: Store, memories: list[Memory], text: str) -> None:
    activity_log.note(store.project, "shown", ids=[m.id for m in memories], characters=len(text))


def _waits_for_failure(record: Record) -> bool:
    return record.unreviewed and record.lesson.get("source") == "failure"


def _is_overruled(store: Store, record: Record) -> bool:
    """Whether the person's own lesson replaces a team's record, or says the opposite."""
    if record.private:
        return False
    from memhooks.search.terms import terms_of

    terms = set(terms_of(record.statement()).split()) if is_guidance(record) else set()

    def is_close(target: str) -> bool:
        own = set(target.split())
        return record.id in own or len(own & terms) > SHARED_TERMS * min(len(own), len(terms))

    rivals = records_of(store, triggered(store, "own", [""], is_close))
    if not rivals or any(record.id in replaced_by(own) for own in rivals):
        return bool(rivals)
    from memhooks.records.comparison import OPPOSED, relation

    return any(relation(own, record) == OPPOSED for own in rivals)
