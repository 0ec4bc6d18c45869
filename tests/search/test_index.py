import os
import random
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

import memhooks
from memhooks.search import database, schema
from memhooks.search.index import Index

HOOKS = str(Path(memhooks.__file__).parents[1])


def test_added_replaced_and_deleted_files_are_followed_at_once(store):
    for _ in range(20):  # quick enough for several changes to share a clock tick
        store.write("a", "Kafka lag")
        assert store.find("kafka") == ["a"]
        store.write("b", "Redis lag")
        store.path("b").replace(store.path("a"))
        assert (store.find("redis"), store.find("kafka")) == (["a"], [])
        store.path("a").unlink()
        assert store.find("redis") == []


def test_a_change_within_a_coarse_clock_tick_is_seen(store, monkeypatch):
    monkeypatch.setattr("memhooks.search.stamps.stamp_of", lambda status: str(status.st_mtime))
    second = int(time.time())
    for name in ("kafka", "redis"):
        store.write(name, name)
        os.utime(store.folder, (second, second))
        assert store.find(name) == [name]


def test_only_changed_files_are_read_again(store):
    store.write("a", "Kafka lag")
    store.path("bad").write_text("<<<<<<< HEAD")
    store.age()
    store.reopen()
    store.write("b", "Redis lag")
    store.index.refresh(deep=True)
    assert store.find("kafka") == ["a"]
    assert set(store.loaded) == {"b.json"}


def test_a_hit_edited_in_place_is_ranked_again(store):
    store.write("a", "Kafka lag")
    store.write("b", "Kafka lag on Mondays")
    store.age()
    store.write("a", "Redis lag")
    assert store.find("kafka", limit=1) == ["b"]
    assert store.find("redis") == ["a"]


def test_a_deep_refresh_sees_any_edit_in_place(store):
    store.write("a", "Kafka lag")
    store.age()
    store.write("a", "Redis lag")
    store.index.refresh(deep=True)
    assert store.find("redis") == ["a"]


def test_only_regular_json_files_are_indexed(store):
    for name in ("a", ".hidden", "other"):
        store.write(name, "Kafka lag")
    store.path("other").rename(store.folder / "other.txt")
    store.path("link").symlink_to(store.path("a"))
    store.path("folder").mkdir()
    os.mkfifo(store.path("pipe"))
    assert store.find("kafka") == ["a"]


def test_folders_may_be_missing_and_come_and_go(store, tmp_path):
    store.write("a", "Kafka lag")
    later = tmp_path / "later"
    store.reopen(store.folder, later)
    assert store.find("kafka") == ["a"]
    later.mkdir()
    store.path("a").rename(later / "b.json")
    assert store.find("kafka") == ["b"]
    store.reopen()
    assert store.find("kafka") == []
    assert store.index.count("runbook") == 0


def test_own_writes_need_no_rescan(store, monkeypatch):
    store.write("old", "Redis lag")
    store.age()
    monkeypatch.setattr(os, "scandir", lambda _: pytest.fail("rescanned"))
    with store.index.writing(str(store.path("a"))):
        store.write("a", "Kafka lag")
    with store.index.writing(str(store.path("old"))):
        store.path("old").unlink()
    store.reopen()
    assert store.find("lag") == ["a"]


@pytest.mark.parametrize("order", [["theirs", "ours"], ["ours", "theirs"]])
def test_an_own_write_hides_no_outside_change(store, order):
    store.age()
    for name in order:
        if name == "ours":
            with store.index.writing(str(store.path(name))):
                store.write(name, "Kafka lag")
        else:
            store.write(name, "Kafka lag")
    assert store.find("kafka") == ["ours", "theirs"]


def test_a_failed_write_raises_and_is_still_followed(store):
    store.age()
    with pytest.raises(OSError), store.index.writing(str(store.path("a"))):
        store.write("a", "Kafka lag")
        raise OSError
    assert store.find("kafka") == ["a"]


def test_keys_cover_inactive_records_and_counts_do_not(store):
    store.write("a", "Kafka", key="same")
    store.write("b", "Kafka", key="same", active=False)
    store.write("c", "Kafka", group="decision")
    store.index.refresh()
    assert store.index.with_key("same") == [str(store.path("a")), str(store.path("b"))]
    assert [store.index.count(group) for group in ("runbook", "decision", "none")] == [1, 1, 0]


def test_a_group_and_the_inactive_records_are_listed_latest_first(store):
    store.write("unsure", "Kafka", active=False, weight=0.5)
    store.write("session", "Kafka", active=False, group="session")
    store.path("bad").write_text("{")
    for second, name in enumerate(["old", "new", "old-retired", "new-retired"]):
        store.write(name, "Kafka", active="retired" not in name)
        os.utime(store.path(name), (second, second))
    store.index.refresh()
    paths = {name: str(store.path(name)) for name in ("old", "new", "old-retired", "new-retired")}
    assert store.index.in_group("runbook", 5) == [paths["new"], paths["old"]]
    assert store.index.inactive(5, ["session"]) == [paths["new-retired"], paths["old-retired"]]


def test_validate_lists_differences_and_rebuild_mends_them(store):
    store.write("edited", "Kafka")
    store.write("gone", "Kafka")
    store.age()
    store.write("edited", "Redis")
    store.write("new", "Kafka")
    store.path("gone").unlink()
    assert store.index.validate() == [
        f"{store.path('edited')}: changed since it was indexed",
        f"{store.path('new')}: not in the index",
        f"{store.path('gone')}: in the index, but gone",
    ]
    store.index.rebuild()
    assert store.index.validate() == []


def test_random_changes_leave_the_same_answers_as_a_fresh_index(store):
    generator = random.Random(3)
    words = ["kafka", "redis", "nginx", "vault", "lag", "timeout", "用户", "E4012"]
    for _ in range(120):
        name = str(generator.randrange(12))
        with store.index.writing(str(store.path(name))):
            store.path(name).unlink(missing_ok=True)
            if generator.random() < 0.8:
                title, body = (" ".join(generator.sample(words, count)) for count in (2, 3))
                store.write(name, title, body, active=generator.random() < 0.8)
        if generator.random() < 0.2:
            store.path(generator.randrange(12)).unlink(missing_ok=True)
        fresh = Index(":memory:", [str(store.folder)], store.load)
        fresh.refresh()
        query = " ".join(generator.sample(words, 2))
        assert store.find(query) == store.names(fresh.search(query, 5).hits)
        fresh.close()
    assert store.index.validate() == []


def test_a_damaged_index_rebuilds_itself(store):
    store.write("a", "Kafka lag")
    store.age()
    sound = store.index_path.read_bytes()
    pages = range(0, len(sound), 4096)
    damaged = [b"", b"not a database", sound[:5000]]
    damaged += [sound[:at] + b"\xff" * 4096 + sound[at + 4096 :] for at in pages]
    for content in damaged:
        store.reopen()
        store.index_path.write_bytes(content)
        assert store.find("kafka") == ["a"]
        assert store.index_path.read_bytes().startswith(b"SQLite")


def test_an_index_of_another_version_or_engine_is_replaced(store, monkeypatch):
    store.write("a", "Kafka lag")
    store.age()
    for change in ("version", "engine"):
        if change == "version":
            monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)
        else:
            store.use_fts = not store.use_fts
        store.reopen()
        assert store.find("kafka") == ["a"]
        assert store.loaded.pop() == "a.json"
        store.reopen()
        assert store.find("kafka") == ["a"]
        assert store.loaded == []


def test_a_python_without_fts5_keeps_its_index(store, monkeypatch):
    monkeypatch.setattr(schema, "_FTS_TABLES", ["CREATE VIRTUAL TABLE t USING absent(title)"])
    store.write("a", "Kafka lag")
    store.age()
    store.reopen()
    assert store.find("kafka") == ["a"]
    assert store.loaded == []


def test_an_unwritable_path_falls_back_to_memory(store):
    store.index_path.parent.write_text("a file, where the folder should be")
    with store.index.writing(str(store.path("a"))):
        store.write("a", "Kafka lag")
    assert store.find("kafka") == ["a"]


def test_a_locked_index_is_left_alone(store, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.01)
    store.write("a", "Kafka lag")
    store.age()
    store.reopen()
    holder = sqlite3.connect(store.index_path)
    holder.execute("BEGIN EXCLUSIVE")
    inode = store.index_path.stat().st_ino
    assert store.find("kafka") == ["a"]
    assert store.index_path.stat().st_ino == inode
    holder.close()


def test_a_link_in_place_of_the_index_is_not_followed(store, tmp_path):
    store.index_path.parent.mkdir()
    store.index_path.symlink_to(tmp_path / "elsewhere")
    store.write("a", "Kafka lag")
    assert store.find("kafka") == ["a"]
    assert not (tmp_path / "elsewhere").exists()


def test_a_failing_loader_costs_no_index(store):
    store.write("a", "Kafka lag")
    store.age()
    store.write("b", "Redis lag")
    failing = Index(str(store.index_path), [str(store.folder)], int, store.use_fts)
    with pytest.raises(RuntimeError, match=r"b\.json"):
        failing.refresh()
    failing.close()
    store.reopen()
    assert store.find("lag") == ["a", "b"]
    assert "a.json" not in store.loaded


WORKER = """
import fcntl, json, os, sys
hooks, path, folder, use_fts, worker = sys.argv[1:]
sys.path.insert(0, hooks)
from memhooks.search.document import Document
from memhooks.search.index import Index

def load(path):
    with open(path) as file:
        return Document(**json.load(file))

for step in range(6):
    index = Index(path, [folder], load, use_fts == "True")
    index.refresh()
    name = f"w{worker}x{step}"
    with open(folder + ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with index.writing(f"{folder}/{name}.json"):
            with open(f"{folder}/.{name}", "w") as file:
                json.dump(dict(title=name, tags=[], body="", group="g", key="", active=True), file)
            os.replace(f"{folder}/.{name}", f"{folder}/{name}.json")
    assert index.search(name, 5).hits
    index.close()
    print(flush=True)
"""


def test_twenty_writers_and_random_kills_leave_a_true_index(store):
    command = [sys.executable, "-IS", "-c", WORKER, HOOKS, store.index_path, store.folder]
    workers = [
        subprocess.Popen([*command, str(store.use_fts), str(number)], stdout=subprocess.PIPE)
        for number in range(20)
    ]
    generator = random.Random(5)
    for worker in workers[:8]:
        worker.stdout.readline()
        time.sleep(generator.random() / 100)
        worker.kill()
    for worker in workers:
        worker.communicate()
    assert [worker.returncode for worker in workers[8:]] == [0] * 12
    store.index.refresh()
    assert store.index.validate() == []
    assert store.index.count("g") == len(list(store.folder.glob("*.json")))


def test_a_plain_search_imports_no_write_path(store):
    store.write("a", "Kafka lag")
    store.age()
    script = f"""
import sys
sys.path.insert(0, {HOOKS!r})
from memhooks.search.index import Index
index = Index({str(store.index_path)!r}, [{str(store.folder)!r}], None, {store.use_fts})
index.refresh()
assert index.search("kafka", 5).hits
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-IS", "-c", script], text=True).split()
    assert not {"typing", "functools", "re", "unicodedata", "memhooks.search.writer"} & {*modules}
