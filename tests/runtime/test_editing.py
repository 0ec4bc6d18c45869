"""`mem add` and `mem edit`. The editor is a script, and the terminal a pseudo-terminal."""

import os
import random
import re
import shlex
import subprocess
import sys

import pytest

import drafts
from memhooks.records.form import Form


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def at_terminal(repo, *arguments, edits=(), typed=""):
    """Each time the editor opens, it makes the next replacement."""
    script = repo.write(
        "../my editor.py",
        "import pathlib, sys\n"
        "file, runs = pathlib.Path(sys.argv[1]), pathlib.Path(__file__ + '.runs')\n"
        "runs.open('a').write('x')\n"
        f"old, new = {list(edits)!r}[len(runs.read_text()) - 1]\n"
        "assert old in file.read_text()\n"
        "file.write_text(file.read_text().replace(old, new, 1))\n",
    )
    (repo / "../my editor.py.runs").unlink(missing_ok=True)
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, typed.encode())
    done = subprocess.run(
        ["sh", repo / ".claude/hooks/mem", *arguments],
        env={**os.environ, "VISUAL": "", "EDITOR": shlex.join([sys.executable, str(script)])},
        stdin=terminal,
        stdout=terminal,
        stderr=subprocess.PIPE,
        text=True,
        timeout=120,
    )
    os.close(terminal)
    os.close(keyboard)
    return done


def test_a_title_and_a_text_make_a_record(repo):
    repo.write("src/cart.py", "")
    options = ["--category", "constraint", "--why", "Floats round.", "--tag", "Money"]
    done = repo.mem(
        "add", "Cents", f"Count cents. {drafts.TOKEN}", *options, "--file", "./src/cart.py"
    )
    [saved] = repo.mem_json("list")
    assert done.stdout == f"Saved {saved['id']} in _memory/constraints/{saved['id']}.json\n"
    assert "masked, in content.rule (" in done.stderr and drafts.TOKEN not in done.stderr
    assert (saved["tags"], saved["related_files"]) == (["money"], ["src/cart.py"])
    assert saved["content"]["impact"] == ["Floats round."]


def test_triggers_are_given_as_options_and_a_check_counts_its_existing_lines(repo):
    repo.write("src/cart.py", "print(1)\r\nprint(2)  # keep\r\nprint(3)\r\n")
    repo.write("tool.py", "print(4)\n")
    triggers = ["--always", "--tool", "mcp__a__b", "--command", "git push", "--file", "src"]
    check = ["--check-text", r"print\(", "--unless", "# keep"]
    done = repo.mem("add", "Log", "Never print.", "--private", *triggers, *check)
    [saved] = repo.mem_json("list")
    assert (saved["always"], saved["tools"], saved["commands"]) == (
        True,
        ["mcp__a__b"],
        ["git push"],
    )
    assert saved["check"] == {"on": "added_text", "match": r"print\(", "unless": "# keep"}
    for told in (done.stderr, repo.mem("share", saved["id"]).stderr):
        assert "matches 2 existing lines: src/cart.py:1, src/cart.py:3." in told
    assert "check.match" in repo.mem("add", "A", "B", "--unless", "x", status=1).stderr


def test_the_form_adds_changes_and_removes_triggers(repo):
    mem = drafts.service(repo)
    record_id = mem.create(drafts.record())["id"]

    def typed(text):
        saved = mem.update(record_id, Form(mem.to_edit(record_id)).changes(text))
        return saved.get("always"), saved.get("check")

    check = {"on": "command", "match": "^git push"}
    assert typed("## always\nYes\n## check.on\nCommand\n## check.match\n^git push") == (True, check)
    assert typed("## check.unless_ran\nlint") == (True, {**check, "unless_ran": "lint"})
    assert typed("## check.match\n## always\n") == (None, None)


def test_a_field_of_the_users_own_with_a_triggers_name_blocks_no_edit(repo):
    mem = drafts.service(repo)
    saved = mem.create(drafts.record())
    repo.write(saved["path"], repo.json(saved["path"]) | {"check": "weekly", "tools": 3})
    changes = Form(mem.to_edit(saved["id"])).changes("## title\nNew")
    assert mem.update(saved["id"], changes)["check"] == "weekly"


def test_the_editor_opens_again_until_the_record_is_valid(repo):
    text = ("## decision (required)\n", "## decision (required)\nCount in cents.\n")
    done = at_terminal(repo, "add", "Cent", edits=[("Cent\n", "Cents\n"), text], typed="\n")
    assert done.returncode == 0 and "content.decision" in done.stderr
    [saved] = repo.mem_json("list")
    assert (saved["title"], saved["content"]["decision"]) == ("Cents", "Count in cents.")
    assert repo.files("_memory/local/drafts") == {}


def test_an_edit_changes_one_field_and_giving_up_keeps_the_text(repo):
    record_id = drafts.create(repo)
    at_terminal(
        repo, "edit", record_id, edits=[("- It has JSONB.", "- It has JSONB.\nWe know it.")]
    )
    saved = repo.mem_json("show", record_id)
    assert saved["content"]["rationale"] == ["It has JSONB.", "We know it."]
    assert [change["field"] for change in saved["changes"]] == ["content.rationale"]
    done = at_terminal(repo, "edit", record_id, edits=[("\naccepted", "\nperhaps")], typed="n\n")
    assert done.returncode == 1 and "perhaps" in repo.read(done.stderr.split()[-1])
    assert "Nothing was changed" in at_terminal(repo, "edit", record_id, edits=[("", "")]).stderr
    assert "ended with status 1" in at_terminal(repo, "edit", record_id).stderr
    assert repo.mem_json("show", record_id) == saved


def test_no_editor_starts_for_the_model_or_without_a_terminal(repo):
    record_id = drafts.create(repo)
    for command in (["add"], ["add", "Cents"], ["edit", record_id]):
        assert re.search("for (a person|people)", at_terminal(repo, "--agent", *command).stderr)
        assert not (repo / "../my editor.py.runs").exists()
        assert "only for a person" in repo.mem(*command, status=1, env={"EDITOR": "true"}).stderr


def test_a_form_changes_only_what_was_typed():
    chance = random.Random(5)
    pieces = ["a", " ", "\n", "\r\n", "\r", "- ", "## tags", "\\", "=>", "é", "\t", "  ", "*"]

    def odd():
        return "x" * chance.randrange(2) + "".join(chance.choices(pieces, k=5)) + "y"

    for _ in range(500):
        steps = [odd() + str(number) for number in range(3)]
        form = Form(drafts.record("runbook", content={"trigger": odd(), "steps": steps}))
        assert form.changes("\ufeff" + form.text().replace("\n", "\r\n")) == {}
        typed = form.text().replace("\n## verification", "* New\n  step\n\n## VERIFICATION")
        assert form.changes(typed) == {"content": {"steps": [*steps, "New\nstep"]}}


def test_a_form_holds_every_kind_of_field():
    form = Form(drafts.record("preference", content={"examples": {"avoid": ["'a'"]}}))
    examples = {"avoid": ["'a'"], "prefer": ['"a"']}
    assert form.changes('## examples.prefer\n- "a"') == {"content": {"examples": examples}}
    form = Form(drafts.record("constraint", related_files=["a.py"]))
    changes = {"content": {"active": False}, "related_files": None}
    assert form.changes("## active\nNo\n## related_files\n") == changes
    rejected = [{"option": "MySQL", "rejected_reason": "a => b"}]
    changes = Form(drafts.record()).changes("## alternatives\n- MySQL => a => b")
    assert changes == {"content": {"alternatives": rejected}}
