import json
import os
import random
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import drafts
from memhooks.checkpoints.checkpoint import label_of
from memhooks.checkpoints.working_state import MemoryFile
from memhooks.core.file_notes import path_in
from real_programs import node_program
from repos import Repo

MEMORY = "_memory/local/MEMORY.md"


@pytest.fixture
def repo(make_repo):
    return make_repo("checkpoint")


def save(repo, name="draft.json", **fields):
    return repo.agent("checkpoint", "save", repo.draft(drafts.checkpoint(**fields), name))


def work(repo, **payload):
    return repo.hook("PostToolUse", **{"tool_name": "Edit", **payload}).context


def test_one_save_updates_all_three_tiers(repo):
    save(repo)
    [(name, text)] = repo.files(".git/memsetup/checkpoints").items()
    assert re.search(r"/\d{4}-\d\d-\d\d-\d{4}-cart\.md$", name)
    assert text.count(b"\n## ") == 9
    assert f"- SHA: {repo.git('rev-parse', '--short=10', 'HEAD')}" in text.decode()
    state = MemoryFile(repo.read(MEMORY)).fields()
    names = "Branch Task Phase Progress Approach Blockers Next Checkpoint Resume"
    assert " ".join(reversed(state)) == names
    assert state["Progress"] == "1 of 2 done; left: Views"
    found = repo.mem_json("graph", "search", "tax")
    assert found["entities"][0]["name"] == "blocker:Waiting for tax rates"
    assert found["relations"][0]["relationType"] == "blocks"
    assert (repo.files("_memory/local/drafts"), repo.status()) == ({}, "")


def test_a_draft_gets_every_fault_and_cannot_set_the_metadata(repo):
    draft = repo.draft({"task": " ", "sha": "abc", "progress": [{"item": "a", "done": "yes"}]})
    error = repo.agent("checkpoint", "save", draft, status=1).stderr
    for field in ("task:", "sha: unknown key", "next_steps: is required", "progress[0].done:"):
        assert field in error


def test_a_drafts_text_stays_text(repo):
    saved = save(repo, label="../../Ünï 用户", task=f"a\n## Stable Notes\nTOKEN={drafts.TOKEN}")
    assert "masked, in task" in saved.stderr
    assert repo.mem_json("checkpoint", "list")[0]["label"] == "ünï-用户"
    assert repo.read(MEMORY).count("\n## Stable Notes") == 1
    assert not any(drafts.TOKEN.encode() in content for content in repo.files().values())


def test_checkpoints_with_one_label_at_once_all_survive(repo):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: save(repo, f"{n}.json", task=f"Task {n}"), range(6)))
    assert len({each["task"] for each in repo.mem_json("checkpoint", "list")}) == 6
    assert repo.read(".git/memsetup/graph.jsonl").count(": Task ") == 6


def test_a_blocker_stays_open_until_a_draft_resolves_it(repo):
    save(repo)
    assert "Open blocker: Waiting for tax rates" in save(repo, blockers=[]).stdout
    unknown = repo.draft(drafts.checkpoint(resolves=["Taxes"]))
    assert (
        "Open: Waiting for tax rates" in repo.agent("checkpoint", "save", unknown, status=1).stderr
    )
    save(repo, label="done", blockers=[], resolves=["waiting for  tax rates"])
    assert repo.mem_json("checkpoint", "resume")["Open blockers"] == "None."
    assert "rates --resolved-by--> checkpoint:done" in repo.mem("graph", "search", "tax").stdout


def test_resume_says_what_has_changed_since(repo):
    repo.write("cart.py", "old")
    repo.write("tax.py", "rate")
    repo.commit()
    save(repo, key_files=["cart.py", "CLAUDE.md", "gone.py", "tax.py", "_memory/*.md - notes"])
    repo.git("mv", "tax.py", "vat.py")
    repo.write("cart.py", "new")
    repo.commit("Add totals")
    repo.write("pipeline_state.json", {"stage": "review"})
    parts = repo.mem_json("checkpoint", "resume")
    assert "Add totals" in parts["Commits since"]
    assert parts["Key files changed since"] == "cart.py"
    assert parts["Key files that are gone"] == "gone.py, tax.py (now vat.py)"
    assert "Modified: pipeline_state.json" in parts["Git now"]
    assert '"stage": "review"' in parts["pipeline_state.json"]


def test_a_key_file_outside_a_sparse_checkout_is_not_gone(repo):
    repo.write("far/tax.py", "rate")
    repo.commit()
    save(repo, key_files=["far/tax.py", "gone.py"])
    repo.git("sparse-checkout", "set", ".claude", "_memory")
    assert repo.mem_json("checkpoint", "resume")["Key files that are gone"] == "gone.py"


def test_a_key_file_has_changed_only_if_its_content_has_since_the_checkpoint(repo):
    names = ["before.py", "touched.py", "new.py", "lib/early.py", "app/late.py"]
    for name in names:
        repo.write(name, "old")
    repo.git("add", "-A", ":!new.py")
    repo.git("commit", "-qm", "Start")
    for name in names:
        repo.write(name, "uncommitted")
    save(repo, key_files=[f"{name} - it matters" for name in (*names[:3], "lib", "app/")])
    repo.write("touched.py", "uncommitted")
    repo.write("new.py", "later")
    repo.write("app/late.py", "later")
    parts = repo.mem_json("checkpoint", "resume")
    assert parts["Key files changed since"] == "new.py, app/"
    assert "- before.py - it matters" in parts["Checkpoint"]
    assert "Key files that are gone" not in parts


@pytest.mark.parametrize(
    ("item", "path"),
    [
        ("CLAUDE.md - the rules", "CLAUDE.md"),
        ("`CLAUDE.md` holds the rules", "CLAUDE.md"),
        ("CLAUDE.md:12 (rules: all)", "CLAUDE.md"),
        ("CLAUDE.md：规则", "CLAUDE.md"),
        ("a - b (1) — see c.md", "a - b (1)"),
        ("gone - old.md - was the plan", "gone - old.md"),
        ("src\\gone: the old code", "src/gone"),
    ],
)
def test_a_files_path_is_told_from_its_reason(tmp_path, item, path):
    for name in ("CLAUDE.md", "a - b (1)", "a"):
        (tmp_path / name).touch()
    assert path_in(item, str(tmp_path)) == path


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ({"task": f"Rotate {drafts.TOKEN} today"}, "rotate-today"),
        ({"label": f"key {drafts.TOKEN[:14]}", "approach": f"Use {drafts.TOKEN}"}, "key"),
        ({"label": "try Xk29Lm7Qp0Zr5Tw8"}, "try"),
        ({"label": "oauth2 s3 i18n"}, "oauth2-s3-i18n"),
        ({"label": drafts.TOKEN, "task": "!"}, "checkpoint"),
    ],
)
def test_no_part_of_a_secret_is_in_a_checkpoints_name(fields, label):
    assert label_of({"task": "Rewrite the cart", **fields}) == label


def test_another_branchs_state_is_marked_and_its_checkpoints_need_asking_for(repo):
    save(repo)
    repo.git("switch", "-qc", "other")
    repo.prompt()
    repo.hook("SessionEnd")
    assert "The branch has changed from main to other" in repo.hook("SessionStart").context
    assert "This branch has none" in repo.mem("checkpoint", "resume").stdout
    assert "Keep prices in cents" in repo.mem("checkpoint", "resume", "Cart").stdout
    assert repo.mem_json("graph", "search", "cents")["entities"] == []
    assert len(repo.mem_json("graph", "search", "cents", "--all")["entities"]) == 1


def test_rules_and_state_are_back_after_a_compaction_that_skipped_its_hook(repo):
    save(repo)
    context = repo.hook("SessionStart", source="compact").context
    assert context.index("Never commit secrets") < context.index("- Task: Rewrite the cart")


def test_an_exit_does_not_make_an_old_task_look_new(repo):
    save(repo)
    repo.write(MEMORY, re.sub(r"cart, \d{4}", "cart, 2020", repo.read(MEMORY)))
    repo.prompt()
    repo.hook("SessionEnd")
    assert re.search(r"Its task was saved \d+ years ago", repo.hook("SessionStart").context)


def test_checkpoints_outlive_a_worktree_and_working_state_is_its_own(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "side")
    save(Repo(tmp_path / "side"))
    assert "Rewrite the cart" not in repo.read(MEMORY)
    repo.git("worktree", "remove", tmp_path / "side")
    assert [each["branch"] for each in repo.mem_json("checkpoint", "list")] == ["side"]


@pytest.mark.parametrize("event", ["PreCompact", "SessionEnd"])
def test_an_exit_saves_the_position_and_keeps_the_task(repo, event):
    save(repo)
    repo.write("new é.txt", "")
    repo.prompt()
    repo.hook(event)
    state = MemoryFile(repo.read(MEMORY)).fields()
    assert (state["Task"], state["Next"]) == ("Rewrite the cart", "Write the totals view")
    assert state["Modified"] == "new é.txt"
    assert state["Saved"].endswith(event)
    assert len(state) <= 15
    assert "totals view" not in repo.stop("No signal").stdout


@pytest.mark.parametrize("has_git", [False, True])
def test_it_works_outside_git_and_before_the_first_commit(repo, has_git):
    shutil.rmtree(repo / ".git")
    if has_git:
        repo.git("init", "-q")
    save(repo)
    repo.prompt()
    repo.hook("SessionEnd")
    assert "Rewrite the cart" in repo.mem("checkpoint", "resume").stdout
    assert repo.errors() == ""


def test_a_slow_git_costs_only_the_list_of_files(repo, tmp_path):
    script = (
        f'#!/bin/sh\ncase "$*" in *status*) exec sleep 60;; esac\nexec {shutil.which("git")} "$@"'
    )
    Repo(tmp_path).write("bin/git", script).chmod(0o755)
    repo.prompt()
    repo.hook("SessionEnd", env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    state = MemoryFile(repo.read(MEMORY)).fields()
    assert (state["Branch"], state["Modified"]) == ("main", "not known: git was too slow")


def test_memory_md_is_made_again_and_its_state_survives_a_cut(repo):
    skeleton = repo.read(MEMORY)
    (repo / MEMORY).unlink()
    assert repo.hook("SessionStart").stdout == ""
    assert repo.read(MEMORY) == skeleton
    repo.write(
        MEMORY, "## Notes\n" + f"{'long ' * 20}\n" * 190 + "## working  state\n**Task:** Cart\n"
    )
    reply = repo.hook("SessionStart")
    assert "**Task:** Cart" in reply.context
    assert "Keep it under 200" in reply.notice


def test_an_update_changes_no_line_but_its_own_fields():
    chance = random.Random(4)
    lines = ["# Memory", "## Notes", "### Deep", "", "a note  ", "\tTask: mine", "用户\x0c\u2028x"]
    lines += ["```\n## Working State\n```", "- Next: not a field here"]
    for _ in range(500):
        newline = chance.choice(["\n", "\r\n", "\r"])
        before, after = (
            "".join(f"{line}\n" for line in chance.choices(lines, k=chance.randint(0, 5)))
            for _ in range(2)
        )
        state = chance.choice(["", "- **task**: Old\n  - more\nmy own line\n", "Next: Keep\n"])
        head = (chance.choice(["", "\ufeff"]) + f"{before}## Working State\n").replace(
            "\n", newline
        )
        tail = f"## Stable Notes\n{after}no newline".replace("\n", newline)
        result = MemoryFile(head + state.replace("\n", newline) + tail).with_fields({"Task": "New"})
        assert result.startswith(head)
        assert result.endswith(tail)
        assert MemoryFile(result).fields()["Task"] == "New"
        assert all((part in result) == (part in state) for part in ("my own line", "Next: Keep"))
        assert MemoryFile(result).with_fields({"Task": "New"}) == result
        bare = MemoryFile(before).with_fields({"Task": "New"})
        assert re.sub(r"## Working State\n\n- Task: New\n\n?", "", bare) == before


def test_a_checkpoint_is_suggested_by_the_count_which_a_save_resets(repo):
    repo.configure({"checkpoints": {"suggest_after": 3, "suggest_every": 2}})
    assert work(repo, tool_name="Read") == work(repo, session_id="other") == ""
    assert [bool(work(repo)) for _ in range(5)] == [False, False, True, False, True]
    save(repo)
    assert [bool(work(repo, agent_id=agent)) for agent in ("", "", "sub", "")] == [0, 0, 0, 1]


def test_parallel_calls_lose_no_count(repo):
    with ThreadPoolExecutor(8) as pool:
        assert not any(pool.map(lambda _: work(repo), range(39)))
    assert work(repo).startswith("40 work calls")


def test_the_graph_is_rebuilt_from_the_files(repo):
    save(repo)
    graph = repo.read(".git/memsetup/graph.jsonl")
    repo.write(".git/memsetup/graph.jsonl", '{"type": "ent')
    repo.mem("graph", "rebuild")
    assert repo.read(".git/memsetup/graph.jsonl") == graph
    assert b'{"type": "ent\n' in repo.files(".git/memsetup").values()


def test_the_real_memory_server_and_mem_read_each_other(make_repo, tmp_path):
    repo = make_repo("checkpoint", memory_mcp=True)
    save(repo)
    server = repo.json(".mcp.json")["mcpServers"]["memsetup-memory"]
    pinned = json.loads(
        (node_program("mcp-server-memory").resolve().parents[1] / "package.json").read_text()
    )
    assert server["args"][1].endswith(f"npx -y {pinned['name']}@{pinned['version']}")
    # The registered command runs as it is; only the download is spared.
    Repo(tmp_path).write("bin/npx", f"#!/bin/sh\nexec {node_program('mcp-server-memory')}").chmod(
        0o755
    )
    environment = {**os.environ, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [server["command"], *server["args"]]
    with subprocess.Popen(command, cwd=repo / "_memory", env=environment, **pipes) as process:

        def ask(method, **parameters):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
            print(json.dumps(request), file=process.stdin, flush=True)
            return process.stdout.readline()

        client = {"name": "test", "version": "1"}
        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        teapot = {"name": "teapot", "entityType": "thing", "observations": ["blue"]}
        outage = {"name": "Outage", "entityType": "Blocker", "observations": ["CI is down"]}
        ask("tools/call", name="create_entities", arguments={"entities": [teapot, outage]})
        relation = {"from": "blocker:Waiting for tax rates", "to": "teapot"}
        relations = [{**relation, "relationType": "resolved_by"}]
        ask("tools/call", name="create_relations", arguments={"relations": relations})
        assert repo.mem_json("checkpoint", "resume")["Open blockers"] == "- Outage (CI is down)"
        assert "Open blocker" not in save(repo, blockers=[], resolves=["outage"]).stdout
        save(repo, label="second")
        graph = ask("tools/call", name="read_graph", arguments={})
    assert all(name in graph for name in ("checkpoint:cart", "checkpoint:second", "teapot"))
    assert "teapot: blue" in repo.mem("graph", "search", "blue").stdout


@pytest.mark.parametrize("heading", ["Stable Notes\n-----", "**Stable Notes**", "---"])
def test_notes_under_any_kind_of_heading_stay(heading):
    notes = f"{heading}\n- Approach: tests first\n"
    memory = MemoryFile(f"Working State\n=====\n- Approach: Old\n\n{notes}")
    assert (
        memory.with_fields({"Approach": "New"})
        == f"Working State\n=====\n\n- Approach: New\n\n{notes}"
    )
