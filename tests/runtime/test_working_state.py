"""Which Working State a session gets, and that it outlives a clean and a sandbox."""

import re
import shutil

import pytest

import drafts
from memhooks.checkpoints.backup import SKELETON
from memhooks.core import files
from repos import CHECKOUT, PERSONAL, run

MEMORY = "_memory/local/MEMORY.md"


@pytest.fixture
def repo(make_repo):
    return make_repo("checkpoint")


def save(repo, session, task, **fields):
    draft = repo.draft(drafts.checkpoint(task=task, **fields))
    return repo.agent("checkpoint", "save", draft, session=session)


def start(repo, session, source="startup"):
    """The session's own task, and the others that it is told of."""
    context = repo.hook("SessionStart", session_id=session, source=source).context
    return re.findall("- Task: (.*)", context), re.findall(r'\n- "(.*)", ', context)


def test_each_session_gets_its_own_task_and_a_new_one_the_newest(repo):
    assert start(repo, "idle") == ([], [])
    save(repo, "one", "Task A")
    assert start(repo, "reader") == (["Task A"], [])
    save(repo, "two", "Task B", blockers=["Only B's"])
    assert start(repo, "one", "compact") == (["Task A"], ["Task B"])
    assert "Only B's" not in repo.hook("SessionStart", session_id="one", source="resume").context
    assert start(repo, "two", "compact") == start(repo, "new") == (["Task B"], ["Task A"])
    assert start(repo, "reader", "compact") == (["Task A"], ["Task B"])
    assert start(repo, "idle", "compact") == ([], ["Task B", "Task A"])
    assert "Task B" not in repo.agent("checkpoint", "resume", session="one").stdout


def test_the_pointer_to_another_task_works_and_makes_it_the_sessions_own(repo):
    save(repo, "one", "Task A")
    save(repo, "two", "Task B")
    context = repo.hook("SessionStart", session_id="new").context
    [command] = re.findall(r'"Task A".*`mem (.*)`', context)
    assert "Task B" not in repo.agent(*command.split(), session="new").stdout
    assert start(repo, "new", "compact") == (["Task A"], ["Task B"])


def test_the_state_has_the_decisions_and_a_pointer_only_with_a_checkpoint(repo):
    repo.write(MEMORY, "## Working State\n- Resume: /checkpoint resume\n")
    repo.prompt()
    repo.hook("SessionEnd")
    assert "- Branch: main" in repo.read(MEMORY)
    assert repo.hook("SessionStart").context == ""
    save(repo, "one", "Task A")
    context = repo.hook("SessionStart").context
    assert "- Decided: Keep prices in cents (why: No rounding)" in context
    assert "- Resume: `mem checkpoint resume 2" in context


def test_a_session_with_no_prompt_changes_nothing(repo):
    repo.prompt()
    save(repo, "s1", "Task A")
    repo.hook("SessionEnd")
    before = repo.read(MEMORY)
    repo.git("switch", "-qc", "other")
    for session, source in (("s2", "startup"), ("s1", "resume")):
        repo.hook("SessionStart", session_id=session, source=source)
        repo.hook("SessionEnd", session_id=session)
    assert repo.read(MEMORY) == before


@pytest.mark.parametrize("then", ["nothing", "the session ends", "init writes a skeleton"])
def test_memory_md_comes_back_after_a_clean_with_one_notice(repo, then):
    save(repo, "s1", "Task A")
    repo.write(MEMORY, (repo / MEMORY).read_bytes() + b"Ask Andr\xe9.\r\n")
    repo.prompt()
    repo.git("clean", "-fdxq", "_memory")
    assert not (repo / MEMORY).exists()
    if then == "the session ends":
        repo.hook("SessionEnd")
    elif then != "nothing":
        repo.write(MEMORY, SKELETON)
    reply = repo.hook("SessionStart")
    assert ("- Task: Task A" in reply.context, "is back" in reply.notice) == (True, True)
    assert (repo / MEMORY).read_bytes().endswith(b"Ask Andr\xe9.\r\n")
    assert (repo.hook("SessionStart").notice, repo.status()) == ("", "")


def test_a_save_after_a_clean_keeps_the_notes_and_an_emptied_file_stays_empty(repo):
    repo.write(MEMORY, SKELETON + "My note\n")
    repo.prompt()
    (repo / MEMORY).unlink()
    assert "is back" in save(repo, "s1", "Task A").stderr
    assert "My note" in repo.read(MEMORY)
    repo.write(MEMORY, "")
    assert (repo.prompt().notice, repo.read(MEMORY)) == ("", "")


@pytest.mark.parametrize("event", ["PostToolUse", "Stop", "SessionEnd"])
def test_a_note_from_the_last_turn_survives_a_clean(repo, event):
    repo.write(MEMORY, SKELETON + "Claude's note\n")
    call = {"tool_name": "Edit", "tool_input": {"file_path": str(repo / MEMORY)}}
    repo.hook(event, **(call if event == "PostToolUse" else {}))
    repo.git("clean", "-fdxq", "_memory")
    assert "Claude's note" in repo.hook("SessionStart").context


@pytest.mark.parametrize("was_restored", [False, True])
def test_deleting_the_only_note_deletes_it(repo, was_restored):
    repo.write(MEMORY, SKELETON + "My note\n")
    repo.prompt()
    if was_restored:
        repo.git("clean", "-fdxq", "_memory")
        assert "is back" in repo.prompt().notice
    repo.write(MEMORY, SKELETON)
    assert (repo.prompt().notice, repo.read(MEMORY)) == ("", SKELETON)


def test_a_held_lock_costs_no_hook_its_answer(repo):
    save(repo, "s1", "Task A")
    repo.write(MEMORY, repo.read(MEMORY) + "A new note\n")
    with files.Lock(str(repo / PERSONAL / ".memory.lock")):
        assert "- Task: Task A" in repo.hook("SessionStart").context
        assert "Keep in the summary" in repo.hook("PreCompact").stdout
    assert "left its work for later" in repo.errors()


def test_saving_works_where_the_git_folder_is_read_only(repo, outside_program):
    repo.configure({"checkpoints": {"suggest_after": 2}})
    save(repo, "one", "Task A")
    repo.hook("PostToolUse", session_id="two", tool_name="Edit")
    sandbox = [outside_program("bwrap"), "--dev-bind", "/", "/", "--ro-bind", *[repo / ".git"] * 2]

    def mem(*words):
        command = ("sh", ".claude/hooks/mem", "--agent", *words)
        return run(*sandbox, *command, cwd=repo.root, env={"CLAUDE_CODE_SESSION_ID": "two"}).stdout

    draft = drafts.checkpoint(task="Task B", blockers=[], resolves=["Waiting for tax rates"])
    mem("checkpoint", "save", repo.draft(draft))
    mem("summary", "save", repo.draft(drafts.summary()))
    mem("synthesis", "save", repo.draft({"themes": [{"title": "T", "points": []}], "covers": []}))
    assert mem("checkpoint", "list").count("Task") == 2
    assert "Task A" in mem("graph", "search", "cart")
    for tool, given in (("Bash", {"command": "mem checkpoint save a.json"}), ("Edit", {})):
        call = {"session_id": "two", "tool_name": tool, "tool_input": given}
        assert repo.hook("PostToolUse", **call).context == ""
    save(repo, "one", "Task C")
    assert start(repo, "two", "compact") == (["Task B"], ["Task C"])


def test_files_past_the_limit_are_named_and_hide_no_other(repo):
    save(repo, "s1", "Task A")
    for path in (f"{PERSONAL}/checkpoints/huge.md", "_memory/conversations/huge.md"):
        with repo.write(path, "").open("wb") as file:
            file.truncate(files.TEXT_LIMIT + 1)
    assert start(repo, "s1") == (["Task A"], [])
    for command in (["checkpoint", "resume"], ["recall"]):
        assert "huge.md: larger than the limit" in repo.mem(*command).stderr


def test_the_stored_sample_of_two_sessions_opens(repo):
    shutil.copytree(CHECKOUT / "tests/samples/checkpoints-2", repo / PERSONAL, dirs_exist_ok=True)
    repo.write("cart.py", "total = 1\n")
    assert start(repo, "one", "compact")[0] == ["Task A"]
    assert "- Task: Task B" in repo.read(MEMORY)
    assert repo.mem_json("checkpoint", "resume")["Key files changed since"] == "None."
    repo.write("cart.py", "total = 2\n")
    assert repo.mem_json("checkpoint", "resume")["Key files changed since"] == "cart.py"
