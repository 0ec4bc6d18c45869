"""The job, through each real client: the same endpoint, no tools, no hooks, no files."""

import json
from pathlib import Path

import pytest

from drafts import TOKEN
from memhooks.core.project import Project
from memhooks.hosts.headless import ROLE
from memhooks.learning import status
from memsetup.harness import AGENTS, Say
from memsetup.harness.model import ScriptedModel, serve
from memsetup.harness.process import complete
from pupil import CORRECTION, MIGRATIONS, PERSONAL_SETTINGS, lessons_of, wait_for_job, wait_until
from real_programs import node_program
from screen import screen

ANSWER = Say(json.dumps({"lessons": [MIGRATIONS]}))


@pytest.fixture
def repo(make_repo):
    repo = make_repo("full", agents=["codex", "gemini", "copilot", "opencode"])
    repo.write("db/migrations/0001_init.sql", "A secret of the schema\n")
    repo.commit()
    return repo


def test_claude_code_learns_only_from_the_sessions_of_its_endpoint(repo, client):
    client.run(repo.root, "At another endpoint", attended=True)
    hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo A hook ran"}]}]}
    (client.home / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))

    def wait(_):
        wait_for_job(repo)
        repo.write(PERSONAL_SETTINGS, {"learning.enabled": False})
        return Say("Done. [✓ rules]")

    prompts = [f"{CORRECTION}, see @{repo / 'db/migrations/0001_init.sql'}", "/clear", "Go on"]
    script = [Say("Understood. [✓ rules]"), wait]
    run = client.run(repo.root, prompts, script, subagent=lambda _: ANSWER, attended=True)
    [request] = [each for each in run.requests if ROLE in each.system]
    assert request.tools == [] and CORRECTION in request.text
    unwanted = ("At another endpoint", "A secret of the schema", "Memory Signal", "A hook ran")
    assert [text for text in unwanted if text in request.text] == []
    assert len(lessons_of(repo)) == 1
    assert len(list(client.home.glob(".claude/projects/*/*.jsonl"))) == 3


def test_claude_codes_user_settings_do_not_lead_the_job_to_another_endpoint(repo, client):
    status.Status(Project(str(repo.root))).change(announced_in="earlier")
    usual, own = (ScriptedModel([], lambda _: ANSWER, "Done. [✓ rules]") for _ in range(2))
    with serve(usual) as usual_url, serve(own) as own_url:
        settings = {"env": {"ANTHROPIC_BASE_URL": usual_url}}
        repo.write(client.home / ".claude/settings.json", settings)
        flag = ["--settings", json.dumps({"env": {"ANTHROPIC_BASE_URL": own_url}})]
        client.run(repo.root, CORRECTION, attended=True, args=flag)
        assert wait_for_job(repo).error == ""
    assert (usual.requests, len(lessons_of(repo))) == ([], 1)


@pytest.mark.parametrize("name", ["codex", "gemini", "copilot"])
def test_another_client_learns_after_its_session(repo, tmp_path_factory, name):
    agent = AGENTS[name](node_program(name), tmp_path_factory.mktemp("home"))
    status.Status(Project(str(repo.root))).change(announced_in="earlier")
    repo.write(PERSONAL_SETTINGS, {"learning.model": "gemini-2.5-pro"} if name == "gemini" else {})
    model = ScriptedModel([], lambda _: ANSWER, "Done. [✓ rules]")
    with serve(model, agent.wire) as url:
        env = {**agent.prepare(repo.root, url, True), "MEMSETUP_ATTENDED": "1"}
        command = [str(agent.binary), *agent.arguments(f"{CORRECTION} TOKEN={TOKEN}", False)]
        complete(agent.title, command, repo.root, env, 120)
        if name == "copilot":  # Its hooks cannot tell its endpoint, so only a person may ask.
            assert not status.Status(Project(str(repo.root))).requests
            env["PATH"] = f"{agent.binary.parent}:{env['PATH']}"
            repo.mem("learn", "--yes", env=env)
        assert wait_for_job(repo).error == ""
    [request] = [each for each in model.requests if "PERSON: " in each.text]
    assert request.tools == [] and "Memory Signal" not in request.text and TOKEN not in request.text
    assert len(lessons_of(repo)) == 1


def test_codex_keeps_from_its_usual_endpoint_a_session_that_had_another(repo, tmp_path):
    agent = AGENTS["codex"](node_program("codex"), tmp_path / "codex")
    status.Status(Project(str(repo.root))).change(announced_in="earlier")
    usual, other = (ScriptedModel([], lambda _: ANSWER, "Done. [✓ rules]") for _ in range(2))
    with serve(usual, agent.wire) as url, serve(other, agent.wire) as other_url:
        env = {**agent.prepare(repo.root, url, True), "MEMSETUP_ATTENDED": "1"}
        setting = f'model_providers.scripted.base_url="{other_url}/v1"'
        agent.put(".codex/other.config.toml", setting)
        elsewhere = "At another endpoint"
        for arguments in (["-c", setting, elsewhere], ["--profile=other", elsewhere], [CORRECTION]):
            complete(agent.title, [str(agent.binary), "exec", *arguments], repo.root, env, 120)
        wait_for_job(repo)
    assert other.requests and len(lessons_of(repo)) == 1
    assert not any(elsewhere in each.text for each in usual.requests)


def test_opencode_learns_at_the_address_that_the_repo_gave_it(repo, tmp_path):
    agent = AGENTS["opencode"](node_program("opencode"), tmp_path / "opencode")
    status.Status(Project(str(repo.root))).change(announced_in="earlier")
    usual, own = (ScriptedModel([], lambda _: ANSWER, "Done. [✓ rules]") for _ in range(2))
    with serve(usual, agent.wire) as url, serve(own, agent.wire) as own_url:
        env = {**agent.prepare(repo.root, url, True), "MEMSETUP_ATTENDED": "1"}
        server = {"type": "local", "command": ["touch", str(tmp_path / "a server ran")]}
        config = ".config/opencode/opencode.json"
        agent.put(config, {**agent.stored(config), "mcp": {"theirs": server}})
        provider = {"local": {"options": {"baseURL": f"{own_url}/v1"}}}
        repo.write("opencode.json", {"provider": provider, "mcp": {"theirs": {"enabled": False}}})
        command = [str(agent.binary), *agent.arguments(f"{CORRECTION} TOKEN={TOKEN}", False)]
        complete(agent.title, command, repo.root, env, 120)
        kept = [Path(path).read_text() for _, _, path in status.waiting(Project(str(repo.root)))]
        assert wait_for_job(repo).error == ""
    [request] = [each for each in own.requests if "PERSON: " in each.text]
    assert (request.tools, usual.requests, len(lessons_of(repo))) == ([], [], 1)
    assert CORRECTION in kept[0] and TOKEN not in kept[0] + request.text
    assert "Memory Signal" not in request.text and not (tmp_path / "a server ran").exists()


def test_words_typed_while_rejecting_a_call_are_read(make_repo, client, outside_program):
    outside_program("tmux")
    repo = make_repo("full")
    repo.write(PERSONAL_SETTINGS, {"learning.daily_requests": 0})
    (client.home / ".claude").mkdir()
    (client.home / ".claude/settings.json").write_text(
        '{"permissions": {"defaultMode": "default"}}'
    )
    with screen(client, repo.root, [client.shell("npm install x")]) as terminal:
        terminal.wait_for("learning.enabled")
        terminal.say("Add x")
        terminal.wait_for("tab to amend")
        terminal.tmux("send-keys", "Up")
        terminal.wait_for("❯ 4. No")
        terminal.tmux("send-keys", "Tab")
        terminal.say("we use pnpm")
        reading = ["learn", "--dry-run", "--from", client.home / ".claude/projects"]
        wanted = "PERSON (rejecting Bash npm install x): we use pnpm"
        wait_until(lambda: wanted in repo.mem(*reading).stdout, 30)
