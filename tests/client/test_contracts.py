"""Claude Code in its other forms: an old version, PowerShell, the sandbox, and the screen."""

import pytest

import drafts
from memsetup.harness import Call, Client, Say
from real_programs import NODE_FOLDER, node_program
from repos import PERSONAL, SIGNAL
from screen import screen
from steps import bash, write

POWERSHELL = {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}


def powershell(command):
    return Call("PowerShell", {"command": command})


def test_an_old_client_keeps_a_scripts_answer_and_gets_the_memory(make_repo, tmp_path):
    repo = make_repo("full")
    drafts.create(repo)
    old = Client(node_program("claude", NODE_FOLDER / "old"), tmp_path / "home")
    direct = write(repo / "_memory/decisions/a.json", {})
    run = old.run(repo.root, drafts.DECISION_PROMPT, [direct, Say("42")])
    assert "2.1.174" in (event.get("claude_code_version") for event in run.events)
    assert (run.result, len(run.main)) == ("42", 2)
    assert "Never commit secrets" in run.main[0].text
    assert "Billing uses Postgres." in run.main[0].text
    assert not (repo / "_memory/decisions/a.json").exists()


def test_mem_works_under_powershell_and_refuses_what_is_for_people(
    make_repo, client, outside_program
):
    outside_program("pwsh")
    repo = make_repo("full", folder="it's $(a)/shop")
    draft = repo.draft(drafts.record())
    commands = [f"mem create {draft.name}", "mem search 'billing database'", "mem off"]
    run = client.run(repo.root, "Go", map(powershell, commands), env=POWERSHELL)
    assert run.denials == []
    assert "Billing uses Postgres." in run.main[2].latest
    assert "is for people" in run.main[3].latest


@pytest.mark.parametrize(
    "command",
    [
        "mem list; rm x",
        "mem list | iex",
        "mem search $(rm x)",
        'mem search "$(rm x)"',
        "mem search 'a’; rm x; ‘b'",
        "mem list\nrm x",
        "mem list > x",
        "mem search (rm x)",
    ],
)
def test_under_powershell_only_a_plain_call_is_approved(make_repo, command):
    reply = make_repo("full").hook(
        "PreToolUse", tool_name="PowerShell", tool_input={"command": command}
    )
    assert reply.decision is None
    assert reply.specific["updatedInput"]["command"].endswith(f"--agent @args }}; {command}")


@pytest.mark.parametrize("place", ["root", "worktree"])
def test_saving_asks_nothing_in_the_clients_sandbox(make_repo, client, outside_program, place):
    outside_program("bwrap")
    repo = make_repo("full")
    sandbox = {"enabled": True, "failIfUnavailable": True, "enableWeakerNestedSandbox": True}
    repo.write(".claude/settings.json", {**repo.json(".claude/settings.json"), "sandbox": sandbox})
    repo.commit()
    repo.git("worktree", "add", "-q", "../tree")
    root = repo.root.with_name("tree") if place == "worktree" else repo.root
    path = root / "_memory/local/drafts/a.json"
    script = [write(path, drafts.record()), bash(f"mem create --private {path}")]
    script += [write(path, drafts.checkpoint()), bash(f"mem checkpoint save {path}")]
    args = ["--settings", repo / ".claude/settings.json"]
    run = client.run(root, ["Go", "Thanks"], script, args=list(map(str, args)))
    assert run.denials == []
    assert len(repo.files(f"{PERSONAL}/decisions")) == 1, run.main[2].latest
    assert len(repo.files(f"{PERSONAL}/checkpoints")) == 1, run.main[4].latest


def test_a_missing_signal_takes_two_lines_of_the_screen(make_repo, client, outside_program):
    outside_program("tmux")
    script = [Say("Forgot it."), Say(f"Audited. {SIGNAL}")]
    with screen(client, make_repo().root, script) as terminal:
        terminal.say("Hello there")
        lines = terminal.lines_between("Forgot it.", "Audited.")
    shown = [line for line in lines if "stop hook" not in line]  # That line is the client's own.
    assert 1 <= len(shown) <= 2
    # The client also asks for a title for the session, at a moment of its own choice.
    _, recovery = (each for each in terminal.model.requests if each.kind == "main")
    assert "Audit your last response" in recovery.latest
