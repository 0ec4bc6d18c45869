"""Whether the store already holds a fact, so that none is stored twice."""

from __future__ import annotations

import os

from memhooks import files
from memhooks.search.terms import fields_of, terms_of
from memhooks.store.record import Record, document_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.capture.turns import Fact
    from memhooks.store.store import Store

# High: a decision that reverses a record shares most of its words with it.
SAME_FACT_SHARE = 0.8
COMPARED = 5
SETTLED_FILE = "settled-facts.txt"


def is_known(store: Store, fact: Fact, captures_count: bool) -> bool:
    settled = store.project.lasting(SETTLED_FILE)
    if os.path.exists(settled) and fact["key"] in files.read_lines(settled):
        return True
    if captures_count and store.index().with_key(f"fact:{fact['key']}"):
        return True
    return any(
        (captures_count or not record.is_capture)
        and share_in(fact["excerpt"], record) >= SAME_FACT_SHARE
        for record in nearest(store, fact["excerpt"])
    )


def settle(store: Store, keys: list[str]) -> None:
    """A record now holds these facts: their captures go, and they are not captured again."""
    with store.lock():
        with open(store.project.lasting(SETTLED_FILE), "a", encoding="ascii") as file:
            file.writelines(f"{key}\n" for key in keys)
        for key in keys:
            for capture in store.read_hits(store.index().with_key(f"fact:{key}")):
                if capture.private:
                    store.delete(capture)


def nearest(store: Store, text: str) -> list[Record]:
    return store.read_hits(
        [hit.path for hit in store.index().search(text, COMPARED, gate=False).hits]
    )


def share_in(text: str, record: Record) -> float:
    """The share of a text's terms that a record has too."""
    terms = set(terms_of(text).split())
    held = set(" ".join(fields_of(document_of(record.data))).split())
    return len(terms & held) / max(len(terms), 1)
