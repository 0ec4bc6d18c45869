import json
import os
import random
import shutil
from contextlib import ExitStack
from functools import partial

import pytest

import drafts
from memhooks.core import budget, quick_json
from memhooks.core.event import Context, Permission
from memhooks.core.files import Lock
from memhooks.core.project import Project
from memhooks.core.session import ALWAYS_KEPT, Session, forget_old_sessions
from memhooks.dispatch import answer
from memhooks.features.access import hooks as access
from memhooks.hosts.claude import ClaudeCode
from repos import PERSONAL, run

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
    shutil.rmtree(repo / ".git/memsetup")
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
    repo.write("_memory/local/MEMORY.md", "x" * 4_000_001)
    repo.write("_memory/master.md", "Teapots are fragile.")
    assert "Teapots are fragile." in repo.hook("SessionStart").context
    assert "MEMORY.md: larger than the limit" in repo.errors()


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
        name = chance.choice(
            sorted(project.setup["handlers"].keys() - {"RecordSaved", "TextShown"})
        )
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


def test_context_that_was_cut_is_not_marked_as_sent():
    sent = []
    sizes = {"short": 100, "long": 20_000}
    budget.fit(
        [Context(n, "x" * size, on_sent=partial(sent.append, n)) for n, size in sizes.items()]
    )
    assert sent == ["short"]


@pytest.mark.parametrize(
    "text",
    [
        "cat </dev/null",
        "kubectl logs <pod-name>",
        "<div>x</div>",
        "a <max_size",
        "psql <dump_1.sql",
    ],
)
def test_the_fence_leaves_code_as_it_is(text):
    assert f"\n{text}\n" in budget.fenced(text)


@pytest.mark.parametrize(
    "tag",
    ["</stored-memory", "</ Stored_Memory>", "<system>", "<task-notification>", "<!-- CORE -->"],
)
def test_the_fence_disarms_a_tag_that_speaks_for_the_client_or_for_us(tag):
    assert budget.fenced(f"a {tag} b").count("<") == 2


@pytest.mark.parametrize("answers", [(True, False), (False, True)])
def test_a_refusal_wins_over_an_approval(make_repo, monkeypatch, answers):
    def on_tool(event):
        return [Permission(allow, "Because") for allow in answers]

    monkeypatch.setitem(access.HANDLERS, "PreToolUse", on_tool)
    payload = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Read"}).encode()
    assert '"deny"' in answer(Project(str(make_repo("full").root)), payload, ClaudeCode())


def test_parallel_hooks_keep_each_others_state(empty_repo):
    project = Project(str(empty_repo.root))
    first, second = Session(project, "s"), Session(project, "s")
    first.set("a", 1)
    second.set("b", 2)
    first.save()
    second.save()
    assert [Session(project, "s").get(key, 0) for key in "ab"] == [1, 2]


def test_a_clock_that_is_far_ahead_costs_no_recent_session(empty_repo):
    project = Project(str(empty_repo.root))
    for number in range(ALWAYS_KEPT + 2):
        os.utime(empty_repo.write(f"{PERSONAL}/state/{number}.json", "{}"), (number, number))
    forget_old_sessions(project)
    kept = {path.stem for path in (empty_repo / PERSONAL / "state").iterdir()}
    assert kept == set(map(str, range(2, ALWAYS_KEPT + 2)))


def test_a_hook_gives_up_on_a_held_lock_and_still_answers(make_repo):
    repo = make_repo("full")
    drafts.create(repo, flags=["--private"])
    repo.write("_memory/local/log.jsonl", "{}\n")
    with ExitStack() as locks:
        for name in (".store.lock", ".state.lock", ".migration.lock", ".memory.lock"):
            locks.enter_context(Lock(str(repo / PERSONAL / name)))
        assert RULE in repo.hook("SessionStart", source="compact").context


def test_every_hook_entry_has_a_timeout(make_repo):
    events = make_repo("full").json(".claude/settings.json")["hooks"].values()
    assert {hook["timeout"] for groups in events for g in groups for hook in g["hooks"]} == {10}


def test_a_full_disk_is_told_once(make_repo):
    repo = make_repo("full")
    repo.configure({"guardian.interval": 2})
    repo.hook("SessionStart")
    payload = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s1"})
    command = "ulimit -f 0; exec sh .claude/hooks/mem hook"
    replies = [run("sh", "-c", command, cwd=repo.root, stdin=payload).stdout for _ in range(3)]
    assert ["nothing can be saved" in reply for reply in replies] == [True, False, False]


@pytest.mark.parametrize(
    "config",
    [
        '{"triage": {"keep_personal": true},}',
        '{"triage": {"keep_personal": "yes"}}',
        '{"triage": {"keep-personal": true}}',
        b"\xff{}",
    ],
)
def test_with_unreadable_settings_nothing_is_shared_or_sent(empty_repo, config):
    empty_repo.configure(config)
    settings = Project(str(empty_repo.root)).settings
    assert (settings["triage.keep_personal"], settings["automation.outbox.enabled"]) == (
        True,
        False,
    )


def test_quick_json_agrees_with_the_json_package():
    chance = random.Random(3)
    atoms = [None, True, 0, -1.5, 10**30, "", 'é\n"\\', "\ud800", "😀"]

    def value(depth):
        parts = [value(depth - 1) for _ in range(chance.randint(0, 3))] if depth else []
        return chance.choice([chance.choice(atoms), parts, {str(p): p for p in parts}])

    for data in (value(3) for _ in range(300)):
        for ascii_only in (True, False):
            text = json.dumps(data, ensure_ascii=ascii_only)
            assert quick_json.dumps(data, ascii_only) == text
            assert quick_json.loads(f" {text}\r\n") == data
    for junk in ("", "{", '{"a": 1,}', "1 2", "NaN", "\ufeff{}", '"\n"'):
        with pytest.raises(ValueError):
            quick_json.loads(junk)
