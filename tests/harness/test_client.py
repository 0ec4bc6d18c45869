import json
import subprocess

import pytest

from memsetup.harness import Call, Client, HostError, Say


def foreground_agent(prompt):
    return Call("Agent", {"description": "help", "prompt": prompt, "run_in_background": False})


def write_hook(folder, event, hook):
    (folder / ".claude").mkdir()
    settings = {"hooks": {event: [{"hooks": [hook]}]}}
    (folder / ".claude/settings.json").write_text(json.dumps(settings))


def test_the_model_gets_the_prompt_and_the_caller_gets_its_reply(client, tmp_path):
    run = client.run(tmp_path, 'say "héllo"\nnow', [lambda request: Say(request.model)])
    [request] = run.requests
    assert 'say "héllo"\nnow' in request.latest
    assert "Bash" in request.tools
    assert request.system in request.text
    assert run.result == request.model


def test_parallel_calls_come_back_in_one_request(client, tmp_path):
    calls = [Call("Bash", {"command": f"echo {word}"}) for word in ("alpha", "omega")]
    run = client.run(tmp_path, "the prompt", [calls], default_reply="Finished.")
    assert {"alpha", "omega"} <= set(run.main[1].latest.split())
    assert "the prompt" not in run.main[1].latest
    assert run.result == "Finished."


def test_a_foreground_subagent_reports_to_its_parent(client, tmp_path):
    run = client.run(tmp_path, "go", [foreground_agent("dig")], subagent=lambda _: Say("gold"))
    assert [request.kind for request in run.requests] == ["main", "subagent", "main"]
    assert "gold" in run.main[1].latest


def test_one_process_takes_several_prompts_and_compacts(client, tmp_path):
    run = client.run(tmp_path, ["first", "/compact", "second"], [Say("one"), Say("two")])
    assert [request.kind for request in run.requests] == ["main", "compaction", "main"]
    assert run.result == "two"


def test_side_requests_leave_the_script_alone(client, tmp_path):
    write_hook(tmp_path, "Stop", {"type": "prompt", "prompt": "Is it done?"})
    run = client.run(tmp_path, ["first", "second"], [Say("one"), Say("two")])
    assert [request.kind for request in run.requests] == ["main", "other", "main", "other"]
    assert run.result == "two"


def test_resume_continues_the_session(client, tmp_path):
    first = client.run(tmp_path, "remember quince")
    second = client.run(tmp_path, "and now?", resume=True)
    assert second.session_id == first.session_id
    assert "remember quince" in second.main[0].text


def test_each_denial_is_listed_once(client, tmp_path):
    write = Call("Write", {"file_path": str(tmp_path / "new.txt"), "content": "text"})
    run = client.run(tmp_path, ["write", "thanks"], [write])
    assert [denial["tool_name"] for denial in run.denials] == ["Write"]


@pytest.mark.parametrize("trusted", [True, False])
def test_allow_rules_count_only_in_a_trusted_project(client, tmp_path, trusted):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/settings.json").write_text('{"permissions": {"allow": ["Write"]}}')
    write = Call("Write", {"file_path": str(tmp_path / "new.txt"), "content": "text"})
    client.run(tmp_path, "write", [write], trusted=trusted)
    assert (tmp_path / "new.txt").exists() == trusted


def test_the_callers_environment_stays_out(client, tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "leaked")
    command = 'echo "<$PRIVATE|$GIVEN|$MEMSETUP_ATTENDED|$HOME>"'
    write_hook(tmp_path, "UserPromptSubmit", {"type": "command", "command": command})
    run = client.run(tmp_path, "go", attended=True, env={"GIVEN": "given"})
    assert f"<|given|1|{client.home}>" in run.main[0].text


def test_an_error_in_a_step_reaches_the_caller(client, tmp_path):
    with pytest.raises(ZeroDivisionError):
        client.run(tmp_path, "go", [lambda _: 1 / 0])


def test_a_failure_carries_the_clients_stderr(client, tmp_path):
    with pytest.raises(HostError, match="--no-such-option"):
        client.run(tmp_path, "go", args=["--no-such-option"])


def test_a_client_that_hangs_is_stopped(tmp_path):
    binary = tmp_path / "claude"
    binary.write_text("#!/bin/sh\nsleep 600\n")
    binary.chmod(0o755)
    with pytest.raises(HostError, match="took over"):
        Client(binary, tmp_path / "home").run(tmp_path, "go", timeout=0.1)


def test_a_missing_client_is_named(tmp_path):
    with pytest.raises(HostError, match="absent"):
        Client(tmp_path / "absent", tmp_path / "home").run(tmp_path, "go")
