"""Lessons that come before a call, and checks that refuse one."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import drafts
from memhooks.core.project import Project
from memhooks.recall import always
from memhooks.recall.feedback import Feedback
from memhooks.records.record import Record
from memhooks.records.saving import RecordWriter
from memhooks.records.store import Store
from repos import CHECKOUT, PERSONAL

LESSON = "Run the linter before you push."
NO_NPM = {"on": "command", "match": r"\bnpm (i|install)\b", "unless": "-g"}
NO_PRINT = {"on": "added_text", "match": r"\bprint\(", "unless": "# shown"}
LINT_FIRST = {"on": "command", "match": "^git push", "unless_ran": "make lint"}


@pytest.fixture
def repo(make_repo):
    repo = make_repo("full")
    repo.write("src/cart.py", "print(1)\ntotal = 0\n")
    return repo


def store_of(repo):
    return Store(Project(str(repo.root)))


def rule(repo, text=LESSON, **fields):
    """A record of the team's."""
    draft = drafts.record("preference", text[:100], {"value": text}, **fields)
    return RecordWriter(store_of(repo), draft).create(False)


def lesson(repo, text=LESSON, learned=(), category="preference", **fields):
    draft = drafts.record(category, text[:100], **fields)
    draft["content"].update({"value": text} if category == "preference" else {})
    system = {"origin": "learned", "unreviewed": True, "fact": f"{abs(hash(text)):016x}"[:16]}
    learned = {"source": "words", "times": 1, **dict(learned)}
    return RecordWriter(store_of(repo), draft).create(True, lesson=learned, **system)


def call(repo, tool, given, event="PreToolUse", **more):
    return repo.hook(event, tool_name=tool, tool_input=given, **more)


def shell(repo, command, event="PreToolUse", **more):
    return call(repo, "Bash", {"command": command}, event, **more)


def edit(repo, old, new, path="src/cart.py", event="PreToolUse", **more):
    given = {"file_path": str(repo / path), "old_string": old, "new_string": new}
    return call(repo, "Edit", given, event, **more)


def write(repo, path, content="x = 1\n", **more):
    return call(repo, "Write", {"file_path": str(repo / path), "content": content}, **more)


def refusal(reply):
    return reply.specific["permissionDecisionReason"] if reply.decision == "deny" else ""


def test_a_command_is_held_back_once_with_all_its_lessons(repo):
    for number in range(6):
        lesson(repo, f"Before pushing, do step {number}.", commands=["git push"])
    drafts.create(repo, commands=["git push"])
    reply = shell(repo, "cd src && git -C .. push")
    data, guidance = sorted(refusal(reply).split("<stored-memory")[1:])
    assert guidance.count("do step") == 6 and guidance.startswith(' note="respect')
    assert "Billing uses Postgres" in data and data.startswith(' note="data')
    assert "Held a call back once" in reply.notice
    assert shell(repo, "git push").stdout == shell(repo, "git push", "PostToolUse").stdout == ""


@pytest.mark.parametrize(
    ("trigger", "prompt", "tool", "given"),
    [
        ({"commands": ["git commit"]}, "commit this", "Bash", {"command": "git commit"}),
        (
            {"commands": ["gh pr create"]},
            "Open a pull request",
            "Bash",
            {"command": "gh pr create"},
        ),
        (
            {"tools": ["mcp__tracker__create_issue"]},
            "file issues",
            "mcp__tracker__create_issue",
            {},
        ),
    ],
)
def test_a_prompt_that_asks_for_the_call_spares_it_the_hold(repo, trigger, prompt, tool, given):
    lesson(repo, "Name the ticket.", **trigger)
    assert "Name the ticket." not in repo.prompt("Tidy the cart").context
    assert "Name the ticket." in repo.prompt(prompt).context
    assert call(repo, tool, given).stdout == ""
    assert "Name the ticket." in refusal(call(repo, tool, given, session_id="s2"))


@pytest.mark.parametrize(
    ("named", "called", "is_held"),
    [
        ("mcp__tracker", "mcp__tracker__close", True),
        ("mcp__tracker__*", "mcp__tracker__close", True),
        ("mcp__tracker__close", "mcp__tracker__close_all", False),
        ("Task", "Agent", True),
    ],
)
def test_a_tool_is_known_by_its_name_or_its_server(repo, named, called, is_held):
    rule(repo, tools=[named])
    assert (LESSON in refusal(call(repo, called, {}))) == is_held


def test_a_new_file_is_held_back_for_any_record_that_cites_it(repo):
    drafts.create(repo, related_files=["src/**/*.py"])
    assert write(repo, "src/cart.py").stdout == write(repo, "docs/new.py").stdout == ""
    assert "Billing uses Postgres" in refusal(write(repo, "src/a/new.py"))
    assert write(repo, "src/a/new.py").stdout == ""


@pytest.mark.parametrize("learned", [{"tentative": True}, {"source": "note"}])
def test_a_tentative_lesson_or_a_note_holds_nothing_back(repo, learned):
    lesson(repo, learned=learned, commands=["npm install"], check=NO_NPM)
    assert shell(repo, "npm install").stdout == ""
    context = shell(repo, "npm install", "PostToolUse").context
    assert LESSON in context and ('note="data' in context) == ("source" in learned)


def test_a_failures_lesson_returns_only_on_that_failure(repo):
    fields = {"always": True, "commands": ["make"], "related_files": ["src/"], "check": NO_NPM}
    lesson(repo, "The importer dies with ECONNRESET", {"source": "failure"}, "runbook", **fields)
    replies = [
        repo.hook("SessionStart"),
        repo.prompt("Why does the importer die with ECONNRESET?"),
        shell(repo, "make && npm i"),
        shell(repo, "make; cat src/cart.py", "PostToolUse"),
    ]
    assert not any("idle timeout" in reply.stdout for reply in replies)
    failed = shell(repo, "make", "PostToolUseFailure", error="importer: read ECONNRESET")
    assert "idle timeout" in failed.context.partition('note="data')[2]


def test_what_applies_always_comes_once_in_each_context_that_can_edit(repo):
    lesson(repo, always=True)
    repo.write(".claude/agents/reader.md", "---\nname: reader\ntools: Read, Grep\n---\n")
    assert repo.hook("SessionStart").context.count(LESSON) == 1
    assert LESSON not in repo.prompt("Run the linter").context + edit(repo, "0", "1").stdout
    assert LESSON in repo.hook("SessionStart", source="compact").context
    for kind, can_edit in (("general-purpose", True), ("Explore", False), ("reader", False)):
        reply = repo.hook("SubagentStart", agent_id=kind, agent_type=kind)
        assert (LESSON in reply.context) == can_edit
    assert LESSON in refusal(edit(repo, "0", "1", session_id="had-no-start"))


def test_the_most_repeated_fill_the_budget_and_the_rest_overflow(repo):
    for times in range(1, 10):
        lesson(repo, f"Habit {times} {'matters ' * 30}", {"times": times}, always=True)
    left_out = [record.times_said for record in always.overflow(store_of(repo))]
    context = repo.hook("SessionStart").context
    assert left_out == [3, 2, 1]
    assert [f"Habit {times}" in context for times in range(1, 10)] == [False] * 3 + [True] * 6


def test_an_often_repeated_lesson_takes_the_room_that_is_left(repo):
    lesson(repo, "Said twice.", {"times": 2}, commands=["make"])
    lesson(repo, "Said three times.", {"times": 3}, commands=["make"])
    context = repo.hook("SessionStart").context
    assert "Said three times." in context and "Said twice." not in context


def test_a_commit_brings_the_lessons_about_the_push_that_follows(repo):
    lesson(repo, commands=["git push"])
    assert LESSON in shell(repo, "git commit -m x", "PostToolUse").context
    assert shell(repo, "git push").stdout == ""


def test_a_failed_check_refuses_each_call_once_and_the_user_sees_the_override(repo):
    rule(repo, "Use pnpm.", check=NO_NPM, related_files=["web/"])
    assert shell(repo, "pnpm install; npm i -g x").stdout == ""
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda name: shell(repo, f"npm i {name}"), "abc"))
    assert all("Use pnpm." in refusal(reply) and "Stopped" in reply.notice for reply in replies)
    again = shell(repo, "npm i b")
    assert again.decision is None and '"Use pnpm."' in again.notice
    repo.configure({"retrieval": {"hold_back": False}})
    assert shell(repo, "npm i d").stdout == ""
    numbers = repo.mem_json("stats")["lessons"]
    assert (numbers["stopped"], numbers["overridden"]) == (2, 1)


def test_only_text_that_an_edit_adds_to_the_records_files_is_checked(repo):
    rule(repo, "Use the logger.", check=NO_PRINT, related_files=["src/*.py"])
    passing = [
        edit(repo, "print(1)", "  print(2)\nx = 2"),
        edit(repo, "total = 0", "print(total)  # shown"),
        write(repo, "src/cart.py", "total = 5\r\nprint(1)\r\n"),
        write(repo, "scripts/run.py", "print(1)\n"),
    ]
    assert [reply.stdout for reply in passing] == [""] * 4
    assert refusal(edit(repo, "print(1)", "print(1)\nprint(1)"))
    assert refusal(write(repo, "src/cart.py", "print(1)\nprint(2)\n"))


def test_a_command_must_have_succeeded_since_the_last_edit(repo):
    rule(repo, check=LINT_FIRST)
    shell(repo, "make lint", "PostToolUseFailure", error="Exit code 1")
    shell(repo, "make lint | tail", "PostToolUse", tool_response={"stdout": "error: unused"})
    assert refusal(shell(repo, "git push"))
    shell(repo, f"TOKEN={drafts.TOKEN} make lint", "PostToolUse", agent_id="a1")
    assert shell(repo, "git push").stdout == ""
    assert not any(drafts.TOKEN.encode() in each for each in repo.files(".git/memsetup").values())
    edit(repo, "0", "1", event="PostToolUse")
    assert shell(repo, "make lint && git push").stdout == ""
    assert refusal(shell(repo, "git push"))


@pytest.mark.parametrize("save", [lesson, rule])
def test_only_an_unreviewed_check_stops_after_overrides_in_three_sessions(repo, save):
    save(repo, check=NO_NPM)
    for session in "aabc":
        shell(repo, "npm i", session_id=session)
        assert shell(repo, "npm i", session_id=session).notice
    assert bool(refusal(shell(repo, "npm i", session_id="d"))) == (save is rule)


def test_overrides_that_an_earlier_release_counted_still_count(repo):
    repo.write(
        f"{PERSONAL}/feedback.json", (CHECKOUT / "tests/samples/feedback-1.json").read_text()
    )
    record = Record("", {"id": "use-pnpm", "category": "preference", "check": NO_NPM}, True)
    assert Feedback(Project(str(repo.root))).overrides(record) == 2


def test_a_check_that_failed_its_trial_stays_off(repo):
    lesson(repo, learned={"check_off": True}, check=NO_NPM)
    assert shell(repo, "npm i").stdout == ""


@pytest.mark.parametrize("names_it", [True, False])
def test_a_persons_own_lesson_wins_over_the_teams_opposite_one(repo, names_it):
    check = {"on": "command", "match": "--squash"}
    team = rule(repo, "Never squash commits when merging.", check=check, always=True)
    own = "Keep the history short." if names_it else "Always squash commits when merging."
    lesson(repo, own, {"replaces": [team.id]} if names_it else {}, always=True)
    context = repo.hook("SessionStart").context
    assert own in context and "Never squash" not in context
    assert shell(repo, "git merge --squash side").stdout == ""


@pytest.mark.parametrize("bad", [{"match": "(a+)+$"}, {"match": "("}, {"match": 5}, {"on": []}])
def test_a_bad_check_from_git_stops_nothing_else_and_its_record_is_still_recalled(repo, bad):
    record = rule(repo, related_files=["src/"])
    repo.write(record.path, json.dumps({**record.data, "check": {**NO_NPM, **bad}}))
    rule(repo, "Use pnpm.", check=NO_NPM)
    repo.mem("index", "update")
    assert LESSON not in (reason := refusal(shell(repo, f"npm i {'a' * 60}!")))
    assert "Use pnpm." in reason
    assert LESSON in shell(repo, "cat src/cart.py", "PostToolUse").context


def test_a_record_narrows_a_large_file_to_the_names_that_it_quotes(repo):
    functions = (
        f"def step_{n}():\n    one = 1\n    return {n} + 1000\n\n" for n in range(100, 200)
    )
    path = str(repo.write("src/big.py", "".join(functions)))
    drafts.create(repo, title="`step_150()` is cached", related_files=["src/big.py"])

    def brings(session, tool, **given):
        reply = call(repo, tool, {"file_path": path, **given}, "PostToolUse", session_id=session)
        return "is cached" in reply.context

    assert not brings("a", "Read") and not brings("a", "Read", offset=1, limit=50)
    assert not brings("a", "Edit", old_string="x", new_string="return 110 + 1000")
    assert brings("a", "Edit", old_string="x", new_string="return 150 + 1000")
    assert brings("b", "Read", offset=190, limit=50)


def test_a_memory_that_never_bears_on_the_work_gives_way_until_it_does(repo):
    drafts.create(repo, related_files=["src/"])
    read = {"file_path": str(repo / "src/cart.py")}
    shown = [call(repo, "Read", read, "PostToolUse", session_id=each).stdout for each in "abcdef"]
    assert list(map(bool, shown)) == [True] * 5 + [False]
    assert edit(repo, "0", "billing()", event="PostToolUse", session_id="f").context
    assert call(repo, "Read", read, "PostToolUse", session_id="g").context


@pytest.mark.parametrize(
    ("line", "is_held"),
    [("python3.12 -m pytest", True), ("uv run --with x pytest", True), ("uv add pytest", False)],
)
def test_a_program_is_known_behind_what_runs_it(repo, line, is_held):
    rule(repo, commands=["pytest"])
    assert bool(refusal(shell(repo, line))) == is_held
