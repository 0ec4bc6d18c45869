"""Each pinned client gets a lesson before its call, and is stopped by a check."""

import pytest

import drafts

PRINTING = {"on": "added_text", "match": r"print\("}
LINT_FIRST = {"on": "command", "match": "git push", "unless_ran": "lint"}
ALLOWING = {"gemini": ["--allowed-tools", "run_shell_command"], "copilot": ["--allow-all-tools"]}


@pytest.fixture(autouse=True)
def _allow_the_calls(agent, monkeypatch):
    usual = agent.arguments
    monkeypatch.setattr(agent, "arguments", lambda *a: [*ALLOWING.get(agent.name, ()), *usual(*a)])


def rule(repo, text, **triggers):
    drafts.create(repo, "preference", text, {"value": text}, **triggers)


def test_lessons_come_before_their_calls_and_a_retry_passes(team, agent):
    rule(team, "Keep diffs small.", always=True)
    rule(team, "Stamps are dated.", commands=["touch"])
    rule(team, "Drafts need a reason.", tools=["mcp__memsetup__save"])
    rule(team, "Use the logger.", check=PRINTING)
    team.commit()
    save = agent.memory_tool("save", drafts.record())
    write = agent.write(team / "a.py", "print(1)\n")
    script = [agent.shell("touch v1"), agent.shell("touch v2"), save, save, write, write]
    first, touched, _, saved, _, written, last = agent.run(team.root, "Hello", script).main
    assert first.text.count("Keep diffs small.") == last.text.count("Keep diffs small.") == 1
    assert "Stamps are dated." in touched.latest
    assert [path.name for path in team.root.glob("v?")] == ["v2"]
    assert "Drafts need a reason." in saved.latest and len(team.files("_memory/decisions")) == 1
    assert "Use the logger." in written.latest and team.read("a.py") == "print(1)\n"
    assert team.errors() == ""


def test_only_a_command_that_succeeded_satisfies_a_check(team, agent):
    rule(team, "Lint first.", check=LINT_FIRST)
    team.write("lint.sh", 'exit "$1"\n')
    commands = ["sh lint.sh 1", "git push a", "sh lint.sh 0", "git push b"]
    requests = agent.run(team.root, "Hello", list(map(agent.shell, commands))).main
    assert "fails the check" in requests[2].latest
    assert "fails the check" not in requests[4].latest
