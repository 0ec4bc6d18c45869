import sys

import pytest

from graphiti.outboxes import PERSONAL, point_at, queue, save, sync, waiting
from memsetup.errors import SetupError
from repos import Repo, memsetup


def test_nothing_is_queued_or_sent_before_consent(unasked, server):
    save(unasked)
    assert waiting(unasked) == []
    queue(unasked, "a")
    assert "memsetup sync --enable" in memsetup("sync", unasked.root, status=1).stderr
    assert server.sessions == 0


def test_enable_says_what_leaves_and_records_it_outside_git(unasked, server, capsys):
    unasked.write(PERSONAL, {"Retrieval": {"max_inject": 2}, "graphiti": {"consented_url": "old"}})
    queue(unasked, "a")
    sync(unasked, enable=True)
    said = capsys.readouterr().out
    for words in (server.url, "captures", "task outcomes", "masked", "--private", "1 item from"):
        assert words in said
    assert unasked.json(PERSONAL) == {
        "Retrieval": {"max_inject": 2},
        "graphiti.consented_url": server.url,
        "graphiti.sync_command": [sys.executable, "-I", "-m", "memsetup", "sync"],
    }
    assert unasked.status() == ""
    assert server.sessions == 0


def test_consent_is_hidden_from_git_even_without_our_ignore_file(unasked):
    unasked.write(".claude/.gitignore", "/settings.local.json\n")
    unasked.commit()
    sync(unasked, enable=True)
    assert unasked.status() == ""


def test_consent_that_git_would_show_is_not_written(unasked):
    unasked.write(".claude/.gitignore", "!memory-config.local.json\n")
    with pytest.raises(SetupError, match="exposes"):
        sync(unasked, enable=True)
    assert not (unasked / PERSONAL).exists()


def test_committed_consent_counts_for_nobody(repo, server):
    repo.git("add", "-f", PERSONAL)
    queue(repo, "a")
    for enable in (True, False):
        with pytest.raises(SetupError, match="git rm --cached"):
            sync(repo, enable=enable)
    assert server.sessions == 0


def test_consent_given_in_a_worktree_lives_in_the_main_checkout(unasked, server, tmp_path):
    unasked.git("worktree", "add", "-q", tmp_path / "side")
    side = Repo(tmp_path / "side")
    sync(side, enable=True)
    save(side)
    assert not (side / PERSONAL).exists()
    assert sync(unasked) == 0
    assert len(server.episodes) == 1


def test_a_changed_url_stops_it_until_it_is_allowed(repo, server):
    queue(repo, "a")
    point_at(repo, server.url.rstrip("/"))
    with pytest.raises(SetupError, match="URL has changed"):
        sync(repo)
    assert server.sessions == 0
    sync(repo, enable=True)
    sync(repo)
    assert server.names == ["a"]


def test_consent_for_another_url_queues_nothing(repo, server):
    point_at(repo, server.url.rstrip("/"))
    save(repo)
    assert waiting(repo) == []


@pytest.mark.parametrize("source", ["environment", "settings"])
def test_the_header_goes_to_the_allowed_url_alone(repo, server, monkeypatch, source):
    if source == "environment":
        monkeypatch.setenv("MEMSETUP_GRAPHITI_HEADER", " Authorization:Bearer abc\r\n")
    else:
        repo.write(PERSONAL, repo.json(PERSONAL) | {"graphiti.header": "Authorization: Bearer abc"})
    queue(repo, "a")
    assert sync(repo) == 0
    assert set(server.logins) == {"Bearer abc"}
    assert repo.mem_json("graphiti-headers", server.url) == {"Authorization": "Bearer abc"}
    assert repo.mem_json("graphiti-headers", server.url + "other") == {}
    for command in (["graphiti-headers", server.url], ["config"]):
        done = repo.mem("--agent", *command, status=None)
        assert "Bearer abc" not in done.stdout + done.stderr
    repo.git("add", "-f", PERSONAL)
    assert repo.mem_json("graphiti-headers", server.url) == {}


def test_a_header_in_git_is_not_used(repo, server):
    repo.configure({"graphiti.header": "Authorization: Bearer abc"})
    queue(repo, "a")
    sync(repo)
    assert set(server.logins) == {None}


def test_a_malformed_header_is_named_and_not_shown(repo, server, monkeypatch):
    monkeypatch.setenv("MEMSETUP_GRAPHITI_HEADER", "Bearer abc")
    queue(repo, "a")
    error = memsetup("sync", repo.root, status=1).stderr
    assert "MEMSETUP_GRAPHITI_HEADER must be" in error
    assert "abc" not in error
    assert waiting(repo) == ["a"]


def test_a_repo_that_only_has_the_plugin_can_sync(empty_repo, server):
    empty_repo.configure({"graphiti.url": server.url})
    sync(empty_repo, enable=True)
    queue(empty_repo, "a")
    assert sync(empty_repo) == 0
    assert [episode["group_id"] for episode in server.episodes] == ["shop"]


def test_disable_stops_the_queueing_and_keeps_other_keys(repo):
    repo.write(PERSONAL, {**repo.json(PERSONAL), "extra_stores": []})
    queue(repo, "a")
    sync(repo, disable=True)
    save(repo)
    assert repo.json(PERSONAL) == {"extra_stores": []}
    assert waiting(repo) == ["a"]


def test_disable_stops_a_sync_that_is_under_way(repo, server):
    queue(repo, "abcdefg")
    server.react = lambda episode: sync(repo, disable=True) or None
    with pytest.raises(SetupError, match="until you allow it"):
        sync(repo)
    assert waiting(repo) == ["f", "g"]


def test_an_unparsable_personal_file_is_named_and_left_alone(unasked):
    unasked.write(PERSONAL, "{oops")
    with pytest.raises(SetupError, match=r"memory-config\.local\.json: invalid JSON"):
        sync(unasked, enable=True)
    assert unasked.read(PERSONAL) == "{oops"


def test_each_missing_precondition_is_named(repo, tmp_path):
    with pytest.raises(SetupError, match="go alone"):
        sync(repo, enable=True, disable=True)
    with pytest.raises(SetupError, match="not set up"):
        sync(Repo(tmp_path))
    repo.configure({"automation.outbox.enabled": False})
    with pytest.raises(SetupError, match=r"automation\.outbox\.enabled is off"):
        sync(repo)
    point_at(repo, "")
    with pytest.raises(SetupError, match="graphiti_url=URL"):
        sync(repo, enable=True)


def test_a_missing_extra_is_named_and_costs_no_try(repo, monkeypatch):
    queue(repo, "a")
    before = repo.files(".git/memsetup/outbox")
    monkeypatch.setitem(sys.modules, "mcp", None)
    for enable in (True, False):
        with pytest.raises(SetupError, match=r"memsetup\[graphiti\]"):
            sync(repo, enable=enable)
    assert repo.files(".git/memsetup/outbox") == before
    assert "memsetup[graphiti]" in repo.errors()
