"""A repository that learns from made-up sessions, with a program in the place of the model."""

import json
import sys
import time

from drafts import line, said
from memhooks.core.files import BusyError
from memhooks.core.project import Project
from memhooks.learning import status
from memhooks.records.store import Store

PERSONAL_SETTINGS = ".claude/memory-config.local.json"
CORRECTION = "no, we don't edit old migrations here"
MIGRATIONS = {
    "text": "Never edit an old migration; add a new one.",
    "quotes": ["we don't edit old migrations"],
    "files": ["db/migrations/**"],
}
# It keeps each request, and runs the next step of its script, which sets `answer`.
MODEL = """
import json, os, pathlib, re, subprocess, sys, time
folder = pathlib.Path(sys.argv[1])
number, request = len(list(folder.glob("*.request"))), sys.stdin.read()
(folder / f"{number}.request").write_text(request)
steps = json.loads((folder / "steps.json").read_text())
answer = steps[min(number, len(steps) - 1)]
if isinstance(answer, str):
    exec(answer)
names = {text: name for name, text in re.findall(r"(?m)^(L\\d+) (.*)", request)}
for lesson in answer.get("lessons", []):
    lesson["ids"] = [n for start in lesson.get("ids", []) for t, n in names.items() if start in t]
print("Here it is:\\n```json", json.dumps(answer), "```", sep="\\n")
"""


class Pupil:
    def __init__(self, repo, folder):
        self.repo = repo
        self.model = folder / "model"
        self.transcripts = folder / "config/projects/shop"
        self.transcripts.mkdir(parents=True)
        self.model.mkdir()
        self.env = {"CLAUDE_CONFIG_DIR": str(folder / "config")}
        self._steps = []
        self._clock = 0
        self.configure()

    def configure(self, **settings):
        command = [sys.executable, "-c", MODEL, str(self.model)]
        self.repo.write(PERSONAL_SETTINGS, {"learning": {"command": command, **settings}})

    def says(self, text, session="s1", before="", **entry):
        """Add a turn to a session's transcript. A known lesson is named by a part of its text."""
        self._clock += 1
        stamp = f"2026-03-01T10:{self._clock // 60:02}:{self._clock % 60:02}Z"
        entry = {"cwd": str(self.repo.root), "timestamp": stamp, "sessionId": session, **entry}
        path = self.transcripts / f"{session}.jsonl"
        with path.open("a", encoding="utf-8") as file:
            file.write(("" if file.tell() else line("user", "Start", **entry)) + before)
            file.write(line("user", text, **entry) + said("Understood."))
        return path

    def notes(self, name, text):
        """Write one of Claude Code's auto memory notes."""
        folder = "".join(c if c.isalnum() else "-" for c in str(self.repo.root))
        path = self.transcripts.with_name(folder) / f"memory/{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def will_answer(self, *steps):
        """Each step is a list of lessons, a whole answer, or the model's own Python code."""
        self._steps = self._steps[: len(self.requests)]
        self._steps += [{"lessons": step} if isinstance(step, list) else step for step in steps]
        (self.model / "steps.json").write_text(json.dumps(self._steps))

    def mem(self, *arguments, **options):
        return self.repo.mem(*arguments, env=self.env, **options)

    def learn(self, *lessons):
        self.will_answer(list(lessons))
        return self.mem("learn", "--yes")

    def hook(self, event, session, env=None, **payload):
        path = str(self.transcripts / f"{session}.jsonl")
        env = {**self.env, **(env or {})}
        return self.repo.hook(event, session_id=session, transcript_path=path, env=env, **payload)

    def has_session(self, session, text, **options):
        """A whole attended session. Gives what its start told the person."""
        notice = self.hook("SessionStart", session, **options).notice
        self.says(text, session)
        self.hook("Stop", session, last_assistant_message="Understood. [✓ rules]", **options)
        self.hook("SessionEnd", session, **options)
        return notice

    @property
    def requests(self):
        paths = sorted(self.model.glob("*.request"), key=lambda path: int(path.stem))
        return [path.read_text() for path in paths]

    @property
    def lessons(self):
        return lessons_of(self.repo)


def lessons_of(repo):
    records = Store(Project(str(repo.root))).records(private=True)
    active = (each for each in records if each.is_lesson and each.status == "active")
    return sorted(active, key=lambda each: each.title)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def wait_for_job(repo, since=0.0):
    """Until a run that ended after that time has let go of its lock."""
    project = Project(str(repo.root))

    def is_over():
        try:
            if status.Status(project).ran_at > since:
                with status.lock(project):
                    return True
        except BusyError:
            pass
        return False

    wait_until(is_over)
    return status.Status(project)
