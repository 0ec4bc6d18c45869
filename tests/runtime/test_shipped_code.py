"""A repository gets only the code that its features and agents need."""

import pytest

from compiled_runtime import RUNTIME
from memhooks.loader import sections_of
from repos import run

AGENTS = ("codex", "gemini", "opencode")


def hosts_in(repo):
    sections = sections_of(repo.read(RUNTIME))
    return {name for name in AGENTS if f"memhooks/hosts/{name}.py" in sections}


def test_minimal_has_no_code_for_a_memory_and_works_without_it(make_repo):
    repo = make_repo()
    assert repo.read(RUNTIME).count("\n") <= 4000
    assert not [path for path in sections_of(repo.read(RUNTIME)) if "secret" in path]
    repo.hook("SessionStart")
    assert "CORE rules" in repo.prompt().context
    assert "no setting" in repo.mem("config", "nothing", status=1).stderr
    assert repo.errors() == ""


def test_mem_works_in_the_shell_of_an_agent_that_was_not_chosen(make_repo):
    repo = make_repo("full")
    assert hosts_in(repo) == set()
    assert "drafts: " in repo.mem("where", env={"CODEX_THREAD_ID": "t1"}).stdout


@pytest.mark.parametrize("tool", ["run_shell_command", "write_file"])
def test_a_chosen_agent_has_all_that_its_hooks_need(make_repo, tool):
    repo = make_repo(agents=["gemini"])
    assert hosts_in(repo) == {"gemini"}
    call = f'"tool_name": "{tool}", "tool_input": {{"command": "cat a"}}'
    payload = f'{{"hook_event_name": "AfterTool", "session_id": "s1", {call}}}'
    assert run("sh", repo / ".claude/hooks/mem", "hook", "gemini", stdin=payload).stderr == ""
