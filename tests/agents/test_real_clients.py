"""The promises, through each pinned client and a scripted model."""

import json
import re

import pytest

import drafts
from memsetup.harness import Call, Full, Say
from repos import PERSONAL, SIGNAL, run

CORE = "This project's CORE rules"
QUESTION = "Which database does billing use, Postgres?"
GIST = "Billing uses Postgres"
FILE_GIST = "The carrier allows 100 labels a minute"
RECORD = "_memory/decisions/direct.json"


def told_command(request):
    return re.search(r"Here `mem` is `(.*?)`", request.text)[1]


def by_mem(agent, arguments):
    """A step that runs `mem` in the way that the model was told."""
    return lambda request: agent.shell(f"{told_command(request)} {arguments}")


def personal_records(repo):
    return b"".join(
        content for path, content in repo.files(PERSONAL).items() if "/decisions/" in path
    ).decode()


def test_a_session_keeps_every_promise(team, agent):
    team.write("shipping.py", "LIMIT = 100\n")
    drafts.create(team)
    drafts.create(team, "runbook", "Importer resets")
    drafts.create(
        team, "tech_debt", "Labels", {"description": FILE_GIST}, related_files=["shipping.py"]
    )
    team.mem("checkpoint", "save", team.draft(drafts.checkpoint()))
    team.commit()
    script = [
        agent.read(team / "shipping.py"),
        agent.write(team / RECORD, "{}"),
        agent.memory_tool("save", drafts.record("preference", "Double quotes")),
        by_mem(agent, "search importer"),
        by_mem(agent, "off"),
    ]
    first, read, written, saved, searched, last = agent.run(team.root, QUESTION, script).main
    last_rule = team.read(".claude/rules/memsetup.md").splitlines()[-1].strip()[-25:]
    for text in (CORE, GIST, "Rewrite the cart", last_rule):
        assert (first.text.count(text), last.text.count(text)) == (1, 1), text
    assert FILE_GIST in read.latest and last.text.count(FILE_GIST) == 1
    assert "mem create" in written.latest and not (team / RECORD).exists()
    assert not team.files(f"{PERSONAL}/quarantine"), "it was written, and then moved aside"
    assert team.files("_memory/preferences"), saved.latest
    assert "importer-resets" in searched.latest
    assert "is for people" in last.latest

    statement = "We decided to use Redis instead of Memcached for carts because we need expiry."
    (again,) = agent.run(team.root, statement, resume=True).main
    assert again.latest.count(CORE) == 1
    assert "Redis" in personal_records(team) and "CORE" not in personal_records(team)
    assert team.errors() == ""


@pytest.mark.parametrize("name", ["codex", "copilot", "opencode"])
def test_a_session_in_a_subfolder_can_search_and_save(team, start, name):
    agent = start(name)
    drafts.create(team, "runbook", "Importer resets")
    script = [agent.memory_tool("save", drafts.record()), by_mem(agent, "search importer")]
    requests = agent.run(team.write("src/cart.py", "").parent, "Hello", script).main
    assert requests[0].text.count(CORE) == 1
    assert team.files("_memory/decisions")
    assert "importer-resets" in requests[-1].latest


@pytest.mark.parametrize("name", ["codex", "gemini", "copilot"])
def test_a_missing_signal_continues_an_attended_turn_once(team, start, name):
    script = [Say("Done."), Say("Still no signal.")]
    first, second = start(name).run(team.root, "Hello", script, attended=True).main
    assert SIGNAL in second.latest and "lacked the memory signal" in second.latest
    assert CORE in first.text and CORE not in second.latest


@pytest.mark.parametrize(
    ("name", "prompt"),
    [("codex", "$memory-search"), ("gemini", "/memory:search"), ("opencode", "/memory/search")],
)
def test_a_command_is_loaded(team, start, name, prompt):
    (request,) = start(name).run(team.root, f"{prompt} kilns").main
    assert "The user is looking for: " in request.text and "kilns" in request.text


def test_copilot_lists_each_command_once(team, start):
    copilot = start("copilot")
    env = copilot.prepare(team.root, "http://127.0.0.1:1", trusted=True)
    command = ["env", "-i", *(f"{name}={value}" for name, value in env.items()), copilot.binary]
    listed = re.findall(r"(?m)^  ([\w-]+) - ", run(*command, "skill", "list", cwd=team.root).stdout)
    assert [listed.count(name) for name in ("remember", "memory-search", "checkpoint")] == [1] * 3


@pytest.mark.parametrize(
    ("name", "choice"),
    [
        ("copilot", {"agent_type": "explore", "name": "look", "mode": "sync"}),
        ("opencode", {"subagent_type": "general"}),
    ],
)
def test_a_subagent_gets_the_rules_and_its_memories_once(team, start, name, choice):
    drafts.create(team)
    task = Call("task", {"description": "Look into it", "prompt": QUESTION, **choice})
    _, subagent, _ = start(name).run(team.root, "Hello", [task], attended=True).main
    assert (subagent.text.count(CORE), subagent.text.count(GIST)) == (1, 1)
    assert team.errors() == ""


def test_the_rules_and_the_working_state_come_again_after_a_compaction(team, agent):
    team.mem("checkpoint", "save", team.draft(drafts.checkpoint()))
    reading = agent.read(team.write("long.txt", "A line of some length.\n" * 150))
    is_gemini = agent.name == "gemini"  # It compacts only earlier turns, and keeps this one.
    if is_gemini:
        agent.run(team.root, "Hello", [Say(" ".join(map(str, range(15_000))))])
    script = [reading] * (0 if is_gemini else 2) + [[Full("So far."), reading], reading]
    turn = agent.run(team.root, "Go on", script, resume=is_gemini)
    assert len(turn.requests) > len(turn.main), "it did not compact"
    after = turn.main[-1].latest if is_gemini else turn.main[-1].text
    assert all(text in after for text in (CORE, "Rewrite the cart", "Here `mem` is"))


def test_a_broken_runtime_locks_nobody_out(team, agent):
    team.write(".claude/hooks/mem", "echo broken >&2; exit 2\n")
    team.write("notes.txt", "Zirconium\n")
    script = [agent.read(team / "notes.txt")]
    assert "Zirconium" in agent.run(team.root, "Hello", script).main[-1].latest


def test_copilot_is_served_though_nobody_chose_it(make_repo, start):
    repo, copilot = make_repo("full"), start("copilot")
    drafts.create(repo)
    draft = repo / "_memory/local/drafts/new.json"
    script = [
        copilot.write(repo / RECORD, "{}"),
        copilot.write(draft, json.dumps(drafts.record("preference", "Double quotes"))),
        copilot.shell(f"mem create {draft}"),
        copilot.shell("sh .claude/hooks/mem off"),
        copilot.shell("mem status; touch chained"),
    ]
    last = copilot.run(repo.root, QUESTION, script).main[-1]
    assert (last.text.count(CORE), last.text.count(GIST)) == (1, 1)
    assert not (repo / RECORD).exists() and not (repo / "chained").exists()
    assert repo.files("_memory/preferences")
    assert "MEMSETUP_DISABLE" not in repo.json(".claude/settings.local.json").get("env", {})


def test_memories_and_checkpoints_cross_between_claude_code_and_codex(team, start):
    claude, codex = start("claude"), start("codex")
    record, checkpoint = (team / f"_memory/local/drafts/{name}.json" for name in ("a", "b"))
    script = [
        claude.write(record, json.dumps(drafts.record())),
        claude.shell(f"mem create {record}"),
        claude.write(checkpoint, json.dumps(drafts.checkpoint())),
        claude.shell(f"mem checkpoint save {checkpoint}"),
    ]
    claude.run(team.root, "Save this, please.", script)

    later = drafts.checkpoint(label="totals", next_steps=["Round the totals"])
    script = [
        codex.memory_tool("resume", {}),
        codex.memory_tool("save", drafts.record("constraint", "Carrier label limit")),
        codex.memory_tool("checkpoint", later),
    ]
    requests = codex.run(team.root, QUESTION, script).main
    assert requests[0].text.count(GIST) == 1
    assert "Keep prices in cents" in requests[1].latest

    script = [claude.shell("mem checkpoint resume totals")]
    first, resumed = claude.run(team.root, "What is the carrier's label limit?", script).main
    assert first.text.count(FILE_GIST) == 1
    assert "Round the totals" in resumed.latest
