import json
import re
from pathlib import Path

import pytest

import drafts
from drafts import DECISION_PROMPT, Conversation, line, said, tool_call
from memhooks.features.triage.hooks import limit_to_mem

PREFERENCE = "From now on, always use pnpm in this repo, never npm."
WATCHED = {"CLAUDE_CODE_ENTRYPOINT": "cli"}


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


@pytest.fixture
def talk(repo):
    repo.configure({"triage": {"cooldown_minutes": 0}})
    repo.commit()
    return Conversation(repo)


def fired(reply):
    block = re.search("<triage_data>(.*)</triage_data>", reply.context)
    return {each["category"]: each for each in json.loads(block[1])["categories"]} if block else {}


def save_draft(repo, entry, *command, status=0):
    draft = repo.draft(drafts.record(title="Database"), f"{Path(entry['context_file']).stem}.json")
    return repo.agent(*(command or ["create"]), draft, status=status)


def test_a_decision_fires_with_its_context_and_no_secret(repo, talk):
    reply = talk.turn(f"{DECISION_PROMPT} Connect with export TOKEN={drafts.TOKEN}")
    [entry] = fired(reply).values()
    assert '"verification_model": "sonnet"' in reply.context
    context = Path(entry["context_file"]).read_text()
    assert entry["description"] in context
    assert f"USER: {DECISION_PROMPT}" in context
    repo.hook("SessionEnd")
    assert not any(drafts.TOKEN.encode() in content for content in repo.files().values())
    assert (repo.status(), repo.files("_memory/local/drafts")) == ("", {})


@pytest.mark.parametrize(
    "prompt",
    [
        "no problem",
        "perfect!",
        "I picked up the file",
        f"```\n{DECISION_PROMPT}\n```",
        f"<system-reminder>{DECISION_PROMPT}</system-reminder>ok",
        f"<task-notification>{DECISION_PROMPT}</task-notification>",
        f"This session is being continued from a previous conversation. {DECISION_PROMPT}",
        f"<command-name>/remember</command-name><command-args>{DECISION_PROMPT}</command-args>",
    ],
)
def test_chatter_code_and_injected_text_fire_nothing(talk, prompt):
    assert talk.turn(prompt).stdout == ""


@pytest.mark.parametrize("is_work", [False, True])
def test_a_decision_is_asked_for_and_captured_with_its_second_sentence(repo, talk, is_work):
    fact = "We decided to use argparse instead of click for the new tool. Never add click to it."
    report = "I wrote the parser and its tests, and they pass. " * 30
    edit = tool_call("Edit", {"file_path": "tool.py"})
    reply = talk.turn(f"{fact} Now write the parser.", report, edit) if is_work else talk.turn(fact)
    assert f"\n{fact}\n" in reply.context
    repo.hook("SessionEnd", session_id=talk.session)
    [capture] = repo.mem_json("list")
    assert repo.mem_json("show", capture["id"])["content"]["decision"] == fact


def test_neither_the_same_text_nor_our_own_continuation_fires_again(talk):
    assert fired(talk.turn(DECISION_PROMPT))
    talk.append(said(PREFERENCE))
    assert talk.stop(PREFERENCE, stop_hook_active=True).stdout == ""
    assert talk.turn(DECISION_PROMPT).stdout == ""
    assert list(fired(talk.turn(PREFERENCE))) == ["preference"]


def test_what_falls_in_the_cool_down_is_carried(repo):
    talk = Conversation(repo)
    assert fired(talk.turn(DECISION_PROMPT))
    assert not fired(talk.turn(PREFERENCE))
    repo.configure({"triage": {"cooldown_minutes": 0}})
    assert list(fired(talk.turn("Thanks"))) == ["preference"]


def test_a_late_or_half_written_transcript_loses_nothing(talk):
    assert talk.stop().stdout == ""
    whole = line("user", DECISION_PROMPT)
    talk.append(whole[:40])
    assert talk.stop().stdout == ""
    talk.append(whole[40:])
    assert list(fired(talk.stop())) == ["decision"]


def test_a_reply_that_is_not_in_the_transcript_yet_is_scored(talk):
    talk.append(line("user", "Pick one"))
    assert fired(talk.stop(f"{DECISION_PROMPT} [✓ rules]"))


def test_only_the_newest_messages_are_scored_and_huge_lines_are_passed(repo, talk):
    repo.configure({"triage": {"max_messages": 10}})
    talk.append(line("user", PREFERENCE) + (line("user", "Next") + said("Ok")) * 5)
    reply = talk.turn(DECISION_PROMPT, calls=tool_call("Read", {}, "x" * 5_000_000))
    assert list(fired(reply)) == ["decision"]


def test_a_huge_transcript_is_read_from_its_end(talk):
    with talk.path.open("wb") as file:
        file.truncate(600_000_000)
    talk.append("\n" + line("user", PREFERENCE) + (line("user", "Next") + said("Ok")) * 4)
    assert list(fired(talk.turn(DECISION_PROMPT))) == ["decision"]
    assert list(fired(talk.turn(PREFERENCE))) == ["preference"]


def test_a_resumed_sessions_past_is_not_new(repo, talk):
    talk.append(line("user", DECISION_PROMPT))
    repo.hook("SessionStart", source="resume", transcript_path=str(talk.path))
    assert not fired(talk.turn("Hello again"))


@pytest.mark.parametrize(
    "settings",
    [
        {"triage": {"enabled": False}},
        {"triage": {"thresholds": {"DECISION": 1}}},
        {"categories": {"decision": {"auto_capture": False}}},
        {"categories": {"decision": {"enabled": False}}},
    ],
)
def test_settings_hold_it_back(repo, settings):
    repo.configure(settings)
    assert Conversation(repo).turn(DECISION_PROMPT).stdout == ""


def test_an_unattended_run_is_never_continued(talk):
    assert talk.turn(DECISION_PROMPT, env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}).context == ""


def test_a_team_adds_cues_in_its_own_language(repo):
    repo.configure({"triage": {"cues": {"decision": ["我们决定"]}}})
    assert list(fired(Conversation(repo).turn("我们决定使用消息队列。"))) == ["decision"]


@pytest.mark.parametrize(
    ("prompt", "pipeline", "uses_agents"),
    [
        (DECISION_PROMPT, "several", False),
        (DECISION_PROMPT, "always", True),
        (f"{DECISION_PROMPT}\n\n{PREFERENCE}", "several", True),
    ],
)
def test_agents_are_for_several_facts_or_for_those_who_ask(repo, prompt, pipeline, uses_agents):
    repo.configure({"triage": {"pipeline": pipeline}})
    context = Conversation(repo).turn(prompt).context
    assert ("memory-management skill" in context) == uses_agents
    assert ("--unless-similar" in context and "supersedes" in context) != uses_agents


def test_a_person_sees_one_line_and_the_model_fetches_the_rest(repo, talk):
    shown = talk.turn(DECISION_PROMPT, env=WATCHED).context
    name = re.fullmatch(
        r'Worth keeping\? "We decided to use Postgres[^\n{/]*`mem triage (\w+)`.', shown
    )
    request = repo.agent("triage", name[1]).stdout
    assert (DECISION_PROMPT in request, "<triage_data>" in request) == (True, True)
    assert repo.agent("triage").stdout == request
    assert "no such request" in repo.agent("triage", "../state/s1", status=1).stderr


@pytest.mark.parametrize("buffer_size", [1, 5])
def test_a_rejected_fact_loses_its_capture_and_is_not_noticed_again(repo, buffer_size):
    repo.configure({"automation": {"buffer": {"size": buffer_size}}})
    [key] = re.findall(r"mem dismiss (\w+)", Conversation(repo).turn(DECISION_PROMPT).context)
    assert len(repo.mem_json("list")) == (buffer_size == 1)
    repo.agent("dismiss", key)
    repo.hook("SessionEnd")
    assert repo.mem_json("list", "--status", "all") == []
    assert Conversation(repo, "s2").turn(DECISION_PROMPT).stdout == ""
    assert "the KEY that" in repo.agent("dismiss", "postgres", status=1).stderr


def test_the_next_session_asks_about_what_fell_in_the_cool_down(repo):
    repo.hook("SessionStart", session_id="parallel")
    talk = Conversation(repo)
    assert fired(talk.turn(DECISION_PROMPT))
    assert not fired(talk.turn(PREFERENCE))
    assert not fired(Conversation(repo, "parallel").turn("Hello"))
    repo.hook("SessionStart", session_id="s2")
    reply = Conversation(repo, "s2").turn("Hello")
    assert (list(fired(reply)), f"USER: {PREFERENCE}" in reply.context) == (["preference"], True)
    assert not fired(Conversation(repo, "s3").turn("Hello"))


def test_damaged_or_huge_waiting_files_cost_only_themselves(repo, talk):
    folder = ".git/memsetup/waiting/triage"
    for name, content in {"a": "{", "b": '{"key": "b"}', "c": " " * 300_000}.items():
        repo.write(f"{folder}/{name}.json", content)
    repo.write(".git/memsetup/settled-facts.txt", b"\xff\n")
    assert list(fired(talk.turn(DECISION_PROMPT))) == ["decision"]
    assert (repo.files(folder), repo.errors()) == ({}, "")


def test_with_unreadable_settings_a_triaged_record_stays_personal(repo):
    repo.configure('{"triage": {"keep_personal": true},}')
    save_draft(repo, fired(Conversation(repo).turn(DECISION_PROMPT))["decision"])
    assert [record["private"] for record in repo.mem_json("list")] == [True]


@pytest.mark.parametrize(
    ("command", "is_refused"),
    [
        ("mem candidates /a/b-1.json", False),
        ('mem candidates "C:\\My repo\\b.json"', False),
        ("mem candidates '/my repo (2)/b.json'", False),
        ("ls", True),
        ("memcached", True),
        ("mem list; ls", True),
        ("mem list && ls", True),
        ("mem list | cat", True),
        ("mem list > out", True),
        ("mem list\nls", True),
        ('mem show "$(ls)"', True),
        ("mem show `ls`", True),
        ('mem show "a\\" " ; ls ; "', True),
    ],
)
def test_the_drafters_shell_runs_one_mem_command(command, is_refused):
    assert bool(list(limit_to_mem(command))) == is_refused


@pytest.mark.parametrize("capture_first", [True, False])
def test_one_fact_is_stored_once(repo, capture_first):
    repo.configure({"automation": {"buffer": {"size": 1 if capture_first else 5}}})
    entry = fired(Conversation(repo).turn(DECISION_PROMPT))["decision"]
    assert len(repo.mem_json("list")) == capture_first
    save_draft(repo, entry)
    repo.hook("SessionEnd")
    assert [record["title"] for record in repo.mem_json("list")] == ["Database"]
    assert Conversation(repo, "s2").turn(DECISION_PROMPT).stdout == ""


def test_a_setting_keeps_triaged_records_personal(repo):
    team_record = drafts.create(repo, title="Old", content={"decision": "Files."})
    repo.configure({"triage": {"keep_personal": True}})
    repo.commit()
    entry = fired(Conversation(repo).turn(DECISION_PROMPT))["decision"]
    assert "keep_personal" in save_draft(repo, entry, "update", team_record, status=1).stderr
    record_id = save_draft(repo, entry).stdout.split()[0]
    assert (repo.mem_json("review")["unreviewed"], repo.status()) == ([record_id], "")
    assert "unreviewed" not in repo.mem_json("share", record_id)


def test_a_reversal_of_a_record_fires_and_a_repetition_does_not(repo, talk):
    drafts.create(repo, "preference", "Use pnpm", {"value": "In this repo use pnpm, never npm."})
    assert not fired(talk.turn(PREFERENCE))
    assert fired(talk.turn("From now on, always use npm in this repo, never pnpm."))


def test_saving_one_draft_settles_only_its_own_fact(repo, talk):
    talk.append(line("user", "We decided to use Redis instead of Memcached because it persists."))
    save_draft(repo, fired(talk.turn(DECISION_PROMPT))["decision"])
    repo.hook("SessionEnd")
    titles = sorted(record["title"][:23] for record in repo.mem_json("list"))
    assert titles == ["Database", "We decided to use Redis"]


def test_a_long_turn_keeps_its_prompt(talk):
    assert fired(talk.turn(DECISION_PROMPT, calls=said("Now the next step.") * 80))


@pytest.mark.parametrize(("category", "fires"), [("decision", False), ("constraint", True)])
def test_a_save_in_the_turn_answers_only_for_its_own_fact(repo, talk, category, fires):
    drafts.create(repo, category, "Noted")
    saving = tool_call("Bash", {"command": "mem create draft.json"})
    assert bool(fired(talk.turn(DECISION_PROMPT, calls=saving))) == fires
