"""Recall that follows the work: the files, commands and tools of calls, and a session's start."""

from __future__ import annotations

import os

from memhooks.recall import always
from memhooks.recall.by_call import about_call, coming_next
from memhooks.recall.by_file import changed_files, current, from_root, hits_about, is_binding
from memhooks.recall.by_prompt import CATEGORIES, Recall
from memhooks.recall.history import RecallHistory
from memhooks.recall.shell_reads import files_read
from memhooks.records.triggers import is_guidance, is_learned
from memhooks.search.stamps import current_stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memhooks.core.event import Event, Outputs
    from memhooks.records.document_file import Memory
    from memhooks.records.store import Store

# How many memories one call brings that merely name its file. Those that cite it may be more.
NAMING_PER_CALL = 2
CANDIDATES = 30
AT_START = 3
# A memory that shares this many words with the prompt is asked for, whatever else is known of it.
WORDS_THAT_ASK = 2


class Visit:
    """The memories that bear on a call's files, the best first."""

    def __init__(self, event: Event, store: Store, history: RecallHistory, paths: list[str]):
        self._event, self._history = event, history
        self._is_first = not set(paths).issubset(history.touched)
        prompt = event.shared.get("task") or history.prompt
        stamps = list(map(current_stamp, store.folders)) if event.tool.changes_files else None
        self._state = f"{paths} {prompt} {stamps}" if stamps else ""
        # Most edits follow others to the same file, which have brought all that there is.
        self.is_settled = bool(self._state) and history.has_all_of(self._state)
        hits = [] if self.is_settled else hits_about(store, paths, prompt, CANDIDATES)
        self._hits = {hit.path: hit for hit in hits}
        self._singled_out: list[Memory] = []
        found = current(store, hits)
        self.memories = [each for each in found if store.project.shown(each.path) not in paths]
        if self.memories:
            from memhooks.recall.feedback import Feedback

            self._feedback = Feedback(event.project)
            self.memories = self._without_noise(paths, prompt)

    def best(self) -> list[Memory]:
        """A file's first visit brings its best new memories. Later ones do not dig deeper."""
        memories = [m for m in self.memories if not (self._is_first and self._history.has_had(m))]
        naming = [memory for memory in memories if self.link(memory) == "text"]
        few = [memory for memory in memories if memory not in naming[NAMING_PER_CALL:]]
        return few[: self._event.settings["retrieval.max_inject"]]

    def cited(self) -> list[Memory]:
        settings = self._event.settings
        most = max(settings["retrieval.max_inject"], settings["retrieval.max_per_turn"])
        return [memory for memory in self.memories if self.link(memory) != "text"][:most]

    def lessons(self) -> list[Memory]:
        """The guidance that was learned, or that quotes the very names which the call touches."""
        best = filter(is_guidance, self.cited()[: self._event.settings["retrieval.max_inject"]])
        return [m for m in best if m in self._singled_out or is_learned(m)]

    def link(self, memory: Memory) -> str:
        return self._hits[memory.path].link

    def settle(self) -> None:
        """Spare further edits the search, unless another part of the file may bring more."""
        if self._state and len(self.memories) == len(self._hits) and not self._singled_out:
            self._history.note_all_of(self._state)

    def note_use(self, shown: list[Memory]) -> None:
        """Guidance bears on any edit of its files, and other memories on one with their words."""
        if self.memories:
            self._feedback.note_shown(shown, self._event.session.id)
        if self.memories and self._event.tool.changes_files:
            from memhooks.search.terms import terms_of

            terms = set(terms_of(self._event.tool.new_text[:4000]).split())
            titles = ((m, self._hits[m.path].entry.title.split()) for m in self.memories)
            useful = [m for m, title in titles if is_guidance(m) or terms.intersection(title)]
            self._feedback.note_useful([*useful, *self._singled_out])

    def _without_noise(self, paths: list[str], prompt: str) -> list[Memory]:
        from memhooks.recall.narrowing import WorkedOn
        from memhooks.search.paths import normal

        tool, root = self._event.tool, self._event.project.root
        cited = {hit.cited for hit in self._hits.values() if hit.link == "file"}
        places = {normal(path): os.path.join(root, path) for path in paths}
        parts = {path: WorkedOn(tool, places[path], prompt) for path in cited & places.keys()}
        kept: list[Memory] = []
        idle: list[Memory] = []
        for memory in self.memories:
            hit = self._hits[memory.path]
            part = parts.get(hit.cited) if hit.link == "file" else None
            names = part.narrowed_names(memory) if part else []
            if part and part.has_any(names):
                self._singled_out.append(memory)
            elif is_binding(memory) or len(hit.matched) >= WORDS_THAT_ASK:
                kept.append(memory)
            elif not names:
                (idle if self._feedback.is_idle(memory) else kept).append(memory)
        memories = [*self._singled_out, *kept, *(idle if tool.changes_files else ())]
        return sorted(memories, key=lambda memory: not is_binding(memory))


def after_call(event: Event, store: Store) -> Outputs:
    history, tool = RecallHistory(event), event.tool
    places = files_read(tool.command, tool.folder) if tool.kind == "shell" else tool.paths
    paths = from_root(event.project, places)
    if event.name == "PostToolUse" and changed_files(event):
        history.note_edit()
    most = event.settings["retrieval.max_per_turn"]
    by_call = [*about_call(store, tool), *coming_next(store, tool.command)] if most else []
    visit = Visit(event, store, history, paths if most else [])
    if not (by_call or visit.memories):
        history.touch(paths)
        return
    from memhooks.recall.delivery import hand_over, unseen

    with history:
        fresh = unseen(store, history, [*by_call, *visit.best()])
        if not fresh:
            visit.settle()
        fresh = fresh[: min(max(most - history.spent, 0), event.settings["retrieval.max_inject"])]
        history.touch(paths)
        history.give(fresh)
    visit.note_use([memory for memory in fresh if memory not in by_call])
    yield from hand_over(store, fresh, f"Memories about this {'file' if paths else 'step'}:")


def at_start(event: Event, store: Store, history: RecallHistory) -> Outputs:
    """What bears on the saved task, and the memories that cite a file which the branch changed."""
    if not any(map(store.index().count, CATEGORIES)):
        return
    from memhooks.core.git import Git
    from memhooks.recall.delivery import hand_over, unseen

    limit = min(AT_START, event.settings["retrieval.max_inject"])
    task = event.shared.get("task", "")
    changed = Git(event.project.root).branch_files()
    ours = ("_memory/", ".claude/", ".copier-answers")
    paths = [*reversed(history.touched), *(p for p in changed if not p.startswith(ours))]
    by_task = Recall(store, task, limit, touched=paths[::-1]).records if task else []
    visit = Visit(event, store, history, paths)
    by_file = [memory for memory in visit.memories if visit.link(memory) == "file"]
    # Each source gets a place before the other fills the rest.
    mixed = [*by_task[:1], *by_file[:1], *by_task[1:], *by_file[1:]]
    standing = [memory.id for memory in always.due(store, history)]
    fresh = unseen(store, history, [m for m in mixed if m.id not in standing])[:limit]
    visit.note_use([memory for memory in fresh if memory in by_file])
    yield from hand_over(store, fresh, "Memories about the work in progress:", history.give)
