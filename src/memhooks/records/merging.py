"""Merging two people's versions of one record, field by field, from the version that both had."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any

from memhooks.records.lifecycle import KEPT_CHANGES, STATUS_FIELDS
from memhooks.text.json_edit import is_same
from memhooks.text.wording import seconds_of

Values = dict[str, Any]

STATUS = "record_status"
# The order of these means nothing, and no item is a rewording of another.
SETS = ("tags", "related_files", "commands", "tools")
# Both sides change these with each update, and neither meant anything by it.
BOOKKEEPING = ("created_at", "updated_at", "changes", "times_updated", "verified")


class Merge:
    """`data` is the merged record. A field that is null counts as absent.

    `clashes` has both values of each field that the two sides changed in different ways.
    `choose` says which side wins such a field, "ours" or "theirs"; where it says nothing, ours
    stands in. A field in `indivisible` is taken whole from one side.
    """

    def __init__(
        self,
        base: Values,
        ours: Values,
        theirs: Values,
        choose: Callable[[str], str],
        indivisible: Collection[str] = (),
    ) -> None:
        self.clashes: dict[str, Values] = {}
        self._choose = choose
        self._indivisible = indivisible
        versions = (base, ours, theirs)
        apart = (*BOOKKEEPING, STATUS, *STATUS_FIELDS)
        rest = ({key: item for key, item in each.items() if key not in apart} for each in versions)
        merged = self._object("", *rest) | self._status(*versions) | _bookkeeping(*versions)
        self.data = {key: merged[key] for key in {**ours, **theirs} if key in merged}

    def _value(self, field: str, base: Any, ours: Any, theirs: Any) -> Any:
        if is_same(ours, theirs) or is_same(theirs, base):
            return ours
        if is_same(ours, base):
            return theirs
        kinds = {type(ours), type(theirs), type(ours if base is None else base)}
        if kinds == {dict} and field not in self._indivisible:
            return self._object(f"{field}.", base or {}, ours, theirs)
        if kinds == {list} and field not in self._indivisible:
            merged = _merged_list(base or [], ours, theirs, field in SETS)
            if merged is not None:
                return merged
        return self._clash(field, ours, theirs)

    def _object(self, prefix: str, base: Values, ours: Values, theirs: Values) -> Values:
        merged = {
            key: self._value(prefix + key, base.get(key), ours.get(key), theirs.get(key))
            for key in {**ours, **theirs}
        }
        kept_null = {key for key, item in ours.items() if item is None}
        return {key: item for key, item in merged.items() if item is not None or key in kept_null}

    def _status(self, *versions: Values) -> Values:
        """A status comes whole, with its date, its reason and its successor."""
        base, ours, theirs = (
            {key: each[key] for key in (STATUS, *STATUS_FIELDS) if key in each} for each in versions
        )
        if base in (ours, theirs):
            return theirs if ours == base else ours
        if _status_word(ours) == _status_word(theirs):
            # If each side has a successor of its own, `mem review` pairs the two.
            return theirs if theirs.get("superseded_by") and not ours.get("superseded_by") else ours
        return dict(self._clash(STATUS, ours, theirs))

    def _clash(self, field: str, ours: Any, theirs: Any) -> Any:
        self.clashes[field] = {"ours": ours, "theirs": theirs}
        return theirs if self._choose(field) == "theirs" else ours


def _status_word(status: Values) -> str:
    return str(status.get(STATUS) or "active").strip().lower()


def _bookkeeping(base: Values, ours: Values, theirs: Values) -> Values:
    def values(key: str, kind: type) -> list[Any]:
        return [side[key] for side in (ours, theirs) if isinstance(side.get(key), kind)]

    merged: Values = {key: item for key, item in {**theirs, **ours}.items() if key in BOOKKEEPING}
    if times := values("created_at", str):
        merged["created_at"] = min(times, key=_time)
    if times := values("updated_at", str):
        merged["updated_at"] = max(times, key=_time)
    if counts := values("times_updated", int):
        before = base.get("times_updated") or 0 if base else min(counts)
        merged["times_updated"] = max(sum(counts) - (before if type(before) is int else 0), *counts)
    if histories := values("changes", list):
        entries = {key: entry for each in histories for key, entry in _keyed(each).items()}
        # What one side has taken out of the history stays out.
        common = _keyed(base.get("changes") or [])
        gone = {key for each in histories for key in common.keys() - _keyed(each).keys()}
        kept = (entry for key, entry in entries.items() if key not in gone)
        merged["changes"] = sorted(kept, key=_time)[-KEPT_CHANGES:]
    return merged


def _time(stamp_or_change: Any) -> float:
    stamp = stamp_or_change.get("date") if isinstance(stamp_or_change, dict) else stamp_or_change
    return seconds_of(str(stamp)) or 0


def _merged_list(base: list[Any], ours: list[Any], theirs: list[Any], is_set: bool) -> Any:
    """Both sides' additions, without what either removed. None if they cannot both hold."""
    old, first, second = (_keyed(items) for items in (base, ours, theirs))
    common = [key for key in old if key in first and key in second]
    first_order, second_order = ([key for key in each if key in common] for each in (first, second))
    if not is_set:
        gone = (key for key in old if key not in first and key not in second)
        if any(_in_place_of(key, old, first) != _in_place_of(key, old, second) for key in gone):
            return None
        if common not in (first_order, second_order) and first_order != second_order:
            return None
    if first_order == common != second_order:
        first, second = second, first  # The side that changed the order gives it.
    order, position = list(first), 0
    for key in second:
        if key in order:
            position = order.index(key) + 1
        elif key not in old:
            # An addition follows what it followed on its own side, and the other side's additions.
            while position < len(order) and not (
                order[position] in old or order[position] in second
            ):
                position += 1
            order.insert(position, key)
            position += 1
    items = {**second, **first}
    return [items[key] for key in order if key not in old or key in common]


def _keyed(items: list[Any]) -> dict[str, Any]:
    """Each item by a key that two lists share. A repeated step is an item of its own."""
    seen: Counter[str] = Counter()
    keyed = {}
    for item in items:
        text = json.dumps(item, sort_keys=True)
        seen[text] += 1
        keyed[f"{seen[text]} {text}"] = item
    return keyed


def _in_place_of(key: str, old: Values, new: Values) -> list[str]:
    """What a side added where it took out this item: its rewording, if it has one."""
    before = list(old)[: list(old).index(key)]
    anchor = next((each for each in reversed(before) if each in new), None)
    following = list(new)[list(new).index(anchor) + 1 if anchor else 0 :]
    return following[: next((n for n, each in enumerate(following) if each in old), len(following))]
