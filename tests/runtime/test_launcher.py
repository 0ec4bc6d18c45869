import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import drafts
from repos import CHECKOUT, Repo, run

RULE = "Never commit secrets"
CACHES = ".claude/hooks/memhooks/__pycache__"
RUNTIME_FILE = ".claude/hooks/memhooks/runtime.txt"
PROMPT = '{"hook_event_name": "UserPromptSubmit", "prompt": "Hello"}'


@pytest.fixture
def make_repo(make_repo):
    """As a fresh clone has it: nothing is compiled, and no Python is remembered."""

    def make(profile="minimal"):
        repo = make_repo(profile)
        shutil.rmtree(repo / CACHES)
        return repo

    return make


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


def test_a_missing_python_is_looked_for_only_when_a_session_starts(make_repo, tmp_path):
    repo, calls = make_repo(), tmp_path / "calls"
    env = path_with(tmp_path, python3=f'echo x >> "{calls}"; exit 1')
    for _ in range(3):
        assert repo.prompt(env=env).stdout == ""
    assert calls.read_text() == "x\n"
    assert "needs Python 3.9" in repo.hook("SessionStart", env=env).notice
    (tmp_path / "bin/python").symlink_to(sys.executable)
    assert RULE in repo.hook("SessionStart", source="compact", env=env).context
    assert RULE in repo.prompt(env=env).context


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


def test_every_module_loads_on_python_39(outside_program):
    """A newer Python's parser accepts a little more, even when told to parse as 3.9."""
    source = CHECKOUT / "src"
    paths = (path.relative_to(source).with_suffix("") for path in source.glob("memhooks/**/*.py"))
    modules = (".".join(path.parts).removesuffix(".__init__") for path in paths)
    run(outside_program("python3.9"), "-BS", "-c", f"import {', '.join(modules)}", cwd=source)


def caches(repo):
    return [path for path in (repo / CACHES).iterdir() if path.is_dir()]


def start_hook(repo):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(
        ["sh", repo / ".claude/hooks/mem", "hook"], start_new_session=True, **pipes
    )


@pytest.mark.parametrize(
    "now",
    ["exit 127", "echo 'Fatal Python error' >&2; exit 1", "exit 2"],
    ids=["lost-library", "too-old", "python-2"],
)
def test_a_remembered_python_that_no_longer_works_is_replaced(make_repo, tmp_path, now):
    repo = make_repo()
    changed = Path(path_with(tmp_path, old=now)["PATH"], "old")
    for use in (lambda: repo.prompt().context, lambda: repo.mem("core").stdout):
        repo.write(f"{CACHES}/python", f"{changed}\n")
        assert use().count(RULE) == 1
        assert repo.read(f"{CACHES}/python") != f"{changed}\n"


def test_a_command_that_fails_runs_once_and_keeps_its_status(make_repo):
    repo = make_repo()
    repo.prompt()
    assert repo.mem("config", "nothing", status=1).stderr.count("mem: ") == 1
    repo.mem("nonsense", status=2)


def test_many_first_hooks_at_once_all_answer(make_repo):
    repo = make_repo("full")
    hooks = [start_hook(repo) for _ in range(4)]
    assert [hook.communicate(PROMPT)[0].count(RULE) for hook in hooks] == [1] * 4
    assert (len(caches(repo)), repo.status()) == (1, "")


def test_a_killed_first_hook_or_a_cut_cache_costs_nothing(make_repo):
    repo = make_repo()
    with start_hook(repo) as hook:
        while not list((repo / CACHES).glob("*/memhooks.loader.*")):
            time.sleep(0.002)
        os.killpg(hook.pid, signal.SIGKILL)
    assert RULE in repo.prompt().context
    for size in (0, 40):
        for path in (repo / CACHES).glob("*/*"):
            os.truncate(path, min(size, path.stat().st_size // 2))
        assert RULE in repo.prompt().context
    assert repo.status() == ""


def test_with_no_room_for_a_cache_the_hooks_work(make_repo):
    repo = make_repo()
    repo.write(CACHES, "a file, so that nothing can be written below it")
    assert RULE in repo.prompt().context


def test_a_runtime_with_crlf_and_a_bom_works(make_repo):
    repo = make_repo("full")
    repo.write(RUNTIME_FILE, "\ufeff" + repo.read(RUNTIME_FILE).replace("\n", "\r\n"))
    repo.configure({"learning.enabled": False})  # Its first start has a notice.
    assert (RULE in repo.prompt().context, repo.hook("SessionStart").notice) == (True, "")


def test_each_branch_runs_its_own_runtime_and_old_caches_go(make_repo):
    repo = make_repo()
    repo.git("switch", "-qc", "other")
    repo.edit_runtime("features/guardian/hooks.py", "This project's CORE", "That project's CORE")
    repo.commit()
    left_over = repo.write(".claude/hooks/memhooks/store/__pycache__/hooks.cpython-311.pyc", "")
    for branch, words in [("other", "That project"), ("main", "This project")] * 2:
        repo.git("switch", "-q", branch)
        assert words in repo.prompt().context
    assert len(caches(repo)) == 1
    assert not left_over.parents[1].exists()
    assert not list(repo.root.rglob("*.py"))


def test_a_failure_names_the_module_and_its_line(make_repo):
    repo = make_repo()
    source = (CHECKOUT / "src/memhooks/rules/project_rules.py").read_text("utf-8")
    line = source[: source.index("self.project = project")].count("\n") + 1
    repo.edit_runtime("rules/project_rules.py", "self.project = project", "1 / 0")
    assert f"memhooks/rules/project_rules.py:{line}" in repo.prompt().notice
    assert f'rules/project_rules.py", line {line}' in repo.mem("core", status=1).stderr


def test_a_conflict_in_the_runtime_is_named_and_its_newer_side_runs(make_repo):
    repo = make_repo()
    conflict = "<<<<<<< before updating\nLIMIT = 1\n=======\nLIMIT = 9000\n>>>>>>> after updating"
    repo.edit_runtime("core/budget.py", "LIMIT = 9000", conflict)
    assert "runtime.txt has a merge conflict" in repo.hook("SessionStart").notice
    assert RULE in repo.prompt().context


@pytest.mark.parametrize("content", [None, "", "x\n#### memhooks/loader.py\n<<<<<<< ours\n"])
def test_a_runtime_that_cannot_start_is_named_with_the_cure(make_repo, content):
    repo = make_repo()
    (repo / RUNTIME_FILE).unlink() if content is None else repo.write(RUNTIME_FILE, content)
    notice = repo.hook("SessionStart").notice
    assert ("runtime.txt is" in notice, "memsetup init" in notice) == (True, True)
    assert repo.prompt().stdout == ""


def test_a_missing_file_is_named_once_and_missing_rules_at_every_start(make_repo):
    repo = make_repo()
    (repo / ".claude/commands/tag-core.md").unlink()
    assert "tag-core.md" in repo.hook("SessionStart", session_id="a").notice
    assert repo.hook("SessionStart", session_id="b").notice == ""
    (repo / ".claude/rules/memsetup.md").unlink()
    for session in "cd":
        assert "rules/memsetup.md" in repo.hook("SessionStart", session_id=session).notice


def test_the_launcher_finds_its_folder_in_a_path_with_backslashes(make_repo):
    repo = make_repo()
    # As Git Bash would resolve it.
    (repo / ".claude/hooks\\mem").symlink_to("hooks/mem")
    assert RULE in run("sh", ".claude/hooks\\mem", "core", cwd=repo.root).stdout
    assert not (repo / "memhooks").exists()
