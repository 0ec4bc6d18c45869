"""What a new context is told: its own Working State, and which tasks other sessions have."""

from __future__ import annotations

import os
import re
from itertools import islice

from memhooks.checkpoints import backup, blockers, checkpoint, working_state
from memhooks.checkpoints.usage import Usage
from memhooks.checkpoints.working_state import MemoryFile
from memhooks.core.git import Git
from memhooks.core.reversals import reversals_of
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
        self.branch = Git(project.root, timeout=1).branch()
        self.usage = Usage(project)
        label, _, rest = self.memory.fields().get("Checkpoint", "").partition(", ")
        self.checkpoint = checkpoint.saved_at(project, label, rest.partition(",")[0])

    @property
    def name(self) -> str:
        return self.checkpoint.name if self.checkpoint else ""

    def return_to_own(self, session_id: str, given_at_start: str) -> None:
        """A session that goes on keeps its task, whatever another has saved in the meantime."""
        if own := self.usage.own(session_id):
            self.turn_to(own)
        elif self.usage.last_save_was_by_another(session_id):
            self.turn_to(given_at_start)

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
        written = os.path.getmtime(path) if os.path.exists(path) else None
        sentences = [f"MEMORY.md, last written {age(written)}."]
        # Each exit renews the file and its Branch, but the task is still the checkpoint's.
        task = re.search(r"(\d{4}-\S+Z), \S+, on (\S+)$", fields.get("Checkpoint", ""))
        if task:
            sentences.append(f"Its task was saved {age(seconds_of(task[1]))}.")
        branches = (task and task[2], fields.get("Branch"))
        if earlier := next((name for name in branches if name and name != self.branch), ""):
            name = re.sub(r"[^\w./+()-]", "", earlier)[:80]
            change = f"The branch has changed from {name} to {self.branch}"
            sentences.append(f"{change}: this state may not apply.")
        return " ".join(sentences)

    def current_task(self) -> str:
        """The task and its next steps, unless they were saved on another branch."""
        fields = self.memory.fields()
        branch = fields.get("Checkpoint", "").partition(", on ")[2] or fields.get("Branch")
        if "Task" not in fields or branch not in (None, self.branch):
            return ""
        return f"{fields['Task']} {fields.get('Next', '')}".strip()

    def for_model(self) -> str:
        memory, pointer = self.memory, working_state.pointer(self.checkpoint)
        if memory.fields().get("Resume", "") != pointer:
            memory = MemoryFile(memory.with_fields({"Resume": pointer}))
        text = memory.for_model([*self._decisions(), *self._others()])
        return text and reversals_of(self.project).marked(text, working_state.LABELS)

    def _decisions(self) -> list[str]:
        pairs = self.checkpoint.decisions() if self.checkpoint else []
        lines = [
            one_line(f"- Decided: {what}" + (f" (why: {why})" if why else ""), 300)
            for what, why in pairs[:DECISIONS_SHOWN]
        ]
        more = len(pairs) - len(lines)
        return lines + [f"- The checkpoint has {more} more."] * bool(more)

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
                yield other
