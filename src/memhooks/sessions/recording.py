"""Bringing a session's entry up to date with what its transcript has gained."""

from __future__ import annotations

import os
import re
import time

from memhooks.hosts.transcript import MARKED_PASTE
from memhooks.hosts.transcripts import Transcript
from memhooks.sessions import log
from memhooks.sessions.branches import Branch
from memhooks.text import markdown
from memhooks.text.secrets import mask
from memhooks.text.sentences import sentences
from memhooks.text.wording import seconds_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from memhooks.core.event import Event
    from memhooks.core.project import Project
    from memhooks.hosts.transcript import Message

MESSAGES_READ = 2000
# In bytes, as a character of Chinese says more than a letter.
SHORTEST_REQUEST = 20
SHORTEST_TASK = 60
SHORTEST_REPORT = 400
# With fewer turns and no change, a session was a passing question, and hands nothing over.
TURNS_OF_A_DISCUSSION = 3
LIMIT = (
    r"(?i)(?<![\w-])(?:skip|never|(?<!the )only|without|except|avoid|ignore|must|"
    r"instead of|out of scope|for now|not (?:yet|now)|no need|leave|keep)\b|"
    r"(?<!\bi )\b(?:don['’]?t|do not)\b|(?:^|[,;] )no \w|"
    "不要|先不|不用|不需|跳过|跳過|只[要能改做]"
)
LONGEST_LIMIT = 200
CHECKPOINT_CALL = r"(?:mem|--agent) checkpoint (?:save|done)|[-_]checkpoint$"
OPEN_WORK = r"(?im)^[\W\d]*(?:pending|remaining|next step)"


class Turn:
    """A prompt and all that followed it. What a background task wakes up has no prompt."""

    def __init__(self, messages: list[Message], root: str, folder: str) -> None:
        root = os.path.join(os.path.realpath(root), "")
        self.began = seconds_of(messages[0].time) or 0
        self.prompt = messages[0].text if messages[0].role == "user" else ""
        self.reply = next((m.text for m in messages[::-1] if m.role != "user" and m.text), "")
        results = [result for message in messages for result in message.results]
        # The prompt, and what the person typed in answer to a tool call.
        self.said = list(filter(None, [self.prompt, *(result.said for result in results)]))
        failed = {result.call_id for result in results if result.failed}
        self.files: list[str] = []
        self.kinds: set[str] = set()
        self.may_have_committed = self.ends_with_checkpoint = False
        for use in (use for message in messages for use in message.uses):
            if use.kind in ("write", "edit"):
                path = os.path.realpath(os.path.join(folder, use.target))
                path = path.removeprefix(root).replace(os.sep, "/")
                if use.call_id not in failed and _is_work(path):
                    self.files.append(path)
                    self.ends_with_checkpoint = False
            elif re.search(CHECKPOINT_CALL, use.target or use.name):
                self.ends_with_checkpoint = True
            elif not use.target.startswith("mem "):
                self.kinds.add(use.kind)
                self.may_have_committed |= use.kind == "agent" or "commit" in use.target

    @property
    def has_substance(self) -> bool:
        """Not "thanks", and no command that only concerns the client or the memory."""
        says_much = _is_request(self.prompt) or re.search(LIMIT, self.prompt)
        return bool(self.files or self.kinds or (says_much and not self.prompt.startswith("/")))


def record(event: Event) -> None:
    session, now = event.session, time.time()
    project = event.project.in_worktree_of(event.cwd or event.project.root)
    with log.lock(project):
        entry = log.find(project, session.id) or log.Entry(id=session.id, client=event.host.name)
        transcript = Transcript(entry.client, event.transcript)
        messages, entry.cursor = transcript.newest(entry.cursor, MESSAGES_READ)
        turns = _turns(event, project, messages)
        for turn in turns:
            turn.began = max(turn.began, entry.ended or session.get("began", 0.0)) or now
            _add_turn(entry, turn, now)
        for summary in filter(None, (message.summary for message in messages)):
            _add_summary(entry, summary)
        if work := [turn for turn in turns if turn.has_substance]:
            entry.started, entry.ended = entry.started or work[0].began, now
            if len("".join(entry.asked[:1]).encode()) < SHORTEST_TASK:
                entry.earlier_task = session.get("handed_over", "")
            _add_changes(project, entry, work)
        if entry.turns:
            log.save(project, entry)
            if _takes_over(entry, log.last_on(project, entry.branch)):
                log.hand_over(project, entry)


def _turns(event: Event, project: Project, messages: list[Message]) -> list[Turn]:
    starts = [n for n, m in enumerate(messages) if not n or (m.role == "user" and m.text)]
    parts = (messages[start:end] for start, end in zip(starts, [*starts[1:], None]))
    turns = [Turn(part, project.root, event.cwd or project.root) for part in parts]
    if turns and event.reply and not event.is_continued:
        turns[-1].reply = event.reply  # The transcript may not have it yet.
    elif turns and not turns[0].prompt:
        del turns[0]  # The end of a reply that is logged, or what a hook of ours asked for.
    return turns


def _takes_over(entry: log.Entry, last: log.Entry) -> bool:
    """Whether an entry becomes its branch's handover, in the place of the last one."""
    if not last.id:  # After `mem checkpoint done`, only new work opens the task again.
        return max(entry.started, entry.changed_at) >= last.worked_at
    matters = entry.changed_at or entry.turns >= TURNS_OF_A_DISCUSSION or not last.changed_at
    return last.id == entry.id or (bool(matters) and entry.worked_at >= last.worked_at)


def _add_turn(entry: log.Entry, turn: Turn, now: float) -> None:
    if turn.prompt.startswith("/") and not turn.has_substance:
        return
    said = [mask(re.sub(MARKED_PASTE, r"\3", text)) for text in turn.said]
    entry.last_prompt = log.shortened("".join(said[-1:]), 300) or entry.last_prompt
    entry.last_reply = log.shortened(mask(turn.reply), 900, end_share=0.6)
    if not turn.has_substance:
        return
    entry.turns += 1
    # A checkpoint that closes a turn must count as the newer of the two.
    entry.worked_at = turn.began if turn.ends_with_checkpoint else now
    entry.outcome, entry.next_steps = "", []
    for text in filter(_is_request, said):
        # The first request usually states the task.
        request = log.shortened(text, 300 if entry.asked else 1000)
        entry.asked = [*entry.asked[:1], *_extended(entry.asked[1:], [request], 7)]
    short = (s for text in said for s in sentences(markdown.without_code(text)))
    limits = (s for s in short if len(s) <= LONGEST_LIMIT and re.search(LIMIT, s))
    entry.limits = _extended(entry.limits, (s for s in limits if not s.endswith("?")), 10)
    if turn.files or turn.kinds or len(turn.reply) >= SHORTEST_REPORT:
        entry.report, entry.is_summary_current = entry.last_reply, False


def _add_summary(entry: log.Entry, summary: str) -> None:
    """Its start, which states the task, and on a second line its part about what is still open."""
    summary = mask(summary)
    found = re.search(OPEN_WORK, summary)
    parts = [summary[: found.start()], summary[found.start() :]] if found else [summary]
    entry.summary = "\n".join(log.shortened(part, 1000) for part in parts)
    entry.is_summary_current = True


def _add_changes(project: Project, entry: log.Entry, turns: list[Turn]) -> None:
    """Git is asked only after a turn that can have changed something."""
    branch, began = Branch(project), turns[0].began
    changed, commits = [path for turn in turns for path in turn.files], []
    has_run = any(turn.kinds & {"shell", "agent"} for turn in turns)
    if any(turn.may_have_committed for turn in turns):
        options = ("-g", "--grep-reflog=^commit", f"--since=@{int(began)} +0000", "--format=%h %s")
        commits = (branch.git.ask("log", *options) or "").splitlines()[::-1]
    if has_run or changed:
        modified = branch.git.modified() if project.checkout.common else None
        if has_run:
            changed += (p for p in modified or () if _is_work(p) and _is_newer(project, p, began))
        entry.files = _extended(entry.files, map(mask, changed), 100)
        entry.uncommitted = log.uncommitted(entry.files, modified)
    commits = [log.shortened(mask(commit), 100) for commit in commits]
    has_changed = changed or set(commits) - set(entry.commits)
    if has_changed:
        entry.changed_at = entry.worked_at
    entry.commits = _extended(entry.commits, commits, 20)
    entry.branches = _extended(entry.branches, [branch.name], 10)
    # Merely looking at another branch does not move the work there.
    is_moved = has_changed or entry.sha == branch.tip or not entry.branch
    if is_moved and entry.branch != branch.name:
        entry.branch, entry.bases = branch.name, branch.bases
    if entry.branch == branch.name:
        entry.sha = branch.tip


def _extended(kept: Sequence[str], new: Iterable[str], most: int) -> list[str]:
    return list(dict.fromkeys([*kept, *new]))[-most:]


def _is_request(text: str) -> bool:
    return len(text.encode(errors="replace")) >= SHORTEST_REQUEST


def _is_work(path: str) -> bool:
    return not (os.path.isabs(path) or path.startswith("_memory/"))


def _is_newer(project: Project, path: str, than: float) -> bool:
    path = os.path.join(project.root, path)
    return os.path.lexists(path) and than <= os.lstat(path).st_mtime <= time.time()
