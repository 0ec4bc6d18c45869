"""One request to the model: the instructions, what is known already, and some digests."""

from __future__ import annotations

import functools
import math
from collections import Counter

from memhooks.core.resources import read_text
from memhooks.learning.digest import NOTE, WORDS
from memhooks.records.captures import dismissed_lessons
from memhooks.records.record import Record
from memhooks.rules.project_rules import Rules
from memhooks.search.terms import terms_of
from memhooks.sessions import log
from memhooks.text.secrets import mask
from memhooks.text.wording import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.learning.digest import Digest
    from memhooks.records.store import Store

# What is known fills a request up to this size for each session, within the next two limits.
SESSION_SIZE = 6500
LEAST_KNOWN, MOST_KNOWN = 1500, 24_000
RULES_SHARE, MOST_RULES = 0.15, 1500
HITS_A_PASSAGE = 4
FOLDERS_ROOM = 200


class Request:
    def __init__(self, store: Store, digests: list[Digest], repo_files: list[str]) -> None:
        self.store = store
        self.digests = digests
        self.passages = [passage for digest in digests for passage in digest.passages]
        # The memories and the sessions by the short names that the model knows them by.
        self.known: dict[str, Record] = {}
        self.sessions = {f"S{number}": digest for number, digest in enumerate(digests, 1)}
        instructions = read_text("learning/instructions.md")
        excerpts = "\n".join(map(self._excerpt, self.sessions))
        sessions = sum(digest.passages[0].source != NOTE for digest in digests)
        free = SESSION_SIZE * max(sessions, 1) - len(instructions) - len(excerpts)
        room = min(max(free, LEAST_KNOWN, len(excerpts) // 3), MOST_KNOWN)
        rules = _fitting(self._rules(), min(int(room * RULES_SHARE), MOST_RULES))
        known = _fitting(self._known_lines(), room - len(rules))
        folders = _folders(repo_files)
        self.text = mask(f"{instructions}\n{folders}\n{rules}{known}") + f"\n{excerpts}\n"

    @functools.cached_property
    def dismissed(self) -> list[Record]:
        return dismissed_lessons(self.store)

    def _excerpt(self, name: str) -> str:
        digest = self.sessions[name]
        is_logged = bool(digest.ending and log.find(self.store.project, digest.key))
        lines = [passage.text for passage in digest.passages]
        if is_logged:
            return "\n".join([f"## {name}* {digest.heading}", *lines, digest.ending])
        return "\n".join([f"## {name} {digest.heading}", *lines])

    def _known_lines(self) -> Iterator[str]:
        """The memories nearest to each passage, then the most repeated lessons."""
        index, store = self.store.index(deep=True), self.store
        results = (index.search(p.quotable, HITS_A_PASSAGE, gate=False) for p in self.passages)
        ranked = [(n, -hit.score, hit.path) for r in results for n, hit in enumerate(r.hits)]
        near = store.read_memories(list(dict.fromkeys(path for _, _, path in sorted(ranked))))
        own = [r for r in store.each_record(private=True) if r.is_lesson and r.status == "active"]
        own.sort(key=lambda each: (each.times_said, each.updated_at), reverse=True)
        dismissed = {each.title: each for each in self.dismissed}
        unwanted = [dismissed[title] for title in self._nearest(list(dismissed))]
        memories = [*unwanted[:2], *near, *unwanted[2:], *own, *self.dismissed]
        for memory in {each.path: each for each in memories}.values():
            if not isinstance(memory, Record):
                yield f"DOCUMENT: {one_line(memory.title, 100)}"
            elif not (memory.is_raw_capture or memory.source):
                name = f"L{len(self.known) + 1}"
                self.known[name] = memory
                yield f"{name} {_described(memory)}"

    def _rules(self) -> list[str]:
        files = [each for each in Rules(self.store.project).files if "memsetup" not in each.path]
        lines = (line.strip("-*# \t") for each in files for line in each.text.splitlines())
        return [f"RULE: {one_line(mask(line), 160)}" for line in self._nearest(list(lines))]

    def _nearest(self, texts: list[str]) -> list[str]:
        """Those that share two terms with one of the person's turns, the closest first."""
        terms = {text: set(terms_of(text).split()) for text in texts}
        counts = Counter(term for each in terms.values() for term in each)
        turns = [set(terms_of(p.quotable).split()) for p in self.passages if p.source == WORDS]

        def closeness(text: str) -> float:
            shared = (both for turn in turns if len(both := terms[text] & turn) > 1)
            best = max((sum(1 / counts[term] for term in both) for both in shared), default=0)
            return best / math.sqrt(len(terms[text]) + 1)

        return sorted(filter(closeness, terms), key=closeness, reverse=True)


def _described(record: Record) -> str:
    if record.is_dismissed:
        return f"(dismissed) {one_line(mask(record.statement()), 200)}"
    triggers = [*record.commands, *record.related_files, *record.tools]
    marks = ["always"] if record.always else []
    shown = one_line(", ".join([*marks, *triggers]), 100)
    text = record.statement() if record.is_lesson else f"{record.title}: {record.statement()}"
    return f"{one_line(mask(text), 220)} [{shown}]"


def _fitting(lines: Iterator[str] | list[str], room: int) -> str:
    text = ""
    for line in lines:
        if len(text) + len(line) > room:
            break
        text += f"{line}\n"
    return text


def _folders(repo_files: list[str]) -> str:
    counts = Counter("/".join(path.split("/")[:-1][:2]) for path in repo_files)
    names = (name for name, _ in counts.most_common() if name and "memory" not in name)
    return one_line(
        "FOLDERS: " + " ".join(sorted(names, key=lambda name: name[0] == ".")), FOLDERS_ROOM
    )
