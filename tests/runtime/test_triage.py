import json
import re
from pathlib import Path

import pytest

import drafts
from drafts import DECISION_PROMPT, Conversation, line, said, tool_call

PREFERENCE = "From now on, always use pnpm in this repo, never npm."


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
    draft = repo.write(
        Path(entry["context_file"]).with_suffix(".json"), drafts.record(title="Database")
    )
    return repo.agent(*(command or ["create"]), draft, status=status)


def test_a_decision_fires_with_its_context_and_no_secret(repo, talk):
    reply = talk.turn(f"{DECISION_PROMPT} Connect with export TOKEN={drafts.TOKEN}")
    [entry] = fired(reply).values()
    assert f"- decision (score {entry['score']})" in reply.context
    assert '"verification_model": "sonnet"' in reply.context
    context = Path(entry["context_file"]).read_text()
    assert entry["description"] in context
    assert f"USER: {DECISION_PROMPT}" in context
    repo.hook("SessionEnd")
    assert not any(drafts.TOKEN.encode() in content for content in repo.files().values())
    assert repo.status() == ""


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


def test_a_session_summary_goes_by_the_work_and_comes_once(talk):
    work = "".join(tool_call("Edit", {"file_path": f"{number}.py"}) for number in range(20))
    assert not fired(talk.turn("Rename the fields", calls=work))
    entry = fired(talk.turn("And the rest", calls=work))["session_summary"]
    assert "USER: Rename the fields" in Path(entry["context_file"]).read_text()
    assert not fired(talk.turn("More", calls=work * 3))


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
