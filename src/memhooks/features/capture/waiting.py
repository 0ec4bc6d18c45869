"""Facts that are found but not yet dealt with. They outlive a session that is killed."""

from __future__ import annotations

import os
import time

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event
    from memhooks.features.capture.turns import Fact

FILE_LIMIT = 200_000
MOST_READ = 200
FIELDS = {"category": str, "excerpt": str, "key": str, "score": float, "found_at": float}


class Waiting:
    """One feature's queue. Each fact has a file, so parallel sessions need no lock."""

    def __init__(self, event: Event, feature: str) -> None:
        self._session = event.session
        self._folder = event.project.personal_path("waiting", feature)

    def add(self, facts: list[Fact]) -> None:
        for fact in facts:
            whole = {**fact, "session": self._session.id, "found_at": time.time()}
            files.write_text(self._path(fact), quick_json.dumps(whole), durable=False)

    def facts(self) -> list[Fact]:
        """This session's, and those that were left before it began. The best come first."""
        began = self._session.get("began_at", float("inf"))
        found = filter(None, map(_read, files.listing(self._folder, ".json")[:MOST_READ]))
        ours = [f for f in found if f.get("session") == self._session.id or f["found_at"] <= began]
        return sorted(ours, key=lambda fact: (-fact["score"], fact["found_at"]))

    def remove(self, facts: list[Fact]) -> None:
        for fact in facts:
            files.remove(self._path(fact))

    def _path(self, fact: Fact) -> str:
        return os.path.join(self._folder, f"{fact['key']}.json")


def _read(path: str) -> Fact | None:
    """A damaged file is dropped, or it would be met at every stop."""
    from memhooks.features.capture.turns import CATEGORIES

    try:
        fact = files.read_object(path, FILE_LIMIT)
    except FileNotFoundError:
        return None  # A parallel session has just dealt with it.
    except MemError:
        fact = {}
    is_whole = all(isinstance(fact.get(field), kind) for field, kind in FIELDS.items())
    if is_whole and fact["key"] == files.stem(path) and fact["category"] in CATEGORIES:
        return fact
    files.remove(path)
    return None
