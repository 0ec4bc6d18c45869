import shutil
import sys

import pytest

import drafts
from repos import Repo

RULE = "Never commit secrets"


def path_with(tmp_path, **programs):
    """A PATH of the launcher's few tools, and these programs."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("sh", "git", "mkdir"):
        (folder / name).symlink_to(shutil.which(name))
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {"PATH": str(folder)}


def test_a_stub_python3_is_passed_over_and_the_real_one_remembered(make_repo, tmp_path):
    repo, calls = make_repo(), tmp_path / "calls"
    real = f'echo x >> "{calls}"; exec "{sys.executable}" "$@"'
    env = path_with(tmp_path, python3="exit 49", python=real)
    for _ in range(3):
        assert repo.prompt(env=env).context.count(RULE) == 1
    assert calls.read_text() == "x\n"
    assert repo.status() == ""


def test_a_remembered_python_that_is_gone_is_looked_for_again(make_repo):
    repo = make_repo()
    repo.write(".claude/hooks/memhooks/__pycache__/python", "/gone/python\n")
    assert RULE in repo.prompt().context


def test_no_python_gives_one_plain_message(make_repo, tmp_path):
    repo, env = make_repo(), path_with(tmp_path)
    assert "needs Python 3.9" in repo.hook("SessionStart", env=env).notice
    assert repo.prompt(env=env).stdout == ""
    assert "needs Python 3.9" in repo.mem("core", env=env, status=1).stderr


def test_the_repos_own_modules_are_never_imported(make_repo):
    repo = make_repo()
    for path in ("json.py", ".claude/hooks/json.py"):
        repo.write(path, "raise SystemExit('imported')")
    assert RULE in repo.prompt(env={"PYTHONPATH": str(repo.root)}).context


def test_hooks_speak_utf8_in_a_legacy_locale(make_repo):
    repo = make_repo()
    repo.write("CLAUDE.md", "<!-- CORE -->\n- 不要删除 café\n<!-- /CORE -->\n")
    env = {"LC_ALL": "POSIX", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    assert "不要删除 café" in repo.prompt("é", env=env).context


def test_the_command_itself_honours_the_off_switch(make_repo):
    repo = make_repo()
    repo.write(".claude/hooks/mem", "echo ran")
    assert repo.prompt().stdout == "ran\n"
    assert repo.prompt(env={"MEMSETUP_DISABLE": "1"}).stdout == ""


def test_the_command_never_looks_above_the_git_root(make_repo):
    outer = make_repo()
    inner = Repo.create(outer / "vendor/other")
    (inner / "src").mkdir()
    assert RULE in outer.prompt(start=outer / "vendor").context
    assert outer.prompt(start=inner / "src").stdout == ""


@pytest.mark.parametrize("broken", ["mem", "memhooks/runtime.txt"])
def test_a_broken_runtime_blocks_nothing(make_repo, broken):
    repo = make_repo()
    repo.write(f".claude/hooks/{broken}", "<<<<<<< before updating\nexit 2\n")
    assert repo.prompt().stdout == ""


def test_every_feature_runs_on_python_39(make_repo, outside_program):
    oldest_python = outside_program("python3.9")
    repo = make_repo("full")
    repo.write(".claude/hooks/memhooks/__pycache__/python", f"{oldest_python}\n")
    drafts.create(repo, "runbook", "Importer resets")
    repo.mem("checkpoint", "save", repo.draft(drafts.checkpoint()))
    repo.agent("summary", "save", repo.draft(drafts.summary()))
    assert "Rewrite the cart" in repo.hook("SessionStart", source="compact").context
    assert "idle timeout" in repo.prompt("The importer dies with ECONNRESET").context
    assert "<triage_data>" in drafts.Conversation(repo).turn(drafts.DECISION_PROMPT).context
    repo.hook("SessionEnd")
    assert repo.mem_json("stats")["captures"]["total"] == 2
    assert repo.errors() == ""
    assert list(repo.root.glob(".claude/hooks/memhooks/__pycache__/*/memhooks.main.cpython-39"))
