"""The little of a session that a lesson can come from, masked: what a person said, and to what."""

from __future__ import annotations

import os
import re

from memhooks.core import files
from memhooks.hosts.transcript import OUR_COMMANDS
from memhooks.learning import pastes
from memhooks.recall.failures import is_error_line
from memhooks.text import markdown
from memhooks.text.secrets import mask
from memhooks.text.wording import one_line, timestamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memhooks.core.project import Project
    from memhooks.hosts.transcript import Outcome, Use
    from memhooks.hosts.transcripts import Transcript

# Where a passage's quotable text comes from.
WORDS, FAILURE, NOTE = "words", "failure", "note"
CALLS_SHOWN = 3
FAILURES_SHOWN = 2
# A fix comes within this many commands of its failure.
FIX_DISTANCE = 3
DECORATION = re.compile(r"[-─=]{3,}|\*\*|#+ ")
LINK_OR_HEADING = re.compile(r"\s*[-*] \[.*\.md\)|#")
# A secret that begins in the part that is shown ends within this many characters.
MASK_MARGIN = 8000


class Passage:
    """One turn of the person's, one failure with its fix, or one note.

    `text` is what the model is shown. A quote must come from `quotable`. `outside` is the part of
    the text that a tool, a page or another author wrote.
    """

    def __init__(self, source: str, text: str, quotable: str, at: str, outside: str = "") -> None:
        self.source = source
        self.text = text
        self.quotable = quotable
        self.at = at
        self.outside = outside
        self.session = ""


class Digest:
    def __init__(self, key: str, heading: str, passages: list[Passage], ending: str = "") -> None:
        # The session's id, or the note's name.
        self.key = key
        self.heading = heading
        self.passages = passages
        # The last reply, from which the model tells the outcome.
        self.ending = ending
        for passage in passages:
            passage.session = key

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [*(each.text for each in self.passages), self.ending]))


def of_session(project: Project, transcript: Transcript) -> Digest:
    reader = _Reader(project, transcript.cwd)
    branch = ""
    for message in transcript.messages():
        branch = message.branch or branch
        reader.now = message.time or reader.now
        if message.role == "user" and message.text:
            reader.hear(message.text)
        elif message.text:
            reader.reply = message.text
        reader.waiting.update((use.call_id, use) for use in message.uses)
        for result in message.results:
            reader.finish(result)
    heading = one_line(mask(f"{transcript.started[:10]} {branch}"), 70)
    ending = "\n".join(reader.context(100, 250))
    return Digest(transcript.session_id, heading, reader.passages, ending)


def of_note(path: str) -> Digest:
    lines = files.read_lines(path, errors="replace")
    # The notes' index has only links, and a note's front matter repeats its text.
    body = lines[len(markdown.front_matter(lines)) :]
    text = _ends("\n".join(line for line in body if not LINK_OR_HEADING.match(line)), 2000, 1000)
    passage = Passage(NOTE, f"NOTE: {text}", text, timestamp(os.path.getmtime(path)), text)
    return Digest(f"note:{files.stem(path)}", "the agent's own note", [passage] if text else [])


def from_root(project: Project, cwd: str, path: str) -> str:
    """A file's path in the repo; empty for one outside. The session may be another machine's."""
    path, cwd = path.replace("\\", "/"), cwd.replace("\\", "/").rstrip("/")
    path = re.sub(r"/\.claude/worktrees/[^/]+", "", path)
    for root in (project.main_root.replace("\\", "/"), cwd.partition("/.claude/worktrees/")[0]):
        if path.startswith(f"{root}/") and root:
            return path[len(root) + 1 :]
    return "" if path.startswith("/") or path[1:2] == ":" else path


class _Reader:
    def __init__(self, project: Project, cwd: str) -> None:
        self._project = project
        self._cwd = cwd
        self.passages: list[Passage] = []
        self.waiting: dict[str, Use] = {}
        self.now = self.reply = ""
        self._edited: list[str] = []
        self._ran: list[str] = []
        # The last command that failed, its error, and the commands that have worked since.
        self._failure: tuple[str, str, list[str]] | None = None

    def hear(self, message: str, occasion: str = "") -> None:
        if message.startswith(OUR_COMMANDS) or re.fullmatch(r"/\S+", message):
            return
        before, paste, after = pastes.split(message)
        own, after = _ends(before, 700, 200), _ends(after, 300, 200)
        outside = _ends(paste, 70, 0).replace("]", ")")
        shown = f"{own} [pasted: {outside}] {after}".strip() if outside else own
        lines = [*self.context(100, 160), f"PERSON{occasion}: {shown}"]
        self.passages.append(Passage(WORDS, "\n".join(lines), f"{own}\n{after}", self.now, outside))
        self.reply, self._edited, self._ran = "", [], []

    def finish(self, result: Outcome) -> None:
        use = self.waiting.pop(result.call_id, None)
        if use is None:
            return
        if result.said:
            occasion = "rejecting" if result.failed else "answering"
            self.hear(result.said, f" ({occasion} {self._call(use)})")
        elif use.kind in ("write", "edit"):
            self._edited += filter(None, [from_root(self._project, self._cwd, use.target)])
            self._failure = None  # The code was at fault, and not the command.
        elif use.kind == "shell" and not use.target.startswith("mem "):
            self._ran = [*self._ran[-CALLS_SHOWN:], use.target]
            self._follow_failure(use.target, result)
        elif use.kind in ("agent", "other") and use.name:
            self._ran = [*self._ran[-CALLS_SHOWN:], use.name]

    def context(self, start: int, end: int) -> Iterator[str]:
        """What the agent did and said since the person last spoke."""
        for verb, things in (("edited", self._edited), ("ran", self._ran)):
            if latest := list(dict.fromkeys(things))[-CALLS_SHOWN:]:
                yield f" {verb}: " + "; ".join(self._short(thing, 55) for thing in latest)
        if self.reply:
            yield f" agent: {_ends(DECORATION.sub('', self.reply), start, end)}"

    def _follow_failure(self, command: str, result: Outcome) -> None:
        if result.failed:
            is_ours = "<stored-memory" in result.output or "memsetup" in result.output[:300]
            errors = filter(is_error_line, result.output[:MASK_MARGIN].splitlines())
            # Without the folders of absolute paths, as the line may be shared one day.
            error = re.sub(r"(?<![\w:/.])(?:/[^\s/]+)+/", "", mask(next(errors, "")))
            self._failure = (command, error, []) if error and not is_ours else None
        elif self._failure:
            failed, cause, since = self._failure
            since.append(command)
            if command != failed and not _is_another_try(failed, command):
                self._failure = self._failure if len(since) < FIX_DISTANCE else None
                return
            self._failure = None
            fixes = since[:-1] if command == failed else [command]
            if fixes and sum(each.source == FAILURE for each in self.passages) < FAILURES_SHOWN:
                cause, fix = _ends(cause, 140, 0), self._short(" && ".join(fixes), 120)
                text = f"FAILED: {self._short(failed, 120)} ERROR: {cause} THEN WORKED: {fix}"
                self.passages.append(Passage(FAILURE, text, cause, self.now, text))

    def _call(self, use: Use) -> str:
        is_file = use.kind in ("read", "write", "edit")
        target = from_root(self._project, self._cwd, use.target) if is_file else use.target
        return self._short(f"{use.name} {target}", 150)

    def _short(self, text: str, room: int) -> str:
        if self._cwd:
            text = text.replace(f"cd {self._cwd} && ", "").replace(f"{self._cwd}/", "")
        return _ends(text, room, 0)


def _is_another_try(failed: str, command: str) -> bool:
    first, second = (set(re.findall(r"[\w.-]+", text[:300])) for text in (failed, command))
    return 2 * len(first & second) >= min(len(first), len(second)) > 0


def _ends(text: str, start: int, end: int) -> str:
    """One masked line with a text's two ends. It is masked first: half a secret would pass."""
    if len(text) > 2 * MASK_MARGIN:
        text = f"{mask(text[:MASK_MARGIN])} {mask(text[-MASK_MARGIN:])}"
    else:
        text = mask(text)
    text = one_line(text)
    return text if len(text) <= start + end else f"{text[:start]}…{text[len(text) - end :]}"
