"""What `memsetup doctor` says of the team's other agents."""

import pytest

from memsetup.doctor.agents import agent_lines, agent_promise_lines
from memsetup.doctor.original import Original
from memsetup.doctor.promises import PROMISES
from memsetup.harness import Agent


@pytest.fixture
def install(monkeypatch, tmp_path):
    """Only these clients are on this machine, and the user's home is the first one's."""

    def put(*agents):
        binaries = {agent.name: agent.binary for agent in agents}
        monkeypatch.setattr(Agent, "find", classmethod(lambda client: binaries.get(client.name)))
        monkeypatch.setenv("HOME", str(agents[0].home if agents else tmp_path))
        monkeypatch.delenv("CODEX_HOME", raising=False)

    return put


def lines_of(repo):
    return {line.subject: line for line in agent_lines(Original(repo.root))}


def test_it_names_what_is_not_installed_and_what_is_not_wired(team, install):
    install()
    team.write(".gemini/settings.json", {})
    lines = lines_of(team)
    assert [line.status for line in lines.values()] == ["info", "FAIL", "info", "info"]
    assert ".gemini/settings.json" in lines["Gemini CLI"].detail


@pytest.mark.parametrize("name", ["codex", "gemini", "copilot"])
def test_it_names_the_trust_step_until_it_is_taken(team, start, install, name):
    agent = start(name)
    install(agent)
    assert "trust the folder" in lines_of(team)[agent.title].detail
    agent.prepare(team.root, "http://127.0.0.1:1", trusted=True)
    assert lines_of(team)[agent.title].status == "ok"


def test_it_sees_that_codex_distrusts_a_hook_that_has_moved(team, start, install):
    codex = start("codex")
    install(codex)
    codex.prepare(team.root, "http://127.0.0.1:1", trusted=True)
    hooks = team.json(".codex/hooks.json")
    hooks["hooks"]["Stop"].insert(0, {"hooks": [{"type": "command", "command": "true"}]})
    team.write(".codex/hooks.json", hooks)
    line = lines_of(team)[codex.title]
    assert line.status == "warn" and "/hooks" in line.detail and "folder" not in line.detail


def test_every_promise_is_proved_and_none_of_the_users_hooks_runs(team, agent):
    hooks = team.json(".codex/hooks.json")
    touch = {"type": "command", "command": f"touch {team / 'ran'}"}
    hooks["hooks"]["SessionStart"].append({"hooks": [touch]})
    team.write(".codex/hooks.json", hooks)
    before = team.files()
    lines = list(agent_promise_lines(Original(team.root), type(agent), agent.binary))
    assert [str(line) for line in lines if line.status != "ok"] == []
    assert len(lines) == sum(promise.for_any_agent for promise in PROMISES)
    assert team.files() == before


def test_a_broken_promise_fails(team, start):
    codex = start("codex")
    team.edit_runtime(
        "hosts/other_client.py", '"permissionDecision"] = "deny"', '"unknown"] = "deny"'
    )
    lines = agent_promise_lines(Original(team.root), type(codex), codex.binary)
    assert [line.subject for line in lines if line.status != "ok"] == [
        "A direct write to a record is refused"
    ]
