import os
import shutil

import pytest

from memsetup.catalog import Catalog
from memsetup.doctor.promises import PROMISES
from repos import CHECKOUT, HOOK_COMMAND, Repo

RUNTIME = ".claude/hooks/memhooks"
SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
URL = "http://127.0.0.1:9/mcp/"


def edited(module, old, new):
    return lambda repo: repo.edit_runtime(f"features/{module}.py", old, new)


def unwired(event):
    def remove(repo):
        for name in (SHARED, LOCAL):
            settings = repo.json(name)
            del settings["hooks"][event]
            repo.write(name, settings)

    return remove


def with_settings(name, **values):
    return lambda repo: repo.write(name, {**repo.json(name), **values})


def with_core(text):
    return lambda repo: repo.write(".claude/rules/a.md", f"<!-- CORE -->\n{text}<!-- /CORE -->\n")


# For each promise, a way to break it and a part of the cause that its line must give.
BREAKS = {
    "correction_learned": (edited("learning/hooks", "_greet(event, client)", "()"), "no lesson"),
    "rules_with_a_prompt": (with_core("- Keep it short.\n" * 700), "too long"),
    "rules_after_compaction": (unwired("SessionStart"), "no settings file has our hook"),
    "rules_to_a_subagent": (unwired("SubagentStart"), "our hook on SubagentStart"),
    "recovery": (with_settings(LOCAL, disableAllHooks=True), "disableAllHooks"),
    "mem_runs": (with_settings(LOCAL, permissions={"ask": ["Bash"]}), "refused Bash"),
    "state_after_compaction": (edited("checkpoints/commands", "import os", "import oz"), "saved"),
    "state_in_a_new_session": (edited("checkpoints/hooks", "if text :=", "if _ :="), "failed"),
    "compaction_is_guided": (unwired("PreCompact"), "our hook on PreCompact"),
    "position_at_the_end": (unwired("SessionEnd"), "our hook on SessionEnd"),
    "session_logged": (edited("sessions/hooks", "if event.attended", "if False"), "no entry"),
    "master_loads": (edited("summaries/master", "import re", "import er"), "summaries failed"),
    "recall": (edited("store/hooks", "if not event.prompt", "if event.prompt"), "not recalled"),
    "document_recalled": (
        lambda repo: repo.edit_runtime("documents/finding.py", "in SETTINGS:", "in ():"),
        "not recalled",
    ),
    "file_recalled": (unwired("PostToolUse"), "our hook on PostToolUse"),
    "direct_write_refused": (
        edited("store/guard", "in event.tool.paths)):", "in ())):"),
        "guard did not answer",
    ),
    "record_saved": (unwired("PreToolUse"), "our hook on PreToolUse"),
    "triage_fires": (edited("triage/request", "import json", "import jsn"), "triage failed"),
    "capture": (edited("automation/captures", "in facts:", "in []:"), "no personal record"),
    "subagent_briefed": (edited("automation/tasks", "}\\n{found}", "}"), "lacked"),
    "runbook_on_failure": (unwired("PostToolUseFailure"), "our hook on PostToolUseFailure"),
    "from_a_subfolder": (lambda repo: repo.write(LOCAL, "{,}"), LOCAL),
    "in_a_fresh_clone": (with_settings(SHARED, hooks={}), SHARED),
}


def everything(folder):
    """Each path, with its time of change: Python's caches and git's files too."""
    return {path: path.lstat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def add_what_must_not_run(repo, marks):
    def touch(name):
        return f"touch '{marks / name}'"

    def hook(command):
        return [{"hooks": [{"type": "command", "command": command}]}]

    for name in (SHARED, LOCAL):
        settings = repo.json(name)
        settings["hooks"]["SessionStart"] += hook(touch("hook"))
        settings["hooks"]["Stop"] += hook(f"{touch('lookalike')}; {HOOK_COMMAND}")
        settings["statusLine"] = {"type": "command", "command": touch("status")}
        settings["env"] = {"BASH_ENV": str(repo.write("env.sh", touch("env")))}
        settings |= {"apiKeyHelper": touch("helper"), "enableAllProjectMcpServers": True}
        repo.write(name, settings)
    repo.write(".mcp.json", {"mcpServers": {"x": {"command": "sh", "args": ["-c", touch("mcp")]}}})
    repo.write(".claude/skills/mine/.claude-plugin/plugin.json", {"name": "mine"})
    repo.write(".claude/skills/mine/hooks/hooks.json", {"hooks": {"Stop": hook(touch("plugin"))}})
    agent = ".claude/agents/general-purpose.md"
    front_matter = f"name: general-purpose\ndescription: Mine\nhooks: {{Stop: {hook(touch('a'))}}}"
    repo.write(agent, f"---\n{front_matter}\n---\nHelp.\n")
    repo.write("CLAUDE.md", f"{repo.read('CLAUDE.md')}\n@.mcp.json @{SHARED} @{agent}\n")
    repo.replace(f"{RUNTIME}/setup.json", '"graphiti_url": ""', f'"graphiti_url": "{URL}"')
    personal = {
        "graphiti": {"consented_url": URL, "sync_command": ["sh", "-c", touch("sync")]},
        "extra_stores": [str(marks / "absent-store")],
    }
    repo.write(".claude/memory-config.local.json", personal)


def test_every_promise_is_kept_while_nothing_else_runs_or_changes(
    make_repo, doctor, client, tmp_path, monkeypatch
):
    repo = make_repo("full", folder="it's [é]")
    marks = tmp_path / "marks"
    marks.mkdir()
    monkeypatch.setenv("HOME", str(marks))
    add_what_must_not_run(repo, marks)
    shutil.rmtree(repo / "_memory/local")
    (repo / "_memory/master.md").rename(repo / "_memory/linked.md")
    (repo / "_memory/master.md").symlink_to(repo / "_memory/linked.md")
    before = everything(repo.root)
    output = doctor(repo.root, live=True, client=client.binary)
    assert {promise.title for promise in PROMISES} <= set(output.lines("ok")), output.text
    assert "absent-store" not in output.text.partition("Hooks, run")[2]
    assert os.listdir(marks) == []
    assert everything(repo.root) == before


def test_every_feature_has_a_promise_and_every_promise_a_break():
    assert set(Catalog(CHECKOUT).choices) <= {promise.feature for promise in PROMISES}
    assert set(BREAKS) == {promise.prepare.__name__ for promise in PROMISES}


@pytest.mark.parametrize("name", BREAKS)
def test_a_broken_promise_fails_with_its_likely_cause(make_repo, prove, name):
    repo = make_repo("full")
    damage, cause = BREAKS[name]
    damage(repo)
    [line] = prove(repo, name)
    assert line.status == "FAIL"
    assert cause in line.detail


def test_a_crlf_launcher_fails_every_promise_and_is_named(make_repo, doctor, client):
    repo = make_repo()
    repo.write(".claude/hooks/mem", repo.read(".claude/hooks/mem").replace("\n", "\r\n"))
    output = doctor(repo.root, live=True, client=client.binary)
    assert output.status == 1
    for promise in PROMISES:
        if promise.feature in ("guardian", None):
            assert "CRLF" in output.line("FAIL", promise.title)
        else:
            assert promise.title not in output.text


@pytest.mark.parametrize(
    ("key", "value", "names"),
    [
        ("guardian.on_missing_signal", "notify", ["recovery"]),
        ("summaries.master_budget", 0, ["master_loads"]),
        ("retrieval.enabled", False, ["recall", "subagent_briefed", "runbook_on_failure"]),
        ("documents.paths", [], ["document_recalled"]),
        ("retrieval.max_per_turn", 0, ["file_recalled"]),
        ("categories.runbook.enabled", False, ["runbook_on_failure"]),
        ("triage.enabled", False, ["triage_fires"]),
        ("automation.buffer.enabled", False, ["capture"]),
        ("automation.tasks.enabled", False, ["subagent_briefed", "runbook_on_failure"]),
    ],
)
def test_a_promise_that_a_setting_switches_off_is_skipped(make_repo, prove, key, value, names):
    repo = make_repo("full")
    repo.write(".claude/memory-config.local.json", {key: value})
    assert all(line.status == "skip" and key in line.detail for line in prove(repo, *names))


def test_a_promise_that_an_answer_switches_off_is_skipped(make_repo, prove, tmp_path):
    repo = make_repo(signal="", share_hooks=False)
    lines = prove(repo, "recovery", "in_a_fresh_clone", "rules_with_a_prompt")
    assert [line.status for line in lines] == ["skip", "skip", "ok"]
    [line] = prove(repo.clone(tmp_path / "clone"), "rules_with_a_prompt")
    assert line.status == "skip"


def test_other_samples_stand_in_for_a_category_that_is_off(make_repo, prove):
    repo = make_repo("full")
    repo.configure({"categories.decision.enabled": False, "guardian.interval": 5})
    lines = prove(repo, "rules_with_a_prompt", "recall", "record_saved", "triage_fires", "capture")
    assert {line.status for line in lines} == {"ok"}, lines


@pytest.mark.parametrize("pattern", ["notes/**/*.md", "team notes/"])
def test_the_sample_document_goes_where_the_settings_look(make_repo, prove, pattern):
    repo = make_repo("full")
    repo.configure({"documents.paths": [pattern]})
    assert [line.status for line in prove(repo, "document_recalled")] == ["ok"]


def test_a_worktree_has_the_main_checkouts_personal_hooks(make_repo, prove, tmp_path):
    repo = make_repo(signal="", share_hooks=False)
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    [line] = prove(Repo(tmp_path / "tree"), "rules_with_a_prompt")
    assert line.status == "ok"


def test_a_monorepos_package_is_tried_with_the_rules_that_it_imports(make_repo, prove, tmp_path):
    top = Repo.create(tmp_path / "mono")
    package = make_repo(folder="mono/packages/shop")
    shutil.rmtree(package / ".git")
    top.write("team.md", "<!-- CORE -->\n- Prices are in cents.\n<!-- /CORE -->\n")
    package.write("CLAUDE.md", "@../../team.md\n")
    lines = prove(package, "rules_to_a_subagent", "from_a_subfolder")
    assert [line.status for line in lines] == ["ok", "skip"]
