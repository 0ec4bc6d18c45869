"""A reversal reaches master.md, summaries and checkpoints at once."""

import shutil

import pytest

import drafts
from memhooks.records.comparison import Change, chosen_terms
from memhooks.records.record import Record
from repos import CHECKOUT

OLD = ("Use SQLite for the job queue", "Jobs are stored in SQLite.")
NEW = ("Use Postgres for the job queue", "Keep jobs in Postgres instead of SQLite.")
RESTATED = "SQLite holds the job queue, as it needs no server."


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def decide(repo, title, text, **fields):
    return drafts.create(repo, title=title, content={"decision": text}, **fields)


def synthesize(repo, *points, covers=(), **options):
    draft = {"themes": [{"title": "Jobs", "points": points}], "covers": covers}
    return repo.agent("synthesis", "save", repo.draft(draft), **options)


def test_a_tied_line_is_marked_at_once_and_counts_as_new_until_it_is_mended(repo):
    old = decide(repo, *OLD)
    synthesize(repo, {"text": "One file on disk.", "records": [old]}, "Retry three times.")
    assert "\n- One file on disk.\n" in repo.hook("SessionStart").context
    new = decide(repo, *NEW, supersedes=old)
    marked = f'- [superseded by {new} "{NEW[0]}"] One file on disk.'
    assert f"{marked}\n- Retry three times." in repo.hook("SessionStart").context
    status = repo.mem_json("synthesis", "status")
    assert (old in status["reversed"][0], status["outdated"][0].startswith(marked)) == (True, True)
    synthesize(repo, "One file on disk.")
    assert list(repo.mem_json("synthesis", "status")) == ["new", "gone", "outdated"]
    assert new in synthesize(repo, {"text": "A file.", "records": [old]}, status=1).stderr
    synthesize(repo, {"text": "Postgres.", "records": [new]})
    assert repo.mem_json("synthesis", "status") == {"new": {}, "gone": []}


def test_prose_with_no_tie_is_marked_wherever_it_is_shown_and_no_file_changes(repo):
    old = decide(repo, *OLD)
    points = [{"type": "Decision", "text": RESTATED}]
    repo.agent("summary", "save", repo.draft(drafts.summary(points=points)))
    synthesize(repo, RESTATED)
    decisions = [{"decision": RESTATED, "reason": "Simple"}]
    draft = drafts.checkpoint(label="sqlite queue", decisions=decisions)
    repo.agent("checkpoint", "save", repo.draft(draft))
    before = repo.files("_memory/conversations"), repo.read("_memory/master.md")
    mark = f"probably superseded by {decide(repo, *NEW, supersedes=old)}"
    assert repo.hook("SessionStart").context.count(mark) == 2
    for command, count in {
        "recall": 2,
        "summary show": 1,
        "checkpoint resume": 1,
        "graph search holds": 1,
    }.items():
        assert repo.agent(*command.split()).stdout.count(mark) == count
    assert (repo.files("_memory/conversations"), repo.read("_memory/master.md")) == before


def test_a_mark_follows_the_records_later_life(repo):
    first = decide(repo, *OLD)
    synthesize(repo, {"text": "One file.", "records": [first]})
    repo.mem("retire", first)
    assert "[its record was retired] One file." in repo.mem("recall").stdout
    repo.mem("restore", first)
    assert "- One file." in repo.mem("recall").stdout
    second = decide(repo, *NEW, supersedes=first)
    third = decide(repo, "Use Redis for the job queue", "Redis.", supersedes=second)
    repo.configure({"delete": {"grace_period_days": 0, "archive_retired": True}})
    assert first in repo.mem("gc").stdout
    assert f"[superseded by {third} " in repo.mem("recall").stdout
    (repo / f"_memory/decisions/{first}.json").unlink()
    assert "[its record was deleted] One file." in repo.mem("recall").stdout


@pytest.mark.parametrize("option", ["--by={}", "--reason={} holds instead"])
def test_a_successor_that_lost_to_a_rival_is_not_given_as_the_truth(repo, option):
    first = decide(repo, *OLD)
    synthesize(repo, {"text": "One file.", "records": [first]})
    loser = decide(repo, *NEW, supersedes=first)
    winner = decide(repo, "Use Redis for the job queue", "Redis.")
    repo.mem("retire", loser, option.format(winner))
    assert f"[superseded by {winner} " in repo.mem("recall").stdout
    repo.mem("retire", winner)
    assert ", which was retired] One file." in repo.mem("recall").stdout


def test_a_personal_record_stays_out_of_master(repo):
    mine = decide(repo, *OLD, flags=["--private"])
    assert "is personal" in synthesize(repo, {"text": "A.", "records": [mine]}, status=1).stderr
    decide(repo, *NEW, supersedes=mine, flags=["--private"])
    assert repo.mem_json("synthesis", "status") == {"new": {}, "gone": []}


def test_the_stored_sample_of_a_tied_master_opens(repo):
    shutil.copytree(CHECKOUT / "tests/samples/master-2", repo / "_memory", dirs_exist_ok=True)
    assert list(repo.mem_json("synthesis", "status")) == ["new", "gone", "outdated"]
    assert "[superseded by use-postgres" in repo.hook("SessionStart").context
    synthesize(repo, "Postgres.")
    text = repo.read("_memory/master.md")
    assert ("One file" in text, text.count("(conversations/s1.md)")) == (False, 1)


@pytest.mark.parametrize(
    ("old", "new", "overtaken", "standing"),
    [
        (
            OLD,
            NEW,
            ["We use SQLite.", "Chose SQLite over Postgres for the queue", RESTATED],
            [
                "The job queue retries three times.",
                "Tests run on SQLite fixtures with fake clocks.",
                "Moved the job queue from SQLite to Postgres.",
                "Remove SQLite from the job queue.",
            ],
        ),
        (
            ("Support Python 3.10", "We support Python 3.10 and newer."),
            ("Minimum Python is 3.11", "3.10 is no longer supported."),
            ["Python 3.10 must keep working."],
            ["Python 3.11 is the minimum.", "The linter is written in Python."],
        ),
        (
            ("Storage of sessions", "Sessions live in signed cookies."),
            ("Storage of sessions", "Sessions live in Redis."),
            ["Signed cookies hold the sessions."],
            ["Sessions last for a week."],
        ),
        (
            ("队列使用 SQLite", "任务队列保存在 SQLite"),
            ("队列使用 Postgres", "任务队列保存在 Postgres"),
            ["任务队列用 SQLite"],
            ["任务队列重试三次"],
        ),
    ],
)
def test_only_a_line_on_the_old_records_side_is_overtaken(old, new, overtaken, standing):
    records = (drafts.record(title=t, content={"decision": d}, id="a") for t, d in (old, new))
    change = Change(*(Record("", data, False) for data in records))
    lines = [*overtaken, *standing]
    assert [line for line in lines if change.is_missed_by(chosen_terms(line))] == overtaken
