"""What one context has been given and is working on. A subagent is a context of its own.

Hooks of parallel tool calls share it, so it is a log that they append to, and not a value in the
session's state, where the last writer wins. It lies with the personal data that all worktrees
share, as a session may move between them.
"""

from __future__ import annotations

import os
import time

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.core.session import KEPT_SECONDS
from memhooks.staleness.marks import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event
    from memhooks.records.document_file import Memory

FOLDER = "recalled"
STALE = ":stale"
# The kinds of entry, and how many of each outlast a turn.
KEPT = {"given": 1000, "held": 1000, "touched": 40, "words": 60, "spent": 0}
# A prompt with fewer words, such as "ok go ahead", still works on the subject of the one before.
FEWEST_WORDS = 8


class RecallHistory:
    def __init__(self, event: Event) -> None:
        self._project = event.project
        self._session = event.session.id
        agent = "".join(filter(str.isalnum, event.agent_id))[:64]
        self._name = f"{self._session}.{agent}" if event.agent_id else self._session
        self._entries: dict[str, list[str]] | None = None
        self._marks: Marks | None = None

    @property
    def touched(self) -> list[str]:
        """The files that were read or changed, the latest last."""
        return _latest(self._get("touched"), KEPT["touched"])

    @property
    def spent(self) -> int:
        """How many memories this turn has brought."""
        return len(self._get("spent"))

    @property
    def prompt(self) -> str:
        """The words of the session's latest prompts, as far as any memory has them."""
        own = self._name == self._session
        return " ".join(self._get("words") if own else self._read(self._session)["words"])

    def has_had(self, memory: Memory) -> bool:
        """One that has gone stale since it was given is news again."""
        return self._as_shown(memory) in self._get("given")

    def is_aware_of(self, memory: Memory) -> bool:
        """Whether it was given in any state, or a call was held back for it."""
        spellings = {_identity(memory), _identity(memory) + STALE}
        return not spellings.isdisjoint([*self._get("given"), *self._get("held")])

    def give(self, memories: list[Memory], counts: bool = True) -> None:
        given = list(map(self._as_shown, memories))
        self._add(given=given, spent=given if counts else [])

    def hold_back_for(self, memories: list[Memory]) -> bool:
        """False if that cannot be remembered, in which case a retry would be held back too."""
        return self._add(held=list(map(_identity, memories)))

    def touch(self, paths: list[str]) -> None:
        if paths:
            self._add(touched=paths)

    def begin_turn(self, words: list[str]) -> None:
        earlier = [word for word in self._get("words") if word not in words]
        words = [*words, *earlier][: min(max(len(words), FEWEST_WORDS), KEPT["words"])]
        kept = {kind: _latest(self._get(kind), most) for kind, most in KEPT.items()}
        self._replace({**kept, "words": words})

    def begin_context(self, is_same_work: bool) -> None:
        """After a compaction the memories are gone from the context, but the work goes on."""
        work = {"touched": self.touched, "words": self._get("words")}
        self._replace(work if is_same_work else {})
        for path in files.listing(self._project.personal_path(FOLDER), ""):
            try:
                if time.time() - os.path.getmtime(path) > KEPT_SECONDS:
                    files.remove(path)
            except OSError:
                continue  # A session that starts beside this one has just removed it.

    def __enter__(self) -> None:
        """Inside, what is read stays true: no parallel hook gives the same memory."""
        self._lock: files.Lock | None = files.Lock(self._path(self._name, "lock"))
        try:
            self._lock.__enter__()
        except (OSError, MemError):
            self._lock = None  # A memory given twice is better than one never given.
        self._entries = None

    def __exit__(self, *_: object) -> None:
        if self._lock:
            self._lock.__exit__()

    def _as_shown(self, memory: Memory) -> str:
        self._marks = self._marks or Marks.load(self._project)
        return _identity(memory) + (STALE if self._marks.stale(memory) else "")

    def _path(self, name: str, suffix: str = "jsonl") -> str:
        return self._project.personal_path(FOLDER, f"{name}.{suffix}")

    def _get(self, kind: str) -> list[str]:
        self._entries = self._entries or self._read(self._name)
        return self._entries[kind]

    def _read(self, name: str) -> dict[str, list[str]]:
        entries: dict[str, list[str]] = {kind: [] for kind in KEPT}
        for line in files.json_lines(self._path(name)):
            for kind, values in line.items():
                if kind in entries and isinstance(values, list):
                    entries[kind] += map(str, values)
        return entries

    def _add(self, **entries: list[str]) -> bool:
        self._entries = None
        try:
            path = self._path(self._name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "ab") as file:
                # The leading break ends a line that a kill has cut short.
                file.write(f"\n{quick_json.dumps(entries)}".encode())
        except (OSError, MemError):
            return False
        return True

    def _replace(self, entries: dict[str, list[str]]) -> None:
        if any(self._get(kind) != entries.get(kind, []) for kind in KEPT):
            self._entries = None
            try:
                files.write_text(self._path(self._name), quick_json.dumps(entries), durable=False)
            except (OSError, MemError):
                return  # The dispatcher tells the user when nothing can be saved.


def _identity(memory: Memory) -> str:
    return f"{memory.id}:{memory.version}"


def _latest(values: list[str], most: int) -> list[str]:
    return list(dict.fromkeys(reversed(values)))[:most][::-1]
