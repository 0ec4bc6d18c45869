"""What the next session is told, and when a task has ended."""

import json
import random

import pytest

import drafts
from drafts import line, said, tool_call
from logged_session import Session, handover
from memhooks.core.project import Project
from memhooks.sessions import log
from memhooks.sessions.handover import fitted
from repos import PERSONAL, Repo

TASK = "Add an export command to the CLI, with CSV, JSON and aliases for both formats"
SUMMARY = """1. Primary Request: an export command.
7. Pending Tasks:
   - The JSON format
"""


@pytest.fixture
def repo(make_repo):
    repo = make_repo("checkpoint")
    repo.git("switch", "-qc", "export")
    return repo


def save(repo, **fields):
    repo.agent("checkpoint", "save", repo.draft(drafts.checkpoint(**fields)), session="one")


def told(repo):
    return repo.hook("SessionStart", session_id="next").context


@pytest.mark.parametrize("features", [["guardian", "checkpoints"], ["store", "triage"]])
def test_the_next_session_has_the_task_its_limits_and_what_is_next(make_repo, features):
    repo = make_repo("custom", features=features)
    repo.git("switch", "-qc", "export")
    session = Session(repo, "one").turn(TASK, "CSV works. " * 300, ["cli.py"])
    session.turn("Skip aliases.", "I will leave them out.")
    for number in range(9):
        session.turn(f"Now rename column number {number} " + "of the report " * 30, edits=["a.py"])
    session.append(line("user", SUMMARY, isCompactSummary=True))
    session.turn("we'll do that and the tests tomorrow", "Fine.")
    text = handover(repo)
    for part in (TASK, "Skip aliases.", "JSON format", "tests tomorrow", "just now", "cli.py"):
        assert part in text
    assert (len(text) <= 1500, repo.errors()) == (True, "")
    assert handover(repo, source="compact") == ""


def test_the_lines_always_fit_and_short_ones_stay_whole():
    chance = random.Random(1)
    for _ in range(300):
        lengths = chance.choices([0, 12, 200, 1000], k=13)
        lines = {f"Name {n}": ("x" * size, chance.randint(1, 6)) for n, size in enumerate(lengths)}
        text = "\n".join(fitted(lines, 1200)) + "\n"
        assert len(text) <= 1201
        assert text.count(f": {'x' * 12}\n") >= lengths.count(12)


def test_a_models_description_is_handed_over_until_the_work_goes_on(repo):
    session = Session(repo, "one").turn(TASK, edits=["cli.py"])
    log.describe(Project(str(repo.root)), "one", "Export", "CSV is done.", [f"Use {drafts.TOKEN}"])
    assert "- Outcome: CSV is done.\n- Next: Use [masked]" in handover(repo)
    session.turn("Now do the JSON format too", edits=["cli.py"])
    assert ("Task: Export." in handover(repo), "Next:" in handover(repo)) == (True, False)


def test_a_passing_question_and_a_bare_continue_keep_the_task(repo):
    Session(repo, "one").turn(f"{TASK}. Do not touch the parser.", edits=["cli.py"])
    Session(repo, "two").turn("What time zone does the server use?", "UTC.")
    assert "UTC" not in handover(repo)
    for name in ("three", "four"):
        Session(repo, name).turn("continue", f"Step {name} is done.", ["cli.py"])
    assert all(part in handover(repo) for part in (TASK, "touch the parser", "Step four"))


def test_a_few_last_words_are_handed_over_beside_the_report(repo):
    Session(repo, "one").turn(TASK, "JSON is left.", ["cli.py"]).turn("rest tomorrow", "Bye.")
    assert "JSON is left.\n- Last prompt: rest tomorrow\n- Last reply: Bye." in handover(repo)


def test_a_session_that_moves_to_a_worktree_hands_over_there(repo, tmp_path):
    side = Repo(tmp_path / "side")
    repo.git("worktree", "add", "-q", side.root)
    Session(repo, "one", cwd=str(side.root)).turn(TASK, edits=[side / "cli.py"])
    assert (handover(repo), "- Uncommitted: cli.py" in handover(side)) == ("", True)


def test_a_handover_stays_with_the_branch_of_the_work(repo):
    session = Session(repo, "one").turn(TASK, edits=["cli.py"], commit="Add CSV")
    repo.git("switch", "-qc", "other", "main")
    session.turn("Have a look at the other branch", "It is empty.")
    assert handover(repo) == ""
    repo.git("switch", "-q", "export")
    repo.commit("Add JSON by hand")
    assert all(part in handover(repo) for part in (TASK, "Add CSV", '1 commit: "Add JSON by hand"'))


@pytest.mark.parametrize("then", ["nothing", "a commit", "a week", "done"])
def test_the_default_branch_hands_over_only_recent_uncommitted_work(repo, then):
    repo.git("switch", "-q", "main")
    Session(repo, "one").turn(TASK, edits=["new/cli.py"])
    if then == "a commit":
        repo.commit()
        repo.write("unrelated.txt", "")
    elif then == "a week":
        [path] = (repo / PERSONAL / "session-log/handovers").iterdir()
        entry = json.loads(path.read_text())
        path.write_text(json.dumps({**entry, "ended": entry["ended"] - 7 * 86400}))
    elif then == "done":
        repo.mem("checkpoint", "done")
    assert (TASK in told(repo)) == (then == "nothing")


def test_the_newer_of_a_checkpoint_and_a_handover_wins(repo):
    session = Session(repo, "one").turn(TASK, edits=["cli.py"])
    session.append(line("user", "Now save a checkpoint, please"))
    save(repo)
    session.append(tool_call("Bash", {"command": "mem checkpoint save draft.json"}))
    session.stop("Saved.")
    session.append(said("Saved.") + line("user", "/exit"))
    session.end()
    assert (handover(repo), "- Next: Write the totals view" in told(repo)) == ("", True)
    session.turn("Write the totals view now", "The view is written.", ["view.py"], "Add the view")
    context = told(repo)
    assert ("The view is written." in context, "- Next: Write" in context) == (True, False)
    assert 'Since then: 1 commit: "Add the view"; more work in a session' in context


@pytest.mark.parametrize(
    ("steps", "has_ended"),
    [
        ("switch main; merge export; switch export", True),
        ("switch main; merge --no-ff --no-edit export; pack-refs --all", True),
        ("switch main; merge --squash export; commit -m Squashed; switch export", True),
        ("switch main; merge --squash export; commit -m S; rm cli.py; commit -m Later", True),
        ("branch develop; switch main", True),
        ("branch -m exports", False),
        ("update-ref refs/remotes/origin/main export", True),
        ("switch main; branch -D export", True),
        ("switch main; branch -D export; switch -c export", True),
        ("tag kept; switch main; branch -D export; switch -c export kept", False),
        ("switch main; commit --allow-empty -m Other; switch export; rebase main", False),
    ],
)
def test_a_task_ends_with_its_branch(repo, steps, has_ended):
    session = Session(repo, "one").turn(TASK, edits=["cli.py"], commit="Add CSV")
    save(repo)
    session.turn("Now add the JSON format", edits=["cli.py"], commit="Add JSON")
    for step in steps.split("; "):
        repo.git(*step.split())
    context = told(repo)
    assert (TASK in context, "Rewrite the cart" in context) == (not has_ended, not has_ended)


def test_a_rebase_is_no_news_and_a_renamed_branchs_task_can_be_ended(repo):
    Session(repo, "one").turn(TASK, edits=["cli.py"], commit="Add CSV")
    save(repo)
    for step in (
        "switch main",
        "commit --allow-empty -m Other",
        "rebase main export",
        "branch -m x",
    ):
        repo.git(*step.split())
    context = told(repo)
    assert "Rewrite the cart" in context and "Since then" not in context
    repo.mem("checkpoint", "done")
    assert "Working State" not in told(repo)


@pytest.mark.parametrize("was_merged_before", [False, True])
def test_a_branch_with_nothing_of_its_own_is_not_merged(repo, was_merged_before):
    if was_merged_before:
        repo.commit()
        repo.git("fetch", "-q", ".", "export:main")
    save(repo)
    repo.git("switch", "-q", "main")
    repo.commit("Other work")
    repo.git("switch", "-q", "export")
    assert "Rewrite the cart" in told(repo)
    repo.git("merge", "-q", "main")
    assert "Rewrite the cart" in told(repo)


def test_done_ends_the_task_although_its_own_turn_is_logged_later(repo):
    session = Session(repo, "one").turn(TASK, edits=["cli.py"])
    save(repo, label="first")
    save(repo, label="second")
    session.append(line("user", "That is all, so mark the task as done"))
    assert "Rewrite the cart" in repo.agent("checkpoint", "done", session="one").stdout
    session.append(tool_call("Bash", {"command": "mem checkpoint done"}))
    session.stop("It is.")
    assert (told(repo), repo.mem("checkpoint", "list").stdout.count("(done)")) == ("", 2)
    session.turn("What time zone does the server use?", "UTC.")
    assert "no open task" in repo.mem("checkpoint", "done", status=1).stderr
    session.turn("One more thing: add a header row", edits=["cli.py"])
    assert "header row" in handover(repo)


def test_a_new_session_gets_its_own_branchs_checkpoint(repo):
    save(repo)
    repo.git("switch", "-qc", "other")
    repo.agent("checkpoint", "save", repo.draft(drafts.checkpoint(task="Other")), session="two")
    repo.git("switch", "-q", "export")
    assert "- Task: Rewrite the cart" in told(repo)


def test_a_new_worktree_with_a_removed_ones_name_starts_afresh(repo, tmp_path):
    side = Repo(tmp_path / "side")
    repo.git("worktree", "add", "-q", side.root)
    Session(side, "one").turn(TASK, edits=["cli.py"], commit="Add CSV")
    save(side)
    repo.git("worktree", "remove", "--force", side.root)
    repo.git("branch", "-D", "side")
    repo.git("worktree", "add", "-q", side.root)
    assert told(side) == ""
