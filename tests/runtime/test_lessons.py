"""Keeping, sharing and dismissing a lesson, and who may."""

import pytest

import drafts
from drafts import lesson, service
from memhooks.core.errors import MemError
from memhooks.core.project import Project
from memhooks.features.store import tools
from memhooks.records.captures import dismissed_lessons, withdraw_lesson
from memhooks.records.saving import RecordWriter
from memhooks.records.store import Store

RULE = "Never edit old migrations"
QUOTE = "ugh, we do NOT touch those"
CHECK = {"on": "command", "match": "^pytest"}


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def store(repo):
    return Store(Project(str(repo.root)))


def test_a_kept_lesson_stays_personal_and_no_longer_ends(repo):
    lesson_id = lesson(repo, RULE, QUOTE, lesson={"tentative": True})
    kept = repo.mem_json("promote", lesson_id)
    assert not {"unreviewed", "expires_at", "fact"} & kept.keys()
    assert (kept["lesson"], kept["evidence"][0]["quote"]) == (
        {"source": "words", "times": 1},
        QUOTE,
    )
    assert repo.status() == ""


def test_sharing_leaves_behind_the_quotes_and_a_check_that_is_off(repo):
    on = lesson(repo, RULE, QUOTE, check=CHECK, lesson={"times": 3, "habit": True})
    off = lesson(repo, "Run tests with uv", QUOTE, check=CHECK, lesson={"check_off": True})
    RecordWriter(store(repo), {}).update(on, evidence=[{"quote": f"{QUOTE}!"}])
    assert "shared without one" in repo.mem("share", on, off).stderr
    first, second = (repo.json(f"_memory/preferences/{each}.json") for each in (on, off))
    assert (first["check"], first["lesson"]) == (CHECK, {"source": "words", "times": 3})
    assert "check" not in second and QUOTE not in str([first, second])


def test_the_model_cannot_approve_a_lesson_in_any_way(repo):
    lesson_id = lesson(repo, RULE)
    before = service(repo).show(lesson_id)
    for command in (["promote"], ["share"], ["update", repo.draft({"title": "A"})]):
        refusal = repo.agent(command[0], lesson_id, *command[1:], status=1).stderr
        assert "takes the user's approval" in refusal and ".claude/hooks/mem` for" in refusal
    with pytest.raises(MemError, match="takes the user's approval"):
        tools.update(Project(str(repo.root)), {"id": lesson_id, "always": True})
    copy = repo.draft({key: before[key] for key in ("category", "title", "tags", "content")})
    assert f"mem share {lesson_id}" in repo.agent("create", copy, status=1).stderr
    assert service(repo).show(lesson_id) == before
    service(repo).promote(lesson_id, share=False)
    repo.agent("share", lesson_id, status=1)
    assert repo.status() == ""


def test_a_client_that_runs_any_command_unasked_approves_nothing(repo, monkeypatch):
    lesson_id = lesson(repo, RULE)
    monkeypatch.setenv("OPENCODE", "1")
    refusal = repo.mem("share", lesson_id, status=1).stderr
    assert "terminal of their own" in refusal and "hooks/mem" not in refusal


@pytest.mark.parametrize(
    "field", [{"lesson": {}}, {"evidence": []}, {"origin": "learned"}, {"unreviewed": False}]
)
def test_no_draft_sets_what_only_learning_may(repo, field):
    mem = service(repo)
    with pytest.raises(MemError, match="unknown key"):
        mem.create(drafts.record(**field))
    with pytest.raises(MemError, match="unknown key"):
        mem.update(mem.create(drafts.record())["id"], field)


def test_the_mcp_tools_save_and_remove_triggers(repo):
    repo.write("app.py", "print(1)\n")
    project, check = (
        Project(str(repo.root)),
        {"on": "added_text", "match": r"print\("},
    )
    triggers = {"always": True, "tools": ["mcp__a__b"], "check": check}
    [save, update] = (tool for tool in tools.TOOLS if tool.name in ("save", "update"))
    draft = drafts.record(**triggers | {"check": {**check, "unless": None}})
    assert "matches 1 existing line: app.py:1" in save.call(project, draft)
    [saved] = service(repo).records()
    assert triggers.items() <= saved.items()
    update.call(project, {"id": saved["id"], "always": False, "tools": [], "check": {"match": ""}})
    assert not any(map(service(repo).show(saved["id"]).get, triggers))


def test_an_automatic_save_is_validated_too(repo):
    with pytest.raises(MemError, match=r"lesson\.times"):
        lesson(repo, RULE, lesson={"times": 0})
    lesson_id = lesson(repo, RULE, f"use {drafts.TOKEN}")
    assert drafts.TOKEN not in repo.read(store(repo).find(lesson_id).path)


@pytest.mark.parametrize("command", ["retire", "dismiss"])
def test_a_dismissed_lesson_stays_away_and_a_withdrawn_one_may_return(repo, command):
    dismissed, withdrawn = lesson(repo, RULE), lesson(repo, "Squash on merge")
    repo.agent(command, dismissed)
    withdraw_lesson(store(repo), withdrawn, "Reversed")
    assert service(repo).review().ids()["retired"] == [withdrawn]
    repo.configure({"delete": {"grace_period_days": 0, "archive_retired": False}})
    assert service(repo).collect_garbage()["deleted"] == [withdrawn]
    assert [each.statement() for each in dismissed_lessons(store(repo))] == [RULE]
    repo.agent("unarchive", dismissed, status=1)
    service(repo).move(dismissed, "restore")
    assert dismissed_lessons(store(repo)) == []


def test_what_a_lesson_proposes_to_replace_waits_for_a_person(repo):
    mem = service(repo)
    team, mine = (mem.create(drafts.record(title=f"No {n}"), bool(n))["id"] for n in (0, 1))
    lesson_id = lesson(repo, RULE, supersedes=mine, lesson={"replaces": [team]})
    [item] = (each for each in mem.review().items() if each["id"] == lesson_id)
    assert f"Keeping it retires {mine}. Sharing it retires {team}." in item["reason"]
    active = [{each["id"] for each in mem.records()}]
    for share in (False, True):
        mem.promote(lesson_id, share)
        active.append({each["id"] for each in mem.records()})
    assert active == [{lesson_id, team, mine}, {lesson_id, team}, {lesson_id}]
    assert mine not in str(repo.files("_memory/preferences"))


def test_the_list_has_the_most_repeated_first_and_offers_the_teams_for_sharing(repo):
    habit = lesson(repo, "Answer in German", lesson={"habit": True, "times": 2})
    guess = lesson(repo, "Name tests by behaviour", lesson={"tentative": True})
    rule = lesson(repo, RULE, QUOTE, related_files=["db/**"], lesson={"times": 5})
    text = repo.agent("review").stdout
    commands = [line.strip() for line in text.splitlines() if line.startswith("    mem ")]
    assert commands == [f"mem share {rule}", f"mem promote {habit}", f"mem promote {guess}"]
    assert f'From: "{QUOTE}"' in text and "It comes up in db/**" in text
