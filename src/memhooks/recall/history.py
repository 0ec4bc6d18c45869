"""What one context has been given and is working on. A subagent is a context of its own.

Hooks of parallel tool calls share it, so it is a log that they append to, and not a value in the
session's state, where the last writer wins. It lies with the personal data that all worktrees
share, as a session may move between them.
"""

from __future__ import annotations

import os

from memhooks.core import files, quick_json
from memhooks.core.errors import MemError
from memhooks.core.session import RECALLED
from memhooks.records.stale_marks import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from memhooks.core.event import Event
    from memhooks.records.document_file import Memory
    from memhooks.records.record import Record

STALE = ":stale"
# The kinds of entry, and how many of each outlast a turn.
KEPT = {
    "given": 1000,
    "held": 1000,
    "held_by": 0,
    "touched": 40,
    "words": 60,
    "spent": 0,
    "calls": 200,
    "all": 40,
}
# A prompt with fewer words, such as "ok go ahead", still works on the subject of the one before.
FEWEST_WORDS = 8


class RecallHistory:
    def __init__(self, event: Event) -> None:
        self._event = event
        self._project = event.project
        self._own_rules = event.host.own_rules
        agent = "".join(filter(str.isalnum, event.agent_id))[:64]
        place = event.project.personal_path(RECALLED, event.session.id)
        self._main = _Log(place)
        self._log = _Log(f"{place}.{agent}") if event.agent_id else self._main
        # What has run and been refused since the last edit, by any of the session's agents.
        self._since_edit = _Log(f"{place}.since-edit")
        self._marks: Marks | None = None
        self._other_calls: list[str] | None = None

    @property
    def touched(self) -> list[str]:
        """The files that were read or changed, the latest last."""
        return _latest(self._log.get("touched"), KEPT["touched"])

    @property
    def spent(self) -> int:
        """How many memories this turn has brought."""
        return len(self._log.get("spent"))

    @property
    def prompt(self) -> str:
        """The words of the session's latest prompts, as far as any memory has them."""
        return " ".join(self._main.get("words"))

    def has_had(self, memory: Memory) -> bool:
        """One that has gone stale since it was given is news again."""
        is_loaded = any(f"/{folder}" in f"/{memory.id}" for folder in self._own_rules)
        return is_loaded or self._as_shown(memory) in self._log.get("given")

    def has_all_of(self, state: str) -> bool:
        """Whether it has had all of some group of memories, as they are in this state."""
        return digest(state) in self._log.get("all")

    def note_all_of(self, state: str) -> None:
        self._log.add(all=[digest(state)])

    def is_aware_of(self, memory: Memory) -> bool:
        """Whether it was given in any state, or a call was held back for it."""
        spellings = {_identity(memory), _identity(memory) + STALE}
        is_sent = not spellings.isdisjoint([*self._log.get("given"), *self._log.get("held")])
        return is_sent and not self.is_unread(memory)

    def is_unread(self, memory: Memory) -> bool:
        """Whether it came in answer to a call that the model sent together with this one."""
        entries = (entry.partition(" ") for entry in self._log.get("held_by"))
        calls = {call for call, _, held in entries if held == _identity(memory)}
        if calls and self._other_calls is None:
            self._other_calls = self._event.host.calls_sent_with(self._event)
        return not calls.isdisjoint(self._other_calls or ())

    def give(self, memories: Sequence[Memory], counts: bool = True) -> None:
        if given := list(map(self._as_shown, memories)):
            self._log.add(given=given, spent=given if counts else [])

    def hold_back_for(self, memories: list[Memory], calls: list[tuple[Record, str]]) -> bool:
        """False if that cannot be remembered, in which case a retry would be held back too."""
        noted = [self._calls(record).add(calls=[call]) for record, call in calls]
        held, call_id = list(map(_identity, memories)), self._event.call_id
        held_by = [f"{call_id} {identity}" for identity in held if call_id]
        return self._log.add(held=held, held_by=held_by) and all(noted)

    def has_refused(self, record: Record, call: str) -> bool:
        return call in self._calls(record).get("calls")

    def note_override(self, record: Record, call: str) -> bool:
        """True the first time."""
        overridden = f"{call}:overridden"
        return not self.has_refused(record, overridden) and self._calls(record).add(
            calls=[overridden]
        )

    def has_run(self, record: Record) -> bool:
        """Whether what its check asks for with `unless_ran` has succeeded since the last edit."""
        return digest(record.check) in self._since_edit.get("calls")

    def note_ran(self, record: Record) -> None:
        self._since_edit.add(calls=[digest(record.check)])

    def note_edit(self) -> None:
        self._since_edit.replace({})

    def touch(self, paths: list[str]) -> None:
        if paths:
            self._log.add(touched=paths)

    def begin_turn(self, words: list[str]) -> None:
        earlier = [word for word in self._log.get("words") if word not in words]
        words = [*words, *earlier][: min(max(len(words), FEWEST_WORDS), KEPT["words"])]
        kept = {kind: _latest(self._log.get(kind), most) for kind, most in KEPT.items()}
        self._log.replace({**kept, "words": words})

    def begin_context(self, is_same_work: bool) -> None:
        """After a compaction the memories are gone from the context, but the work goes on."""
        work = {"touched": self.touched, "words": self._log.get("words")}
        self._log.replace(work if is_same_work else {})

    def __enter__(self) -> None:
        """Inside, what is read stays true: no parallel hook gives the same memory."""
        self._lock: files.Lock | None = files.Lock(f"{self._log.place}.lock")
        try:
            self._lock.__enter__()
        except (OSError, MemError):
            self._lock = None  # A memory given twice is better than one never given.
        self._log.entries = self._since_edit.entries = None

    def __exit__(self, *_: object) -> None:
        if self._lock:
            self._lock.__exit__()

    def _as_shown(self, memory: Memory) -> str:
        self._marks = self._marks or Marks.load(self._project)
        return _identity(memory) + (STALE if self._marks.stale(memory) else "")

    def _calls(self, record: Record) -> _Log:
        """After an edit, a command that needs another to have run is a new call."""
        return self._since_edit if record.check.get("unless_ran") else self._log


class _Log:
    """Lists of texts by their kind. `entries` is None until the file is read."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.entries: dict[str, list[str]] | None = None
        self._path = f"{place}.jsonl"

    def get(self, kind: str) -> list[str]:
        if self.entries is None:
            self.entries = {kind: [] for kind in KEPT}
            for line in files.json_lines(self._path):
                for name, values in line.items():
                    if name in KEPT and isinstance(values, list):
                        self.entries[name] += map(str, values)
        return self.entries[kind]

    def add(self, **entries: list[str]) -> bool:
        self.entries = None
        try:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "ab") as file:
                # The break ends a line that a kill cut short. An empty line would be slow to read.
                file.write((b"\n" if file.tell() else b"") + quick_json.dumps(entries).encode())
        except OSError:
            return False
        return True

    def replace(self, entries: dict[str, list[str]]) -> None:
        if any(self.get(kind) != entries.get(kind, []) for kind in KEPT):
            self.entries = None
            try:
                files.write_text(self._path, quick_json.dumps(entries), durable=False)
            except (OSError, MemError):
                return  # The dispatcher tells the user when nothing can be saved.


def digest(value: object) -> str:
    """Tells calls and checks apart, and keeps none of their text."""
    from zlib import crc32

    return f"{crc32(ascii(value).encode()):08x}"


def _identity(memory: Memory) -> str:
    return f"{memory.id}:{memory.version}"


def _latest(values: list[str], most: int) -> list[str]:
    return list(dict.fromkeys(reversed(values)))[:most][::-1]
