"""`mem review` on a real terminal."""

import os
import shlex
from contextlib import contextmanager

import pytest

import drafts
from drafts import lesson, service
from screen import Screen


@pytest.fixture
def repo(make_repo, outside_program):
    outside_program("tmux")
    return make_repo("full")


@contextmanager
def reviewing(repo):
    """The editor changes the word `old` to `applied`."""
    editor = repo.write(
        "../editor.sh", 'text=$(sed "s/old /applied /" "$1") && echo "$text" > "$1"\n'
    )
    names = ("PATH", "GIT_CONFIG_GLOBAL")
    variables = [f"EDITOR=sh {editor}", *(f"{name}={os.environ[name]}" for name in names)]
    command = shlex.join(["env", *variables, "sh", ".claude/hooks/mem", "review"])
    screen = Screen(repo.root.parent / "tmux", None)
    start = ["new-session", "-d", "-x", "80", "-y", "100", "-c", str(repo.root)]
    screen.tmux(*start, f'{command}; echo "Ended with $?."; cat')
    try:
        yield screen
    finally:
        screen.tmux("kill-server")


def answer(screen, *steps):
    for awaited, *keys in steps:
        screen.wait_for(awaited)
        screen.tmux("send-keys", *keys)


def test_one_key_settles_each_lesson_the_most_repeated_first(repo):
    check = {"on": "command", "match": "^pytest", "unless": "uv run"}
    skipped = lesson(repo, "Answer in German", lesson={"habit": True})
    dropped = lesson(repo, "Name branches after tickets", lesson={"times": 2})
    edited = lesson(repo, "Never edit old migrations", lesson={"times": 3})
    kept = lesson(repo, "Ask before a push", always=True, lesson={"times": 4})
    quote = "again: \x1b[2Juv run pytest"
    shared = lesson(repo, "Run tests with uv", quote, check=check, lesson={"times": 5})
    with reviewing(repo) as screen:
        assert screen.lines_between("1 of 5.", "[k]eep") == [
            "Run tests with uv",
            f"Id     {shared}",
            'From   "again: [2Juv run pytest"',
            "When   It comes up when a prompt is about it. Its check refuses a command that",
            "matches `^pytest`, unless it matches `uv run`.",
            "Note   It came up 5 times. It would help the team: share it, keep it for",
            "yourself, or retire it.",
        ]
        answer(screen, ("1 of", "Left", "s"), ("before any change", "k"), ("3 of", "e"))
        answer(screen, ("Never edit applied migrations", "s"), ("4 of", "d"), ("5 of", "Space"))
        screen.wait_for("Ended with 0.")
    left = {each["id"]: each for each in service(repo).records()}
    [renamed] = left.keys() - {shared, kept, skipped}
    assert renamed.startswith("never-edit-applied") and not {edited, dropped} & left.keys()
    assert {name for name in left if not left[name]["private"]} == {shared, renamed}
    assert service(repo).review().ids()["unreviewed"] == [skipped]


def test_a_stale_record_can_be_replaced_and_ctrl_c_changes_nothing(repo):
    repo.write("cart.py", "")
    mem = service(repo)
    stale = mem.create(drafts.record("runbook", "The old cart", related_files=["cart.py"]))["id"]
    twins = {mem.create(drafts.record())["id"] for _ in range(2)}
    repo.commit()
    repo.git("rm", "-q", "cart.py")
    repo.commit()
    with reviewing(repo) as screen:
        answer(screen, ("[c]onfirm  [r]eplace  [e]dit  [d]rop", "r"), ("[o]ther one goes", "C-c"))
        screen.wait_for("Ended with 0.")
    successor = service(repo).show(service(repo).show(stale)["superseded_by"])
    assert (successor["title"], successor["category"]) == ("The applied cart", "runbook")
    assert twins <= {each["id"] for each in service(repo).records()}
