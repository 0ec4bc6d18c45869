"""Ways to put a task to a memory: our hooks, and plain BM25 to compare them with."""

from __future__ import annotations

import json
import re
import sqlite3
import subprocess
import time
import uuid
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from common import hook
from memhooks.api import CONFIG_FILE, Project, answer, host_of_hook
from recall.sets import Memory, Row, Task

MOST_FILES_READ = 40


def hook_in_process(root: Path, event: str, **payload: object) -> str:
    raw = json.dumps({"cwd": str(root), "hook_event_name": event, **payload}).encode()
    return answer(Project(str(root)), raw, host_of_hook([], raw))


class Session:
    """A project that holds one memory at a time, and is asked through its hooks."""

    def __init__(self, root: Path, call: Callable[..., str] = hook) -> None:
        self._root = root
        self._call = call
        self._files: dict[str, str] = {}
        self._ids: dict[str, str] = {}

    def hold(self, memory: Memory) -> None:
        """Change the files that differ, as a checkout would."""
        records = {f"record-{at}": record for at, record in enumerate(memory.records)}
        self._ids = {name: record["id"] for name, record in records.items()}
        self._ids.update({path: path for path in memory.documents})
        folders = sorted({path.rpartition("/")[0] for path in memory.documents})
        files = {
            f"_memory/runbooks/{name}.json": json.dumps(_as_runbook(name, record))
            for name, record in records.items()
        }
        files |= memory.documents
        paths = ["..."] if memory.has_no_setting else [folder or "*" for folder in folders]
        files[CONFIG_FILE] = json.dumps({"documents": {"paths": paths}})
        for path in self._files.keys() - files.keys():
            (self._root / path).unlink()
        for path, text in files.items() - self._files.items():
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
            (self._root / path).write_text(text, "utf-8")
        self._files = files
        update = ["sh", self._root / ".claude/hooks/mem", "index", "update"]
        subprocess.run(update, capture_output=True, check=True)

    def shown(self, task: Task) -> set[str]:
        """What the task's prompt brings, and reading its files."""
        # A session is given each memory once, so each task needs its own.
        session = {"session_id": str(uuid.uuid4())}
        replies = [self._call(self._root, "UserPromptSubmit", prompt=task.prompt, **session)]
        for path in task.files[:MOST_FILES_READ]:
            read = {"tool_name": "Read", "tool_input": {"file_path": str(self._root / path)}}
            replies.append(self._call(self._root, "PostToolUse", **read, **session))
        if fault := re.search(r"memsetup: (\w+ failed|skipped).*", "\n".join(replies)):
            raise SystemExit(fault[0])
        names = re.findall(r"\\n- (record-\d+|[^(\\]+\.(?:md.?|rst))(?::\d+)? \(", "".join(replies))
        return {self._ids[name] for name in names}


def plain_bm25(memory: Memory, task: Task, limit: int) -> set[str]:
    """SQLite's own BM25 with its Porter stemmer, on whole files, and with no gate."""
    words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", task.prompt))
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE t USING fts5(path UNINDEXED, text, tokenize=porter)")
        database.executemany("INSERT INTO t VALUES (?, ?)", memory.documents.items())
        query = "SELECT path FROM t(?) ORDER BY rank LIMIT ?"
        return {path for (path,) in database.execute(query, [words or '""', limit])}


def _as_runbook(name: str, record: Row) -> Row:
    today = time.strftime("%Y-%m-%dT00:00:00Z", time.gmtime())
    return {
        "schema_version": "1.0",
        "category": "runbook",
        "id": name,
        "title": " ".join(record["title"].split())[:120] or "Untitled",
        "created_at": today,
        "updated_at": today,
        "tags": ["benchmark"],
        "content": {"trigger": record["body"], "steps": ["n/a"], "verification": "n/a"},
    }
