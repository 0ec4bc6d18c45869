import pytest

import drafts
from drafts import DECISION_PROMPT, Conversation, create, tool_call
from memhooks.core.project import Project
from memhooks.records.store import Store

URGENT = (
    "The login crashed because of a SQL injection vulnerability in the session query. "
    "I fixed it by binding the parameters, and the tests pass now. [✓ rules]"
)
FIXING = (
    tool_call("Bash", {"command": "pytest"}, "1 failed", failed=True)
    + tool_call("Edit", {"file_path": "login.py"})
    + tool_call("Bash", {"command": "pytest"}, "9 passed")
)


@pytest.fixture
def repo(make_repo):
    repo = make_repo("full")
    repo.configure({"triage": {"enabled": False}})
    repo.write(".claude/memory-config.local.json", {"learning.enabled": False})
    repo.commit()
    return repo


def brief(repo, prompt, kind="Explore"):
    given = {"subagent_type": kind, "description": "Look", "prompt": prompt}
    reply = repo.hook("PreToolUse", tool_name="Agent", tool_input=given)
    return reply.specific.get("updatedInput", given)["prompt"].removeprefix(prompt)


def test_two_urgent_patterns_capture_at_once(repo):
    reply = Conversation(repo).turn("Login is down", URGENT, FIXING)
    assert (reply.context, reply.notice.count("\n")) == ("", 0)
    assert "Captured for your review" in reply.notice
    [capture] = repo.mem_json("list")
    assert (capture["private"], capture["unreviewed"], capture["origin"]) == (True, True, "urgent")
    assert "unreviewed" in repo.prompt("Is there a SQL injection in the login?").context
    assert repo.mem_json("stats")["pattern_hits"] == {"error_resolved": 1, "security_issue": 1}
    assert repo.status() == ""
    assert repo.files(".git/memsetup/outbox") == {}


def test_other_facts_wait_for_five_exchanges_or_the_sessions_end(repo):
    talk = Conversation(repo)
    notices = [talk.turn(prompt).notice for prompt in (DECISION_PROMPT, "a", "b", "c", "d")]
    assert [bool(notice) for notice in notices] == [False, False, False, False, True]
    talk.turn("From now on, always use pnpm in this repo, never npm.")
    repo.hook("SessionEnd")
    assert sorted(record["category"] for record in repo.mem_json("list")) == [
        "decision",
        "preference",
    ]


@pytest.mark.parametrize("notices", [True, False])
def test_the_next_session_saves_what_a_killed_one_had_buffered(repo, notices):
    repo.configure({"triage": {"enabled": False}, "notices": {"enabled": notices}})
    Conversation(repo).turn(DECISION_PROMPT)
    assert repo.mem_json("list") == []
    notice = repo.hook("SessionStart", session_id="s2").notice
    assert ("We decided to use Postgres" in notice) == notices
    assert [record["title"] for record in repo.mem_json("list")] == [DECISION_PROMPT]


def test_a_held_lock_delays_a_capture_but_does_not_lose_it(repo):
    Conversation(repo).turn(DECISION_PROMPT)
    with Store(Project(str(repo.root))).lock():
        repo.hook("SessionEnd")
    assert repo.mem_json("list") == []
    repo.hook("SessionStart", session_id="s2")
    assert len(repo.mem_json("list")) == 1


def captured(repo, session="s1"):
    Conversation(repo, session).turn(DECISION_PROMPT)
    repo.hook("SessionEnd", session_id=session)
    return [record["id"] for record in repo.mem_json("list") if record.get("unreviewed")]


def test_a_fact_is_captured_once_and_a_record_takes_its_place(repo):
    assert captured(repo) == captured(repo, "s2") != []
    create(repo, content={"decision": "Use Postgres, not MySQL, for billing; we need JSONB."})
    assert captured(repo, "s3") == []


def test_a_capture_ranks_below_records(repo):
    record_id = create(repo, title="Reports", content={"decision": "Postgres views for billing."})
    [capture] = captured(repo)
    context = repo.prompt(DECISION_PROMPT).context
    assert context.index(record_id) < context.index(capture)


@pytest.mark.parametrize("promoted", [False, True])
def test_a_capture_expires_unless_it_is_promoted(repo, promoted):
    [capture] = captured(repo)
    path = f".git/memsetup/decisions/{capture}.json"
    repo.write(path, {**repo.json(path), "expires_at": "2020-01-01T00:00:00Z"})
    if promoted:
        repo.agent("promote", capture)
    assert (capture in repo.prompt(DECISION_PROMPT).context) == promoted
    repo.hook("SessionStart")
    assert repo.json(path)["record_status"] == ("active" if promoted else "retired")


def test_a_subagent_gets_what_was_found_a_wider_search_or_that_nothing_was(repo):
    create(repo)
    assert "Billing uses Postgres." in brief(repo, "Tune Postgres for billing")
    assert "wider search" in brief(repo, "Water the garden roses near the database shed")
    assert brief(repo, "Paint teapots").strip() == "Searched 1 memories, found 0 relevant."
    assert brief(repo, "Tune Postgres for billing", "memory-drafter") == ""


def test_a_failed_call_recalls_only_a_matching_runbook(repo):
    create(repo, title="ECONNRESET in the importer is accepted")
    runbook = create(repo, "runbook", "Importer resets")
    call = {"tool_name": "Bash", "tool_input": {"command": "make import"}}
    error = "Exit code 1\nimporter: ECONNRESET"
    context = repo.hook("PostToolUseFailure", error=error, **call).context
    assert (runbook in context, context.count("\n- ")) == (True, 1)
    assert repo.hook("PostToolUseFailure", error="No such file: a.txt", **call).stdout == ""


@pytest.mark.parametrize(("kind", "count"), [("Explore", 1), ("", 0), ("memory-drafter", 0)])
def test_a_subagents_lessons_are_captured_but_not_a_compactions(repo, kind, count):
    repo.hook("SubagentStop", agent_type=kind, last_assistant_message=URGENT)
    assert sum("SQL injection" in str(record) for record in repo.mem_json("list")) == count


def test_each_layer_has_a_switch(repo):
    layers = {layer: {"enabled": False} for layer in ("buffer", "tasks", "rules")}
    repo.configure({"triage": {"enabled": False}, "automation": layers})
    assert captured(repo) == []
    create(repo)
    assert brief(repo, "Tune Postgres for billing") == ""
    assert "It has JSONB" in repo.prompt("Postgres for billing?").context  # The store's own recall.
    assert "automatic rules are off" in repo.hook("SessionStart").context


def test_stats_count_what_happened_and_hide_the_target_from_the_model(repo):
    unread = create(repo, "constraint", "Label limit")
    captured(repo)
    repo.prompt("Postgres or MySQL for billing?")
    repo.prompt("Paint teapots")
    repo.stop("No signal")
    numbers = repo.mem_json("stats")
    assert numbers["captures"]["by_trigger"] == {"manual": 1, "buffer": 1}
    assert (numbers["captures"]["automatic_share"], numbers["searches"]["hit_rate"]) == (0.5, 0.5)
    assert (numbers["never_recalled"], numbers["signal_recoveries"]) == ([unread], 1)
    assert "target" not in repo.mem("stats").stdout
    repo.configure({"automation": {"daily_target": 50}})
    assert "target of 50" in repo.mem("stats").stdout
    assert "target" not in repo.agent("stats", "--json").stdout + repo.agent("stats").stdout
    assert drafts.DECISION_PROMPT not in repo.read(".git/memsetup/statistics.jsonl")


def test_a_record_leaves_the_capture_of_a_like_but_other_fact(repo):
    [capture] = captured(repo)
    decision = {"context": "Reports.", "decision": "Postgres instead of MySQL, for JSONB."}
    create(repo, title="Postgres for analytics", content=decision)
    assert repo.mem_json("review")["unreviewed"] == [capture]


def test_a_secret_is_in_no_capture(repo):
    reply = URGENT.replace("session query", f"session query for {drafts.TOKEN}")
    Conversation(repo).turn(f"Login is down, export TOKEN={drafts.TOKEN}", reply, FIXING)
    assert ["[masked]" in str(record) for record in repo.mem_json("list")] == [True]
    assert not any(drafts.TOKEN[4:].encode() in content for content in repo.files().values())
