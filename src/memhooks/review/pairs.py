"""Records of which only one should stay, and which one that is."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from memhooks.core import files
from memhooks.records.comparison import (
    DIFFERENT,
    DUPLICATE_SHARE,
    OPPOSED,
    both_hold,
    has_replaced_word,
    relation,
)
from memhooks.records.record import Record
from memhooks.records.stances import Contradictions
from memhooks.records.store import Store
from memhooks.search.document import Document
from memhooks.search.duplicates import near_duplicates

# A record is compared with this many of those that stay, which keeps the time linear.
MOST_COMPARED = 20


class Pairs:
    """Only records that are still recalled take part, so none gives way to an expired one."""

    def __init__(self, store: Store, records: Iterable[Record]) -> None:
        self._store = store
        self._paths: list[str] = []
        self._contradictions = Contradictions()
        # id: the id that it supersedes
        self._predecessors: dict[str, str] = {}
        links = near_duplicates(self._noted(records))
        self._rivals = {frozenset(pair) for pair in self._with_one_ancestor()}
        links += [*self._contradictions.pairs()]
        self._neighbours: dict[str, set[str]] = defaultdict(set)
        for first, second in [*((self._paths[a], self._paths[b]) for a, b in links), *self._rivals]:
            self._neighbours[first].add(second)
            self._neighbours[second].add(first)

    def decided(self) -> Iterator[tuple[str, str, str]]:
        """The kind, the path of the record to retire, and the path of one that stays."""
        for group in self._groups():
            staying: dict[str, Record] = {}
            for record in sorted(self._store.read_hits(group), key=self._rank, reverse=True):
                # Copies are linked to their original alone, which may not be the one that stays.
                near = sorted(path for path in self._neighbours[record.path] if path in staying)
                winners = dict.fromkeys([*near[:MOST_COMPARED], *islice(staying, 2)])
                kind, winner = self._verdict(record, [staying[path] for path in winners])
                if kind:
                    yield kind, record.path, winner
                if kind in ("", "alike"):
                    staying[record.path] = record

    def _verdict(self, loser: Record, winners: list[Record]) -> tuple[str, str]:
        """The first kind that would retire it, else a likeness, with the other record's path."""
        likeness = "", ""
        for winner in winners:
            if (kind := self._kind(loser, winner)) == "alike":
                likeness = kind, winner.path
            elif kind:
                return kind, winner.path
        return likeness

    def _noted(self, records: Iterable[Record]) -> Iterator[Document]:
        for record in records:
            if record.supersedes:
                self._predecessors[record.id] = record.supersedes
            is_live = record.status == "active" and not record.is_expired(self._store.settings)
            if is_live and not record.is_outdated:
                self._contradictions.add(len(self._paths), record)
                self._paths.append(record.path)
                yield record.document()

    def _with_one_ancestor(self) -> Iterator[tuple[str, str]]:
        heirs: dict[str, str] = {}
        for path in self._paths:
            old = files.stem(path)
            while (old := self._predecessors.get(old, "")) and old not in heirs:
                heirs[old] = path
            if old and heirs[old] != path:
                yield heirs[old], path

    def _groups(self) -> Iterator[list[str]]:
        """The records that are linked, directly or through others."""
        seen: set[str] = set()
        for start in sorted(self._neighbours):
            group = [] if start in seen else [start]
            seen.add(start)
            for path in group:
                group += sorted(self._neighbours[path] - seen)
                seen |= self._neighbours[path]
            yield group

    def _rank(self, record: Record) -> tuple[object, ...]:
        return (
            not record.private,
            not record.unreviewed,
            record.content.get("status") != "proposed",
            record.end(self._store.settings) is None,
            record.seconds("created_at") or 0,
            os.path.getmtime(record.path),
        )

    def _kind(self, loser: Record, winner: Record) -> str:
        if _replaces(loser, winner) or _replaces(winner, loser) or both_hold(loser, winner):
            return ""
        if frozenset((loser.path, winner.path)) in self._rivals:
            return "rivals"
        verdict = relation(loser, winner, DUPLICATE_SHARE)
        if verdict == DIFFERENT and relation(winner, loser, DUPLICATE_SHARE) == OPPOSED:
            verdict = OPPOSED
        if verdict == OPPOSED:
            # For its owner, a lesson wins over the team's opposite rule.
            is_own_way = loser.is_lesson and loser.private and not winner.private
            return "" if is_own_way else "contradiction"
        if verdict == DIFFERENT or (loser.check and not winner.check):
            return ""
        has_other_scope = _triggers(winner) and _triggers(loser) - _triggers(winner)
        return "alike" if has_other_scope or has_replaced_word(loser, winner) else "duplicate"


def _triggers(record: Record) -> set[str]:
    return {*record.related_files, *record.commands, *record.tools}


def _replaces(new: Record, old: Record) -> bool:
    """Until it is kept or shared, a record stands beside the one that it replaces."""
    return old.id in (new.supersedes, *new.proposed_to_replace)
