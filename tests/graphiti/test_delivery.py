import json
import subprocess
import sys

import pytest

from graphiti.outboxes import OUTBOX, SAMPLE, failed, point_at, queue, save, sync, waiting
from graphiti.server import wait_for
from memhooks.core.files import BusyError, Lock
from memsetup.memory.graphiti import client

TOKEN = "ghp_" + "a1B2" * 9


def start_sync(repo):
    command = [sys.executable, "-m", "memsetup", "sync", repo.root]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def test_the_frozen_item_is_sent_whole_to_the_projects_one_group(repo, server, capsys):
    repo.write(f"{OUTBOX}/1.json", SAMPLE)
    assert sync(repo) == 0
    assert server.episodes == [SAMPLE["episode"] | {"group_id": "shop"}]
    assert waiting(repo) == []
    said = capsys.readouterr().out
    assert "accepted 1 item" in said
    assert "eliver" not in said


def test_the_runtime_still_writes_the_frozen_format(repo):
    record_id = save(repo)
    item = repo.json(f"{OUTBOX}/{waiting(repo)[0]}.json")
    body = json.loads(item["episode"].pop("episode_body"))
    frozen = dict(SAMPLE["episode"])
    frozen_body = json.loads(frozen.pop("episode_body"))
    del frozen_body["related_files"]
    assert body == frozen_body | {"id": record_id, "project": "shop"}
    saved_at = repo.json(f"_memory/decisions/{record_id}.json")["updated_at"]
    assert item | {"queued_at": SAMPLE["queued_at"]} == SAMPLE | {
        "episode": frozen | {"group_id": "shop", "reference_time": saved_at}
    }


def test_a_retirement_and_a_reversal_are_sent(repo, server):
    first, second = save(repo, title="Use SQLite"), save(repo, title="Cache in Redis")
    mine = save(repo, "--private", title="My own note")
    sync(repo)
    server.episodes.clear()
    repo.mem("retire", second, "--reason", "The cache is gone")
    repo.mem("retire", mine, "--reason", "Done")
    successor = save(repo, title="Use Postgres", supersedes=first)
    sync(repo)
    bodies = {episode["name"]: json.loads(episode["episode_body"]) for episode in server.episodes}
    assert len(bodies) == 3
    assert bodies["[RETIRED DECISION]: Cache in Redis"]["reason"] == "The cache is gone"
    assert bodies["[DECISION]: Use Postgres"]["supersedes"] == first
    [reversed_body] = [body for body in bodies.values() if body["id"] == first]
    assert reversed_body["superseded_by"] == successor
    assert "Do not follow it" in reversed_body["no_longer_holds"]


def test_resend_fills_a_graph_with_the_teams_records_once_each(unasked, server):
    save(unasked, title="Use Postgres")
    save(unasked, "--private", title="My own note")
    sync(unasked, enable=True)
    save(unasked, title="Cache in Redis")
    assert sync(unasked, resend=True) == 0
    assert sorted(server.names) == ["[DECISION]: Cache in Redis", "[DECISION]: Use Postgres"]
    sync(unasked, resend=True)
    assert len(server.names) == 4


@pytest.mark.parametrize(
    ("status", "cure"),
    [(401, "MEMSETUP_GRAPHITI_HEADER"), (421, "host name 127.0.0.1"), (404, "ends in /mcp/")],
)
def test_an_http_error_is_named_with_its_cure(repo, server, capsys, status, cure):
    server.gate = lambda headers: status
    queue(repo, "a")
    assert sync(repo) == 1
    assert f"HTTP {status}" in failed(repo)["a"]["error"]
    assert cure in capsys.readouterr().out


def test_items_go_in_order_with_a_connection_a_batch(repo, server):
    repo.configure({"automation.outbox.batch_size": 3})
    queue(repo, "abcdefg")
    sync(repo, full_batches=True)
    assert (server.names, server.sessions, waiting(repo)) == (list("abcdef"), 2, ["g"])
    sync(repo)
    numbers = repo.mem_json("stats")["outbox"]
    assert (numbers["delivered"], numbers["waiting"], numbers["retries"]) == (7, 0, 0)
    assert numbers["mean_delay_seconds"] > 0


def test_a_server_that_is_down_costs_one_batch_its_tries_and_loses_nothing(
    repo, stopped_server, pauses, capsys
):
    repo.configure({"automation.outbox": {"tries": 4, "backoff_seconds": 0.5}})
    queue(repo, "abcdefg")
    assert sync(repo) == 1
    assert "sync --retry" in capsys.readouterr().out
    assert pauses == [0.5, 1, 2]
    assert waiting(repo) == ["f", "g"]
    assert all(i["tries"] == 4 and "Connect" in i["error"] for i in failed(repo).values())
    stopped_server.start()
    assert sync(repo, retry=True) == 0
    assert (stopped_server.names, failed(repo)) == (list("abcdefg"), {})


def test_an_error_inside_a_normal_result_fails_only_its_item(repo, server):
    server.react = lambda episode: f"no graph for {TOKEN}" if episode["name"] == "b" else None
    queue(repo, "abcdefg")
    assert sync(repo) == 1
    assert server.names == list("acdefg")
    assert server.offered.count("b") == 3
    assert failed(repo)["b"]["error"] == "the server said: no graph for [masked]"
    numbers = repo.mem_json("stats")["outbox"]
    assert (numbers["retries"], numbers["failed"]) == (2, 1)


def test_a_tool_that_raises_once_gets_the_item_again(repo, server):
    def react(episode):
        if len(server.offered) == 1:
            raise RuntimeError("starting up")

    server.react = react
    queue(repo, "ab")
    assert sync(repo) == 0
    assert server.names == ["b", "a"]


def test_a_slow_answer_is_a_failed_try(repo, server, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 2)
    repo.configure({"automation.outbox.tries": 1})
    server.react = lambda episode: "stall"
    queue(repo, "a")
    assert sync(repo) == 1
    assert failed(repo)["a"]["error"] == "no answer in 2 seconds"


def test_a_url_that_is_no_mcp_endpoint_loses_nothing(repo, server):
    point_at(repo, server.url.replace("/mcp/", "/other"))
    sync(repo, enable=True)
    queue(repo, "a")
    assert sync(repo) == 1
    assert failed(repo)["a"]["episode"]["name"] == "a"


def test_a_kill_in_the_middle_of_a_batch_loses_none(repo, server):
    server.react = lambda episode: "stall" if episode["name"] == "c" else None
    queue(repo, "abcde")
    with start_sync(repo) as process:
        try:
            wait_for(lambda: "c" in server.offered)
        finally:
            process.kill()
    assert waiting(repo) == list("cde")
    server.react = lambda episode: None
    assert sync(repo) == 0
    assert server.names == list("abcde")


def test_two_syncs_at_once_send_each_item_once(repo, server):
    server.react = lambda episode: "stall"
    queue(repo, "abcdef")
    with start_sync(repo) as first, start_sync(repo) as second:
        wait_for(lambda: server.offered)
        with pytest.raises(BusyError), Lock(str(repo / ".git/memsetup/.sync.lock"), wait=0):
            pass
        server.release.set()
    assert (first.returncode, second.returncode) == (0, 0)
    assert server.offered == list("abcdef")


@pytest.mark.parametrize("content", [b"{", b"\xff", b"", b'{"version": 1, "episode": "x"}'])
def test_a_bad_file_is_kept_and_blocks_no_other(repo, server, capsys, content):
    queue(repo, "ac")
    repo.write(f"{OUTBOX}/b.json", content)
    repo.write(f"{OUTBOX}/failed/d.json", content)
    assert sync(repo, retry=True) == 1
    assert server.names == ["a", "c"]
    assert "b.json" in capsys.readouterr().out
    assert list(repo.files(OUTBOX).values()) == [content, content]
    assert sync(repo, retry=True) == 0


def test_an_item_of_a_later_format_waits_for_an_upgrade(repo, server):
    repo.write(f"{OUTBOX}/a.json", {**SAMPLE, "version": 2})
    assert sync(repo) == 1
    assert "upgrade memsetup" in failed(repo)["a"]["error"]
    assert server.offered == []


def test_an_edited_item_sends_no_secret_and_no_uuid(repo, server):
    queue(repo, "a", episode_body=f"Use {TOKEN}", uuid="1234")
    sync(repo)
    assert server.episodes[0]["episode_body"] == "Use [masked]"


def test_the_hooks_send_full_batches_detached_and_the_rest_at_the_end(repo, server):
    repo.configure({"automation.outbox.batch_size": 2})
    repo.write("memsetup.py", "raise SystemExit('the repo is not on the path')")
    for title in ("Use Postgres", f"Deploy with {TOKEN}", "Cache in Redis"):
        save(repo, title=title)
    save(repo, "--private", title="My own note")
    server.react = lambda episode: "stall"
    repo.stop()  # It returns, though the server does not answer.
    wait_for(lambda: server.offered)
    server.release.set()
    wait_for(lambda: len(server.episodes) == 2)
    with Lock(str(repo / ".git/memsetup/.sync.lock")):
        assert len(waiting(repo)) == 1
    repo.hook("SessionEnd")
    wait_for(lambda: not waiting(repo))
    titles = ["Use Postgres", "Deploy with [masked]", "Cache in Redis"]
    assert server.names == [f"[DECISION]: {title}" for title in titles]
    assert TOKEN not in str(server.episodes)
    assert repo.errors() == ""


def test_a_session_summary_and_a_tasks_outcome_are_not_sent(repo, server):
    content = {"goal": "Ship", "outcome": "success", "completed": [], "next_actions": []}
    save(repo, category="session_summary", title="A day's work", content=content)
    repo.hook("TaskCompleted", task_subject="Move the invoices to the new ledger")
    assert waiting(repo) == []
