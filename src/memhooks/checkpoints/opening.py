"""What a new context is told: its own Working State, and which tasks other sessions have."""

from __future__ import annotations

import os
import re
from itertools import islice

from memhooks.checkpoints import backup, blockers, checkpoint, working_state
from memhooks.checkpoints.usage import Usage
from memhooks.checkpoints.working_state import MemoryFile
from memhooks.core.reversals import reversals_of
from memhooks.sessions import log
from memhooks.sessions.branches import Branch
from memhooks.text import secrets
from memhooks.text.wording import age, one_line, seconds_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.checkpoints.checkpoint import Checkpoint
    from memhooks.core.project import Project

DECISIONS_SHOWN = 8
OTHERS_SHOWN = 3
OTHERS_READ = 20


class Opening:
    """MEMORY.md's Working State is that of the newest checkpoint, until `turn_to` is called."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.memory = working_state.load(project)
        self.branch = Branch(project)
        self.usage = Usage(project)
        self.checkpoint = self.memory.checkpoint(project)

    @property
    def name(self) -> str:
        return self.checkpoint.name if self.checkpoint else ""

    def return_to_own(self, session_id: str, given_at_start: str) -> None:
        """A session that goes on keeps its task, whatever another has saved in the meantime."""
        if own := self.usage.own(session_id):
            self.turn_to(own)
        elif self.usage.last_save_was_by_another(session_id):
            self.turn_to(given_at_start)

    def prefer_this_branch(self) -> None:
        """Another branch's checkpoint gives way to one that a session lately had on this one."""
        if self.checkpoint and self.checkpoint.branch != self.branch.name:
            here = (each for each in self._other_tasks() if each.branch == self.branch.name)
            self.turn_to(next(here, self.checkpoint).name)

    def drop_if_ended(self) -> None:
        if self.checkpoint and self._has_ended(self.checkpoint):
            self.turn_to("")

    def give_way_to(self, entry: log.Entry) -> bool:
        """Leave out what a handover has overtaken. False if the checkpoint is the newer one."""
        if chosen := self.checkpoint:
            if self._branch_of(chosen).name != self.branch.name:
                self.turn_to("")
            elif chosen.written >= entry.worked_at:
                return False
            elif chosen.written < entry.changed_at:
                overtaken = dict.fromkeys(("Phase", "Progress", "Next"), "")
                self.memory = MemoryFile(self.memory.with_fields(overtaken))
        return True

    def turn_to(self, name: str) -> None:
        if name == self.name:
            return
        self.checkpoint = checkpoint.named(self.project, name)
        fields = dict.fromkeys(working_state.TASK_FIELDS, "")
        if chosen := self.checkpoint:
            here = [c for c in checkpoint.load_all(self.project)[0] if c.branch == chosen.branch]
            known_then = blockers.in_files([c for c in here if c.written <= chosen.written])
            still_open = [text for text in blockers.in_files(here) if text in known_then]
            fields = working_state.fields_of(chosen, still_open)
        self.memory = MemoryFile(self.memory.with_fields(fields))

    def introduction(self) -> str:
        fields = self.memory.fields()
        path = backup.path_of(self.project)
        written = f", last written {age(os.path.getmtime(path))}" if os.path.exists(path) else ""
        # Each exit renews the file and its Branch, but the task is still the checkpoint's.
        task = re.search(r"(\d{4}-\S+Z), \S+, on (\S+)$", fields.get("Checkpoint", ""))
        sentences = [f"MEMORY.md{written}."]
        if task:
            sentences = [f"MEMORY.md. Its task was saved {age(seconds_of(task[1]))}."]
        branches = (task and task[2], "Task" in fields and fields.get("Branch"))
        if earlier := next((name for name in branches if name and name != self.branch.name), ""):
            name = re.sub(r"[^\w./+()-]", "", earlier)[:80]
            change = f"The branch has changed from {name} to {self.branch.name}"
            sentences.append(f"{change}: this state may not apply.")
        return " ".join(sentences)

    def current_task(self) -> str:
        """The task and its next steps, unless they were saved on another branch."""
        fields = self.memory.fields()
        branch = fields.get("Checkpoint", "").partition(", on ")[2] or fields.get("Branch")
        if "Task" not in fields or branch not in (None, self.branch.name):
            return ""
        return f"{fields['Task']} {fields.get('Next', '')}".strip()

    def for_model(self) -> str:
        memory, pointer = self.memory, working_state.pointer(self.checkpoint)
        if memory.fields().get("Resume", "") != pointer:
            memory = MemoryFile(memory.with_fields({"Resume": pointer}))
        text = memory.for_model([*self._since(), *self._decisions(), *self._others()])
        return text and reversals_of(self.project).marked(text, working_state.LABELS)

    def _has_ended(self, saved: Checkpoint) -> bool:
        branch = self._branch_of(saved)
        return saved.is_done or branch.has_ended(saved.sha, saved.bases, saved.written)

    def _branch_of(self, saved: Checkpoint) -> Branch:
        branch = Branch(self.project, saved.branch)
        return self.branch if not branch.tip and saved.branch in self.branch.names() else branch

    def _since(self) -> list[str]:
        if not (saved := self.checkpoint):
            return []
        news = [self._branch_of(saved).commits_since(saved.sha)]
        entry = log.last_on(self.project, saved.branch)
        if entry.changed_at > saved.written:
            news.append(f"more work in a session, {age(entry.ended)}")
        advice = "The task may be further, or finished: `mem checkpoint done` ends it."
        return [f"- Since then: {'; '.join(filter(None, news))}. {advice}"] if any(news) else []

    def _decisions(self) -> list[str]:
        pairs = self.checkpoint.decisions() if self.checkpoint else []
        lines = [
            one_line(f"- Decided: {what}" + (f" (why: {why})" if why else ""), 300)
            for what, why in pairs[:DECISIONS_SHOWN]
        ]
        more = len(pairs) - len(lines)
        return [*lines, f"- The checkpoint has {more} more."] if more else lines

    def _others(self) -> list[str]:
        lines = [
            f'- "{one_line(each.task, 100)}", {age(each.seconds)}, on {one_line(each.branch, 60)}: '
            + working_state.pointer(each)
            for each in islice(self._other_tasks(), OTHERS_SHOWN)
        ]
        return lines and ["", "## Other sessions' tasks", *map(secrets.mask, lines)]

    def _other_tasks(self) -> Iterator[Checkpoint]:
        """A task that was saved again, by whichever session, counts once."""
        seen = {self.checkpoint.task} if self.checkpoint else set()
        for name in self.usage.recent()[:OTHERS_READ]:
            other = checkpoint.named(self.project, name)
            if other and other.task not in seen:
                seen.add(other.task)
                if not self._has_ended(other):
                    yield other
