"""Recall through the real client: what reaches the model, and what the user sees."""

import pytest

import drafts
from adrs import adr
from memsetup.harness import Call, Say
from repos import SIGNAL
from screen import screen
from steps import agent, bash, draft_path, in_turn, with_draft, write

RULE = "Never rename a public function."
CODE = "def label():\n    pass\n"


@pytest.fixture
def repo(make_repo):
    repo = make_repo("full")
    repo.write("src/ship.py", CODE)
    repo.write("docs/adr/0001-cents.md", adr())
    cites = {"related_files": ["src/"], "commands": ["git tag"]}
    drafts.create(repo, "constraint", "Stable API", {"rule": RULE}, **cites)
    repo.commit()
    return repo


def read(repo):
    return Call("Read", {"file_path": str(repo / "src/ship.py")})


def test_a_document_comes_with_the_prompt_and_a_constraint_with_the_first_read(repo, client):
    rename = {"file_path": str(repo / "src/ship.py"), "old_string": "label", "new_string": "tag"}
    script = [Say("Cents."), read(repo), Call("Edit", rename)]
    prompts = ["Why are prices stored in cents?", "ok go ahead"]
    run = client.run(repo.root, prompts, script, args=["--permission-mode", "acceptEdits"])
    assert "docs/adr/0001-cents.md (adr, accepted" in run.main[0].text
    assert RULE not in run.main[1].text
    assert RULE in run.main[2].latest
    assert run.main[3].text.count(RULE) == 1
    assert (run.denials, repo.errors()) == ([], "")
    assert "def tag" in repo.read("src/ship.py")


def test_a_subagent_gets_a_files_memory_though_its_parent_has_had_it(repo, client):
    subagent = in_turn(read(repo), Say("Seen."))
    run = client.run(repo.root, "Go", [read(repo), agent("Explore", "Look")], subagent=subagent)
    before, after = (request for request in run.requests if request.kind == "subagent")
    assert RULE in run.main[1].latest
    assert RULE not in before.text
    assert RULE in after.latest


def test_a_write_is_held_back_once_and_the_retry_is_left_to_the_users_permissions(repo, client):
    def retry(request):
        assert RULE in request.latest
        assert not (repo / "src/new.py").exists()
        return create

    create = Call("Write", {"file_path": str(repo / "src/new.py"), "content": CODE})
    client.run(repo.root, "Go", [create, retry])
    assert not (repo / "src/new.py").exists()
    client.run(repo.root, "Go", [create, retry], args=["--permission-mode", "acceptEdits"])
    assert repo.read("src/new.py") == CODE


def test_commands_sent_together_are_held_back_once_and_a_piped_error_finds_its_runbook(
    repo, client
):
    drafts.create(repo, "runbook", "The importer dies with ECONNRESET")
    repo.write("import.sh", "echo 'importer: read ECONNRESET' >&2; exit 1\n")
    together = [bash("git tag v0"), bash("git tag v1")]
    script = [together, bash("git tag v2"), bash("sh import.sh 2>&1 | tail -3")]
    run = client.run(repo.root, "Go", script, args=["--allowedTools", "Bash"])
    assert run.main[1].latest.count(RULE) == 1
    assert repo.git("tag") == "v2"
    assert "Raise the proxy's idle timeout." in run.main[3].latest


def test_lessons_reach_a_subagent_and_come_before_a_tool_and_a_check_stops_each_call(repo, client):
    def rule(text, **triggers):
        drafts.create(repo, "preference", text, {"value": text}, **triggers)

    rule("Keep diffs small.", always=True)
    rule("Delegate one task at a time.", tools=["Task"])
    rule("Stamps are dated.", check={"on": "command", "match": "^touch"})
    helper = agent("general-purpose", "Help")
    script = [helper, helper, [bash("touch a"), bash("touch b")], bash("touch b")]
    options = {"subagent": in_turn(Say("Done.")), "args": ["--allowedTools", "Bash"]}
    run = client.run(repo.root, "Go", script, **options)
    (subagent,) = (request for request in run.requests if request.kind == "subagent")
    assert [each.text.count("Keep diffs small.") for each in (run.main[-1], subagent)] == [1, 1]
    assert "Delegate one task" in run.main[1].latest
    assert run.main[3].latest.count("fails the check") == 2
    assert [path.name for path in repo.root.glob("?")] == ["b"]


def test_seeding_reads_the_history_and_saves_after_the_users_answer(repo, client):
    repo.commit("Pin the carrier's client, because 2.0 drops labels")
    command = repo.read(".claude/commands/memory/seed.md").partition("`git log")[2].split("`")[0]
    script = [
        bash(f"git log{command}"),
        Say("1. Postgres. Which shall I save?"),
        lambda request: write(draft_path(request), drafts.record()),
        with_draft("mem create PATH --unless-similar"),
    ]
    run = client.run(repo.root, ["/memory:seed", "1"], script)
    assert run.denials == []
    assert "2.0 drops labels" in run.main[1].latest
    assert len(repo.mem_json("list", "--category", "decision")) == 1


def test_the_screen_names_what_was_recalled_in_one_line(repo, client, outside_program):
    outside_program("tmux")
    with screen(client, repo.root, [read(repo), Say(f"They are exact. {SIGNAL}")]) as terminal:
        terminal.say("Why are prices stored in cents?")
        lines = terminal.lines_between("stored in cents?", "They are exact.")
    by_prompt, by_file = (line for line in lines if "memsetup" in line)
    assert by_prompt.endswith('Recalled "Store prices in cents"')
    assert by_file.endswith('Recalled "Stable API"')
    assert len(lines) <= 5
