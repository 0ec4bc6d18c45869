import os
import shutil
import subprocess

import pytest

import drafts
from memhooks.core.project import Project
from memhooks.learning.run import BATCH_SIZE
from memhooks.records.saving import RecordWriter
from memhooks.records.store import Store
from pupil import CORRECTION, MIGRATIONS, PERSONAL_SETTINGS, wait_until

LEAVES_A_CHILD = """
child = subprocess.Popen(["sleep", "100"])
(folder / "child").write_text(str(child.pid))
answer = {}
"""


def is_running(process_id):
    state = subprocess.run(["ps", "-o", "stat=", "-p", process_id], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_a_dry_run_prints_the_request_and_needs_no_client(pupil):
    pupil.says(f"{CORRECTION}. TOKEN={drafts.TOKEN}")
    (pupil.repo / PERSONAL_SETTINGS).unlink()
    printed = pupil.mem("learn", "--dry-run").stdout
    pupil.configure()
    pupil.learn()
    assert [printed[:-1]] == pupil.requests
    assert CORRECTION in printed and drafts.TOKEN not in printed


def test_it_is_for_people_and_asks_first(pupil):
    pupil.says(CORRECTION)
    assert "is for people" in pupil.mem("--agent", "learn", "--yes", status=1).stderr
    asked = pupil.mem("learn", status=1).stderr
    assert all(part in asked for part in ("1 session", "your command", "characters", "--yes"))
    assert pupil.requests == []


def test_it_reads_this_projects_attended_sessions_and_each_turn_once(pupil, tmp_path):
    pupil.repo.git("worktree", "add", "-q", tmp_path / "side")
    pupil.says("first words")
    pupil.says("in a worktree", "s2", cwd=str(tmp_path / "side"))
    pupil.says("another project", "s3", cwd=f"{pupil.repo.root}-other")
    pupil.says("from a script", "s4", entrypoint="sdk-cli")
    pupil.learn()
    assert "nothing new" in pupil.learn().stdout
    pupil.says("later words")
    pupil.learn()
    phrases = ["first words", "in a worktree", "another project", "from a script", "later words"]
    sent = [[phrase for phrase in phrases if phrase in request] for request in pupil.requests]
    assert sent == [phrases[:2], phrases[4:]]


def test_from_takes_the_longest_copy_and_names_what_is_no_transcript(pupil, tmp_path):
    for name in ("early", "late"):
        (tmp_path / "copies" / name).mkdir(parents=True)
        shutil.copy(
            pupil.says(f"{name} words", cwd="/a"), tmp_path / "copies" / name / "full.jsonl"
        )
    printed = pupil.mem("learn", "--dry-run", "--from", tmp_path / "copies").stdout
    assert (printed.count("early words"), printed.count("late words")) == (1, 1)
    for path, cause in (("CLAUDE.md", "holds no transcript"), ("gone", "no such file")):
        assert f"{path}: {cause}" in pupil.mem("learn", "--from", path, status=1).stderr


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("sys.exit('Not logged in')", "Not logged in"),
        ("print('You have hit your limit'); sys.exit()", "hit your limit"),
        ("print(json.dumps({'error': 'no quota'})); sys.exit()", "no quota"),
        ([MIGRATIONS, {"quotes": "one"}], "quotes: must be of type array"),
    ],
)
def test_a_failure_saves_nothing_and_marks_nothing_as_read(pupil, step, cause):
    pupil.says(CORRECTION)
    pupil.will_answer(step)
    assert cause in pupil.mem("learn", "--yes", status=1).stderr
    assert pupil.lessons == []
    pupil.learn(MIGRATIONS)
    assert len(pupil.lessons) == 1


def test_it_resumes_after_a_kill_even_within_one_session(pupil):
    pupil.says(CORRECTION)
    for number in range(BATCH_SIZE // 600):
        pupil.says(f"Turn {number}: " + "more words " * 60)
    pupil.will_answer([MIGRATIONS], "os.kill(os.getppid(), 9); sys.exit()")
    pupil.mem("learn", "--yes", status=None)
    pupil.learn()
    first, killed, resumed = pupil.requests
    assert (CORRECTION in first, killed, CORRECTION in killed) == (True, resumed, False)
    assert pupil.lessons[0].times_said == 1


@pytest.mark.parametrize("end", ["", "os.kill(os.getppid(), 15); time.sleep(100)"])
def test_no_process_is_left(pupil, end):
    pupil.says(CORRECTION)
    pupil.will_answer(LEAVES_A_CHILD + end)
    pupil.mem("learn", "--yes", status=None)
    wait_until(lambda: not is_running((pupil.model / "child").read_text()), 10)


def test_a_file_in_git_never_sets_the_command(pupil):
    pupil.says(CORRECTION)
    pupil.repo.git("add", "-f", PERSONAL_SETTINGS)
    assert "is in git" in pupil.mem("learn", "--yes", status=1).stderr
    os.replace(pupil.repo / PERSONAL_SETTINGS, pupil.repo / ".claude/memory-config.json")
    assert pupil.repo.mem_json("config", "learning.command")["learning.command"]["value"] == []


@pytest.mark.parametrize("setting", [{"command": "ollama run x"}, {"comand": ["ollama"]}])
def test_a_mistyped_command_is_not_replaced_by_the_client(pupil, setting):
    pupil.says(CORRECTION)
    pupil.repo.write(PERSONAL_SETTINGS, {"learning": setting})
    printed = pupil.mem("learn", status=1).stderr
    assert "learning.command" in printed and "Claude Code" not in printed


def test_a_request_stays_small_and_holds_the_related_lesson_among_many(pupil):
    store = Store(Project(str(pupil.repo.root)))
    titles = [f"Rule {number} is about widget{number} and gadget{number}" for number in range(120)]
    for title in [*titles, MIGRATIONS["text"]]:
        draft = drafts.record("preference", title, {"value": title})
        RecordWriter(store, draft).create(True, origin="learned", unreviewed=True)
    pupil.repo.write("CLAUDE.md", "- Old migrations are frozen.\n- Ship on Fridays.\n")
    pupil.says(CORRECTION)
    for name in "abc":
        pupil.notes(name, f"Note {name}")
    request = pupil.mem("learn", "--dry-run").stdout
    assert len(request) < 7000 and f"L1 {MIGRATIONS['text']}" in request
    assert "RULE: Old migrations are frozen." in request and "Fridays" not in request
