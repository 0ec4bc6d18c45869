"""A call that is harmless in part is not treated as harmless."""

import pytest

import drafts

DRAFT = "_memory/local/drafts/a.json"


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def decision(repo, tool, **given):
    return repo.hook("PreToolUse", tool_name=tool, tool_input=given).decision


@pytest.mark.parametrize(("leaves", "expected"), [(False, "allow"), (True, None)])
def test_mem_in_powershell_is_approved_only_inside_the_sandbox(repo, leaves, expected):
    call = {"command": "mem status", "dangerouslyDisableSandbox": leaves}
    assert decision(repo, "PowerShell", **call) == expected


@pytest.mark.parametrize(("paths", "expected"), [([DRAFT], "allow"), ([DRAFT, "cart.py"], None)])
def test_a_patch_is_approved_only_if_all_its_files_are_drafts(repo, paths, expected):
    changes = "".join(f"*** Add File: {path}\n+1\n" for path in paths)
    call = {"tool_name": "Edit", "tool_input": f"*** Begin Patch\n{changes}*** End Patch"}
    reply = repo.hook("PreToolUse", env={"COPILOT_CLI": "1"}, timestamp="10:00:00", **call)
    assert reply.data.get("permissionDecision") == expected


@pytest.mark.parametrize(("redirection", "expected"), [("", None), (">>", "deny")])
def test_a_search_for_a_secret_may_read_the_memory_but_not_write_it(repo, redirection, expected):
    command = f"grep {drafts.TOKEN} .env {redirection} _memory/master.md"
    assert decision(repo, "Bash", command=command) == expected
