import json
import os
import re
import shutil
import sys
import time

import pytest

from memsetup.doctor import machine
from memsetup.doctor.history import history_lines
from memsetup.doctor.original import Original
from memsetup.doctor.wiring import wiring_lines
from memsetup.errors import SetupError
from real_programs import NODE_FOLDER, node_program
from repos import REMEMBERED_PYTHON, memsetup

RUNTIME = ".claude/hooks/memhooks"
SETTINGS = (".claude/settings.json", ".claude/settings.local.json")
URL = "http://127.0.0.1:9/mcp/"


def test_a_fresh_set_up_is_sound_and_its_cost_is_what_the_hooks_send(make_repo, doctor):
    repo = make_repo("full")
    repo.write("_memory/master.md", "# Project memory\n\nPrices are in cents.\n")
    output = doctor(repo.root)
    assert (output.status, output.lines("FAIL")) == (0, [])
    [warning] = (line for line in output.lines("warn") if "which is slow" not in line)
    assert "no `claude` on PATH" in warning
    assert "every hook" in output.line("info", "Never ran here")
    hooks = [line for line in output.text.split("\n") if re.search(r": \d+ ms", line)]
    assert len(hooks) == sum(map(len, repo.json(SETTINGS[0])["hooks"].values()))
    start = repo.hook("SessionStart", source="startup").context
    assert f"stored memory {len(start)})" in output.line("info", "At start")
    assert f": {len(repo.prompt().context)} characters" in output.line("info", "On each prompt")


@pytest.mark.parametrize(
    ("path", "old", "new", "cause"),
    [
        (".claude/hooks/mem", "\n", "\r\n", ".claude/hooks/mem"),
        (".claude/hooks/mem", "#!/bin/sh", "exit 0", "never reached the runtime"),
        ("dispatch.py", "import os", "import jsn", "No module named 'jsn'"),
        ("rules/project_rules.py", "import os", "import oz", "guardian failed"),
        ("features/guardian/hooks.py", "if core:", "if False:", "lacks CORE rules"),
        ("main.py", "import os", "import os; print('hi')", "not JSON"),
    ],
)
def test_a_hook_that_fails_open_is_still_seen_to_fail(make_repo, doctor, path, old, new, cause):
    repo = make_repo()
    if path.endswith(".py"):
        repo.edit_runtime(path, old, new)
    else:
        repo.write(path, repo.read(path).replace(old, new))
    output = doctor(repo.root)
    assert output.status == 1
    assert cause in output.line("FAIL", "UserPromptSubmit")
    assert "memsetup-" not in output.text.replace(str(repo.root), "")


def test_a_module_that_no_usual_turn_loads_is_tried_too(make_repo, doctor):
    repo = make_repo()
    repo.edit_runtime("features/guardian/commands.py", "def core", "def (")
    assert "SyntaxError" in doctor(repo.root).line("FAIL", "Launcher and runtime")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text.replace('"Stop"', '"Notification"'), "no settings file has our hook"),
        (lambda text: text.replace("|| true", "|| :"), "was edited"),
        (lambda text: text.replace('"timeout": 10', '"timeout": "5"'), "was edited"),
        (lambda text: text.replace("{", '{"disableAllHooks": true,', 1), "disableAllHooks"),
        (lambda text: text.replace("{", '{"model": 4,', 1), "drops .claude/settings.json"),
        (lambda text: f"// mine\n{text}", "drops .claude/settings.json"),
    ],
)
def test_a_hook_that_the_client_would_not_run_fails(make_repo, doctor, edit, cause):
    repo = make_repo()
    for name in SETTINGS:
        repo.write(name, edit(repo.read(name)))
    assert cause in doctor(repo.root).line("FAIL", "Stop")


def test_a_fault_in_our_wiring_fails_and_one_in_the_users_agent_only_warns(make_repo, doctor):
    repo = make_repo()
    repo.write(SETTINGS[0], {})
    repo.write(".claude/agents/mine.md", "---\nname: mine\n---\nHelp.\n")
    output = doctor(repo.root)
    [failure] = output.lines("FAIL")
    assert "[feature-unwired]" in failure
    output.line("warn", "1 other finding")


def test_a_missing_allow_rule_is_named(make_repo):
    repo = make_repo("full")
    for name in SETTINGS:
        repo.replace(name, "Bash(mem:*)", "Bash(ls:*)")
    line = next(wiring_lines(Original(repo.root)))
    assert line.status == "warn"
    assert ("[permission-missing]" in line.subject, "Bash(mem:*)" in line.detail) == (True, True)


def test_mem_off_is_named_and_skips_every_promise(make_repo, doctor, prove):
    repo = make_repo()
    repo.mem("off")
    output = doctor(repo.root)
    assert output.status == 0
    assert "`mem off`" in output.line("warn", "Switched off")
    assert {line.status for line in prove(repo, "recovery", "from_a_subfolder")} == {"skip"}


def test_the_python_is_the_one_that_the_launcher_remembers(make_repo, doctor, tmp_path):
    repo = make_repo()
    python = tmp_path / "my-python"
    python.symlink_to(sys.executable)
    repo.write(f"{RUNTIME}/__pycache__/python", f"{python}\n")
    assert str(python) in doctor(repo.root).line("ok", "Python")


def test_a_python_that_is_too_old_fails(make_repo, doctor, monkeypatch):
    monkeypatch.setattr(machine, "OLDEST_PYTHON", "3.100")
    assert "need 3.100 or newer" in doctor(make_repo().root).line("FAIL", "Python")


def test_an_old_client_is_told_what_it_loses(make_repo, doctor):
    old = node_program("claude", NODE_FOLDER / "old")
    line = doctor(make_repo().root, client=old).line("warn", "Claude Code: 2.1.174")
    assert "needs 2.1.269 or newer. With this one, triage and" in line


def test_a_machine_without_python_or_git_is_told_so(make_repo, doctor, tmp_path, monkeypatch):
    repo = make_repo()
    (repo / REMEMBERED_PYTHON).unlink(missing_ok=True)
    (tmp_path / "sh").symlink_to(shutil.which("sh"))
    monkeypatch.setenv("PATH", str(tmp_path))
    output = doctor(repo.root)
    assert "needs Python 3.9" in output.line("FAIL", "Python")
    assert "not on PATH" in output.line("warn", "git")


def test_the_last_run_and_the_last_error_are_shown(make_repo, doctor):
    repo = make_repo()
    repo.prompt()
    repo.stop()
    errors = [
        {"time": time.time() - 3 * 86400 - 60, "event": "Stop", "error": "mended since"},
        {"time": time.time() - 600, "event": "UserPromptSubmit", "error": "older"},
        {"time": time.time(), "event": "UserPromptSubmit", "error": "disk\x1b[2J full"},
    ]
    repo.write(".git/memsetup/log.jsonl", "".join(f"{json.dumps(e)}\n" for e in errors) + "{cut")
    output = doctor(repo.root)
    assert output.line("warn", "UserPromptSubmit: ran").endswith(": disk[2J full")
    assert "last error 3 days ago: mended since" in output.line("info", "Stop: ran")
    assert output.line("info", "Never ran here").endswith("SubagentStart, PreCompact")


def test_a_memory_folder_that_the_hooks_refuse_fails(make_repo, doctor, tmp_path):
    repo = make_repo()
    (tmp_path / "outside").mkdir()
    (repo / "_memory").mkdir(exist_ok=True)
    shutil.rmtree(repo / "_memory/local", ignore_errors=True)
    (repo / "_memory/local").symlink_to(tmp_path / "outside")
    assert "a link that leads out" in doctor(repo.root).line("FAIL", "_memory/")
    assert os.listdir(tmp_path / "outside") == []


def test_an_outbox_warns_once_it_is_stuck(make_repo):
    def outbox():
        return list(history_lines(Original(repo.root)))[-1]

    repo = make_repo("full")
    repo.replace(f"{RUNTIME}/setup.json", '"graphiti_url": ""', f'"graphiti_url": "{URL}"')
    item = repo.write(".git/memsetup/outbox/1-a.json", {})
    assert "sending is off" in outbox().detail
    repo.write(".claude/memory-config.local.json", {"graphiti.consented_url": URL})
    assert outbox().status == "ok"
    os.utime(item, (0, time.time() - 2 * 86400 - 60))
    assert outbox().status == "warn"
    assert "stuck: 1 item waiting, the oldest queued 2 days ago" in outbox().detail
    repo.write(".git/memsetup/outbox/failed/2-b.json", {})
    assert "--retry" in outbox().detail


def test_a_subfolder_finds_its_set_up_and_the_exit_status_is_the_verdict(make_repo):
    repo = make_repo(folder="My Docs/it's [é]")
    (repo / "src").mkdir()
    memsetup("doctor", repo / "src")
    (repo / ".claude/hooks/mem").unlink()
    assert "[runtime-missing]" in memsetup("doctor", repo.root, status=1).stdout


def test_bad_input_is_refused_with_its_cause(make_repo, doctor, tmp_path):
    repo = make_repo()
    with pytest.raises(SetupError, match="absent is not a folder"):
        doctor(tmp_path / "absent")
    with pytest.raises(SetupError, match="is not set up"):
        doctor(tmp_path)
    with pytest.raises(SetupError, match="--live needs Claude Code"):
        doctor(repo.root, live=True)
    with pytest.raises(SetupError, match=r"CLAUDE\.md: not a program"):
        doctor(repo.root, client=repo / "CLAUDE.md")


def test_a_client_that_cannot_start_fails_with_its_own_words(make_repo, doctor, tmp_path):
    stub = tmp_path / "stub"
    stub.write_text("#!/bin/sh\necho 'no such runtime' >&2\nexit 3\n")
    stub.chmod(0o755)
    output = doctor(make_repo().root, live=True, client=stub)
    assert "no such runtime" in output.line("FAIL", "Claude Code")
    assert "no such runtime" in output.line("FAIL", "CORE rules arrive")
