"""What the real client sends to the model in a repo with the guardian."""

import shutil

import pytest

from memsetup.harness import Say
from repos import SIGNAL, Repo, memsetup
from steps import agent, bash

CORE = "This project's CORE rules:"
RULE = "Never commit secrets or credentials."
RECOVERY = "Audit your last response"


def test_core_comes_with_each_prompt_and_the_whole_file_once(make_repo, client):
    repo = make_repo()
    repo.write("CLAUDE.md", repo.read("CLAUDE.md") + "\nThe shop sells teapots.\n")
    first, second = client.run(repo.root, ["One", "Two"], attended=True).main
    assert first.text.count("The shop sells teapots.") == 1
    assert [first.text.count(CORE), second.text.count(CORE)] == [1, 2]
    assert RULE in second.latest
    assert SIGNAL in second.latest


def test_core_is_back_straight_after_compaction(make_repo, client):
    repo = make_repo(settings={"guardian": {"interval": 50}})
    repo.write(".claude/settings.local.json", {})
    settings = repo.json(".claude/settings.json")
    del settings["hooks"]["UserPromptSubmit"]
    repo.write(".claude/settings.json", settings)
    run = client.run(repo.root, ["One", "/compact", "Two"])
    assert CORE not in run.main[0].text
    assert CORE in run.main[-1].text


def test_a_subagent_gets_core_without_the_signal(make_repo, client):
    run = client.run(make_repo().root, "Go", [agent("Explore", "Look")], attended=True)
    [request] = [request for request in run.requests if request.kind == "subagent"]
    assert RULE in request.text
    assert SIGNAL not in request.text


def test_a_missing_signal_gets_one_recovery(make_repo, client):
    run = client.run(make_repo().root, "Go", attended=True, default_reply="Forgot.")
    assert len(run.main) == 2
    assert run.main[1].latest.count(RECOVERY) == 1
    assert RULE in run.main[1].latest


def test_an_unattended_run_keeps_its_result(make_repo, client):
    run = client.run(make_repo().root, "Go", [Say("42")])
    assert (run.result, len(run.main)) == ("42", 1)
    assert "leave the memory signal out" in run.main[0].text


def test_a_fresh_clone_has_the_hooks(make_repo, client, tmp_path):
    clone = make_repo().clone(tmp_path / "clone")
    assert not (clone / ".claude/settings.local.json").exists()
    assert CORE in client.run(clone.root, "Go").main[0].text
    assert clone.status() == ""


def test_an_awkward_path_a_subfolder_and_a_cd_change_nothing(make_repo, client):
    repo = make_repo(folder="My Docs/it's [é]")
    (repo / "a/b").mkdir(parents=True)
    run = client.run(repo / "a", ["One", "Two"], [bash("cd b")])
    assert run.main[-1].text.count(CORE) == 2


def test_prompts_go_through_on_a_branch_from_before_the_set_up(make_repo, client):
    repo = make_repo()
    shutil.rmtree(repo / ".claude/hooks")
    run = client.run(repo.root, "Go", [Say("Went")], attended=True)
    assert run.result == "Went"
    assert CORE not in run.main[0].text


def test_off_silences_hooks_and_rules_and_on_restores_them(make_repo, client):
    repo = make_repo()
    before = repo.files(".claude")
    repo.mem("off")
    text = client.run(repo.root, "Go").main[0].text
    assert CORE not in text
    assert "Memory Signal" not in text
    assert repo.status() == ""
    repo.mem("on")
    assert repo.files(".claude") == before


def test_agents_md_still_reaches_the_model(empty_repo, template, client):
    empty_repo.write("AGENTS.md", "Teapots are fragile.\n")
    memsetup("init", empty_repo.root, "--template", template)
    assert client.run(empty_repo.root, "Go").main[0].text.count("Teapots are fragile.") == 1


@pytest.fixture
def package(make_repo, tmp_path):
    package = make_repo(folder="mono/packages/shop")
    shutil.rmtree(package / ".git")
    Repo(tmp_path / "mono").git("init", "-q")
    return package


@pytest.mark.parametrize("absent", ["settings.json", "settings.local.json"])
def test_a_package_of_a_monorepo_has_its_hooks_from_either_file(package, client, absent):
    (package / ".claude" / absent).unlink()
    assert CORE in client.run(package.root, "Go").main[0].text


def test_below_a_package_only_the_git_roots_local_settings_load(package, client):
    (package / "src").mkdir()
    assert CORE not in client.run(package / "src", "Go").main[0].text
    package.write("../../.claude/settings.local.json", package.read(".claude/settings.local.json"))
    assert CORE in client.run(package / "src", "Go").main[0].text
