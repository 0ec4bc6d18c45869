"""Learning by itself: it is announced, it is limited, and it tells what happened."""

import json
import shutil
import time
from pathlib import Path

import pytest

from drafts import DECISION_PROMPT
from memhooks.core.project import Project
from memhooks.learning import job, status
from memhooks.sessions import log
from pupil import CORRECTION, MIGRATIONS, PERSONAL_SETTINGS, wait_for_job
from repos import REMEMBERED_PYTHON

UNATTENDED = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}


@pytest.fixture
def project(pupil):
    """Opened anew at each call, as a hook does."""
    return lambda: Project(str(pupil.repo.root))


@pytest.fixture
def run_job(pupil, project, monkeypatch):
    """`run_job(text)`: the job, in this process, after a session that said that."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", pupil.env["CLAUDE_CONFIG_DIR"])
    status.Status(project()).change(announced_in="s0", is_accepted=True)
    sessions = (f"s{number}" for number in range(1, 99))

    def run(text=CORRECTION):
        session = next(sessions)
        status.add_waiting(project(), session, "claude-0", str(pupil.says(text, session)))
        job.run(project(), "claude", "", [], "")

    return run


def test_the_first_session_only_announces_it_and_the_next_ones_learn(pupil, project):
    pupil.says("from before the set-up", "old")
    pupil.will_answer([MIGRATIONS])
    announcement = pupil.has_session("s1", CORRECTION)
    assert "learning.enabled" in announcement and "\n" not in announcement
    pupil.hook("SessionStart", "s1", source="resume")
    pupil.hook("SessionStart", "script", env=UNATTENDED)
    job.run(project(), "claude", "", [], "")
    assert pupil.requests == []

    assert pupil.hook("SessionStart", "s2").notice == ""
    wait_for_job(pupil.repo)
    [request] = pupil.requests
    assert CORRECTION in request and "before the set-up" not in request
    news = pupil.hook("SessionStart", "s3").notice
    assert MIGRATIONS["text"] in news and "1 may help your team" in news
    assert "Learned" not in pupil.hook("SessionStart", "s4").notice


def test_it_learns_on_python_39_also_where_a_start_cannot_tell_who_is_there(pupil, outside_program):
    pupil.repo.write(REMEMBERED_PYTHON, f"{outside_program('python3.9')}\n")
    pupil.will_answer([{**MIGRATIONS, "check": {"on": "command", "match": "^edit"}}])
    pupil.has_session("s1", CORRECTION)
    pupil.hook("SessionStart", "s2", env=UNATTENDED)
    pupil.hook("Stop", "s2")
    assert (wait_for_job(pupil.repo).error, len(pupil.lessons)) == ("", 1)


@pytest.mark.parametrize("why", ["unattended", "off"])
def test_a_session_that_may_not_be_read_never_waits(pupil, project, why):
    pupil.configure(enabled=why != "off")
    pupil.repo.configure({"learning.enabled": True})
    notice = pupil.has_session("s1", CORRECTION, env=UNATTENDED if why == "unattended" else {})
    assert (notice, status.waiting(project())) == ("", [])


@pytest.mark.parametrize(
    ("team", "own", "value"), [(99, None, 8), (2, None, 2), (2, 20, 2), (None, 20, 20), (99, 3, 3)]
)
def test_a_file_in_git_can_only_lower_a_limit(tmp_path, team, own, value):
    (tmp_path / ".claude").mkdir()
    for name, limit in ((".claude/memory-config.json", team), (PERSONAL_SETTINGS, own)):
        (tmp_path / name).write_text(
            json.dumps({"learning.daily_requests": limit} if limit else {})
        )
    assert Project(str(tmp_path)).settings["learning.daily_requests"] == value


@pytest.mark.parametrize("limit", [{"daily_requests": 2}, {"daily_characters": 8000}])
def test_what_is_over_the_days_limit_waits_for_the_next_day(pupil, project, run_job, limit):
    pupil.configure(**limit)
    pupil.will_answer([])
    for number in range(4):
        run_job(f"Session {number}")
    assert len(pupil.requests) == 2
    status.Status(project()).change(day="2020-01-01")
    run_job()
    assert "Session 2" in pupil.requests[2] and "Session 3" in pupil.requests[2]
    assert status.waiting(project()) == []


def test_only_one_job_runs_at_a_time(pupil, project, run_job):
    with status.lock(project()):
        run_job()
    assert (pupil.requests, status.Status(project()).error) == ([], "")


def test_a_failure_is_told_once_is_not_tried_for_ever_and_brings_back_captures(
    pupil, project, run_job
):
    def captures_of(session):
        pupil.has_session(session, DECISION_PROMPT)
        return len(pupil.repo.mem_json("list"))

    status.Status(project()).change(announced_in="working", is_accepted=False)
    assert captures_of("working") == 0
    status.Status(project()).change(is_accepted=True)
    pupil.will_answer("sys.exit('Not logged in')")
    notices = []
    for _ in range(6):
        run_job()
        notices.append(status.Status(project()).news)
        status.Status(project()).change(news="")
    assert ["Not logged in" in notice for notice in notices] == [True, *[False] * 5]
    assert (len(pupil.requests), captures_of("failing")) == (3, 1)


@pytest.mark.parametrize("settings", [{"daily_requests": 0}, {"command": []}])
def test_sentences_are_captured_where_no_job_can_start(pupil, settings):
    pupil.configure(**settings)
    pupil.has_session("s1", DECISION_PROMPT)
    assert len(pupil.repo.mem_json("list")) == 1


def test_a_pasted_decision_is_not_captured(pupil):
    pupil.configure(enabled=False)
    pupil.has_session("s1", f'<pasted_content id="1">\n{DECISION_PROMPT}\n</pasted_content id="1">')
    assert pupil.repo.mem_json("list") == []


def test_a_session_that_went_on_at_another_endpoint_waits_only_for_that(pupil, project):
    for address in ("http://127.0.0.1:1", "http://127.0.0.1:2"):
        earlier = status.waiting(project())
        pupil.has_session("s1", CORRECTION, env={"ANTHROPIC_BASE_URL": address})
    assert len(status.waiting(project())) == 1 and status.waiting(project()) != earlier


def test_the_same_request_describes_the_session_for_the_log(pupil, project, run_job):
    log.save(project(), log.Entry(id="s1", ended=time.time()))
    told = {"id": "S1", "title": "Cart columns", "outcome": "Half done.", "next": ["Add tests"]}
    pupil.will_answer({"sessions": [told]})
    run_job()
    entry = log.find(project(), "s1")
    assert (entry.title, entry.outcome, entry.next_steps) == (
        "Cart columns",
        "Half done.",
        ["Add tests"],
    )


def test_a_lesson_that_is_being_shown_does_not_expire(pupil, run_job):
    pupil.will_answer([MIGRATIONS], [])
    run_job()
    path = Path(pupil.lessons[0].path)
    soon = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 3600))
    path.write_text(json.dumps({**pupil.lessons[0].data, "expires_at": soon}))
    run_job("Nothing new")
    assert pupil.lessons[0].expires_at == soon
    assert "migration" in pupil.repo.prompt("Edit the old migration, or add a new one?").context
    run_job("Nothing new")
    assert pupil.lessons[0].seconds("expires_at") > time.time() + 29 * 86400


def test_the_frozen_sample_opens(pupil, project):
    sample = Path(__file__).parents[1] / "samples/learning-3"
    shutil.copytree(sample, pupil.repo / ".git/memsetup", dirs_exist_ok=True)
    [lesson] = pupil.lessons
    assert (lesson.times_said, lesson.evidence[0]["session"]) == (1, "s1")
    assert status.Status(project()).is_accepted
    assert status.Progress(project()).get("s1", "passages") == 2
    assert [session for session, _, _ in status.waiting(project())] == ["s2"]


def test_what_was_read_and_logged_before_git_init_moves_into_the_git_folder(pupil, project):
    for sample, folder in (("learning-3/learning", "learning"), ("session-log-3", "session-log")):
        source = Path(__file__).parents[1] / "samples" / sample
        shutil.copytree(source, pupil.repo / "_memory/local" / folder)
    pupil.mem("list")
    assert status.Progress(project()).get("s1", "passages") == 2
    assert log.find(project(), "one")
