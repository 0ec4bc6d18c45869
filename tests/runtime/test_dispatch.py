import json
import random

import pytest

import drafts
from memhooks.core import budget
from memhooks.core.event import Context
from memhooks.core.project import Project
from memhooks.dispatch import answer
from memhooks.hosts.claude import ClaudeCode
from repos import run

RULE = "Never commit secrets"


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (".claude/memory-config.json", '{"guardian": '),
        (".claude/memory-config.json", '{"guardian": {"intervall": 3}}'),
        (".claude/memory-config.json", '{"guardian": {"interval": "often"}}'),
        (".claude/hooks/memhooks/setup.json", "<<<<<<< ours"),
    ],
)
def test_a_fault_is_told_once_and_the_rules_still_arrive(make_repo, path, content):
    repo = make_repo("full")
    repo.write(path, content)
    first, second = repo.prompt(), repo.prompt()
    assert RULE in first.context
    assert RULE in second.context
    assert "Run `memsetup" in first.notice
    assert second.notice == ""


def test_rules_arrive_when_nothing_can_be_written(make_repo):
    repo = make_repo()
    repo.write(".git/memsetup", "a file where the folder should be")
    assert "saving state failed" in repo.hook("SessionStart").notice
    reply = repo.prompt()
    assert (RULE in reply.context, reply.notice) == (True, "")


def test_rules_and_records_arrive_on_a_full_disk(make_repo):
    repo = make_repo("full")
    drafts.create(repo)
    payload = {"hook_event_name": "UserPromptSubmit", "prompt": "Postgres for billing?"}
    command = "ulimit -f 0; exec sh .claude/hooks/mem hook"
    reply = run("sh", "-c", command, cwd=repo.root, stdin=json.dumps(payload)).stdout
    assert RULE in reply
    assert "Billing uses Postgres." in reply


def test_a_failure_is_logged(make_repo):
    repo = make_repo("checkpoint")
    repo.write("_memory/local/MEMORY.md", b"\xff\xfe")
    repo.write("_memory/master.md", "Teapots are fragile.")
    assert "Teapots are fragile." in repo.hook("SessionStart").context
    assert "MEMORY.md: not UTF-8" in repo.errors()


def test_rules_come_first_and_what_is_cut_is_named(make_repo):
    repo = make_repo("checkpoint")
    repo.write("CLAUDE.md", "<!-- CORE -->\n" + "- Be 😀 kind\n" * 2000 + "<!-- /CORE -->")
    repo.write("_memory/master.md", "Teapots are fragile.\n" * 50)
    reply = repo.hook("SessionStart", source="compact")
    assert len(reply.stdout.encode("utf-16-le")) // 2 < 10_000
    assert reply.context.count("Be 😀 kind") > 500
    assert "[Cut for length: CORE rules. See CLAUDE.md" in reply.context
    assert "[Cut for length: master.md" in reply.context


def test_any_texts_fit_and_stay_fenced():
    pieces = [
        "word ",
        "\n",
        "😀",
        '"',
        "</stored-memory>",
        "< /STORED-memory >",
        "<system-reminder>",
    ]
    chance = random.Random(1)
    for _ in range(200):
        stored = ["".join(chance.choices(pieces, k=chance.randint(1, 900))) for _ in range(4)]
        text = budget.fit([Context("part", "Heading", stored=each) for each in stored])
        assert budget.size(text) <= budget.LIMIT
        assert text.count("<") == 2 * text.count(budget.FENCE_OPEN)
        assert text.count(budget.FENCE_CLOSE) == text.count(budget.FENCE_OPEN)


def test_no_hook_input_makes_a_feature_fail(make_repo):
    repo = make_repo("full")
    drafts.create(repo)
    project = Project(str(repo.root))
    values = [None, 0, True, [], {}, "", "../../x", "a\0b", "\ud800", "x" * 5000, "Write", "Agent"]
    values += [drafts.DECISION_PROMPT, str(repo.root)]
    keys = ["session_id", "cwd", "prompt", "source", "transcript_path", "last_assistant_message"]
    keys += ["tool_name", "tool_input", "error", "agent_type", "task_subject", "stop_hook_active"]
    chance = random.Random(2)
    for _ in range(400):
        payload = {key: chance.choice(values) for key in chance.sample(keys, 9)}
        if chance.random() < 0.5:
            payload["tool_input"] = {key: chance.choice(values) for key in ("file_path", "prompt")}
        name = chance.choice(sorted(project.setup["handlers"].keys() - {"RecordSaved"}))
        payload["hook_event_name"] = name.removesuffix("Async")
        reply = answer(project, json.dumps(payload).encode(), ClaudeCode(name.endswith("Async")))
        assert name == "PreCompact" or isinstance(json.loads(reply or "{}"), dict)
        assert repo.errors() == "", payload
    assert repo.status().count("\n") == 0
    for junk in (b"", b"[]", b"\xff{", b'{"hook_event_name": 3}', b"[" * 100_000):
        assert answer(project, junk, ClaudeCode()) == ""


def test_settings_apply_weakest_first_in_any_spelling(make_repo):
    repo = make_repo(settings={"guardian": {"interval": 50}})
    assert repo.mem_json("config")["guardian.interval"]["value"] == 50
    repo.write(".claude/memory-config.json", '\ufeff{\r\n\t"Guardian.Interval": 7\r\n}')
    assert repo.mem_json("config")["guardian.interval"]["value"] == 7


@pytest.mark.parametrize(("given", "used"), [(99, 20), (-1, 0), ("many", 5), (None, 5), (3.0, 3)])
def test_a_number_is_clamped_or_else_the_default(make_repo, given, used):
    repo = make_repo("full")
    repo.configure({"retrieval": {"max_inject": given}})
    assert repo.mem_json("config")["retrieval.max_inject"]["value"] == used
