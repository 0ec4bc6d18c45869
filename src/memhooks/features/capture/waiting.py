"""Facts that are found but not yet dealt with. They outlive a session that is killed."""

from __future__ import annotations

import os
import time

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event
    from memhooks.detection.turns import Fact

FILE_LIMIT = 200_000
MOST_READ = 200
FIELDS = {"category": str, "excerpt": str, "key": str, "score": float, "found_at": float}
# The features that a fact can be due for.
TRIAGE, AUTOMATION = "triage", "automation"


class Waiting:
    """The queue. Each fact has a file, so parallel sessions need no lock."""

    def __init__(self, event: Event) -> None:
        self._session = event.session
        self._folder = event.project.personal_path("waiting")

    def add(self, fact: Fact) -> None:
        self._write({**fact, "session": self._session.id, "found_at": time.time()})

    def facts(self, feature: str) -> list[Fact]:
        """This session's, and those that were left before it began. The best come first."""
        self._take_in(feature)
        began = self._session.get("began_at", float("inf"))
        found = filter(None, map(_read, files.listing(self._folder, ".json")[:MOST_READ]))
        due = (fact for fact in found if feature in str(fact.get("due")))
        ours = [f for f in due if f.get("session") == self._session.id or f["found_at"] <= began]
        return sorted(ours, key=lambda fact: (-fact["score"], fact["found_at"]))

    def finish(self, facts: list[Fact], feature: str) -> None:
        """A fact leaves the queue when every feature has dealt with it."""
        for fact in facts:
            if due := [each for each in fact["due"] if each != feature]:
                self._write({**fact, "due": due})
            else:
                files.remove(self._path(fact))

    def _take_in(self, feature: str) -> None:
        """In format 2, each feature had a folder of its own."""
        for path in files.listing(os.path.join(self._folder, feature), ".json"):
            if fact := _read(path):
                held = _read(self._path(fact)) or {"due": []}
                self._write({**held, **fact, "due": [*held["due"], feature]})
                files.remove(path)

    def _write(self, fact: Fact) -> None:
        files.write_text(self._path(fact), quick_json.dumps(fact), durable=False)

    def _path(self, fact: Fact) -> str:
        return os.path.join(self._folder, f"{fact['key']}.json")


def captures_sentences(event: Event) -> bool:
    """Raw sentences are saved only from a session that learning will not read."""
    return not event.session.get("is_learned_from", False)


def _read(path: str) -> Fact | None:
    """A damaged file is dropped, or it would be met at every stop."""
    from memhooks.detection.turns import CATEGORIES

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
