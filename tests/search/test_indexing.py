"""An index that is cold, interrupted or read-only."""

import json
import sqlite3
import sys
import time
from types import SimpleNamespace

import pytest

from memhooks.core import files, jobs
from memhooks.core.project import Project
from memhooks.records import indexing
from memhooks.records.store import Store
from memhooks.search import connection, driver, sync

RECORDS = 300


@pytest.fixture
def large(make_repo):
    repo = make_repo("custom", features=["guardian", "store"])
    content = {"trigger": "It hangs", "steps": ["Restart it"], "verification": "It answers"}
    for number in range(RECORDS):
        record = {
            **dict.fromkeys(("created_at", "updated_at"), "2026-01-01T00:00:00Z"),
            "schema_version": "1.0",
            "category": "runbook",
            "id": f"r{number}",
            "title": f"Error E{number:04}",
            "tags": ["errors"],
            "content": content,
        }
        repo.write(f"_memory/runbooks/r{number}.json", json.dumps(record))
    return repo


@pytest.fixture
def late_hook(monkeypatch):
    """This process is a hook that has no time left, and stores a few files at a time."""
    monkeypatch.setattr(files, "_deadline", time.monotonic())
    monkeypatch.setattr(connection, "_LEAST_SECONDS", 0)
    monkeypatch.setattr(sync, "_BATCH_FILES_A_SECOND", 100)


def test_a_hook_indexes_a_part_and_one_job_the_rest(large, late_hook, monkeypatch):
    started = []
    monkeypatch.setattr(jobs, "start_mem", lambda _, *arguments: started.append(arguments))
    counts = [Store(Project(str(large.root))).index().count("runbook") for _ in range(3)]
    assert 0 < counts[0] < counts[1] < counts[2] < RECORDS
    assert len(started) == 1
    large.mem(*started[0])
    assert Store(Project(str(large.root))).index_as_it_is().count("runbook") == RECORDS


def test_the_job_that_a_hook_starts_finishes_by_itself(large, late_hook):
    project = Project(str(large.root))
    index = Store(project).index()
    assert not index.is_complete
    deadline = time.monotonic() + 60
    while index.count("runbook") < RECORDS and time.monotonic() < deadline:
        time.sleep(0.1)
    assert "r299" in large.prompt("E0299").context


def test_an_interruption_keeps_what_was_stored(store, monkeypatch):
    monkeypatch.setattr(sync, "_BATCH_FILES_A_SECOND", 30)
    for number in range(40):
        store.write(str(number), "Kafka lag")
    time.sleep(0.05)  # A file of this very clock tick would be read twice.

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.index.refresh(progress=interrupt)
    store.reopen()
    assert 0 < store.index.count("runbook") < 40
    store.index.refresh()
    assert store.index.count("runbook") == len(store.loaded) == 40


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_shown_on_a_terminal_only(large, monkeypatch, is_terminal):
    monkeypatch.setattr(sync, "_BATCH_FILES_A_SECOND", 300)
    written = []
    terminal = SimpleNamespace(isatty=lambda: is_terminal, write=written.append, flush=list)
    monkeypatch.setattr(sys, "stderr", terminal)
    project = Project(str(large.root))
    indexing.refresh(project, Store(project).index_as_it_is())
    assert (f" of {RECORDS} files" in "".join(written)) == is_terminal
    assert not "".join(written).rstrip("\r").rpartition("\r")[2].strip()


def test_a_read_only_index_is_used_and_new_records_are_found_too(store, monkeypatch):
    store.write("a", "Kafka lag")
    store.age()
    connect, before = sqlite3.connect, store.index_path.read_bytes()

    def read_only(path, **options):
        is_file = path == str(store.index_path)
        return connect(f"file:{path}?mode=ro" if is_file else path, uri=True, **options)

    monkeypatch.setattr(driver.sqlite3, "connect", read_only)
    store.reopen()
    store.write("b", "Redis lag")
    assert store.find("lag") == ["a", "b"]
    assert "a.json" not in store.loaded
    assert store.index_path.read_bytes() == before
