"""The model's `mem` is pre-approved, so it must be safe whatever it is given."""

import os
import signal
import subprocess
import sys
import time

import pytest

import drafts
import wine
from repos import CHECKOUT, run


@pytest.fixture
def repo(make_repo):
    quoted = "b" if wine.PYTHON or os.name == "nt" else '"b"'  # Windows allows no " in a name.
    return make_repo("full", folder=f"it's $(a) {quoted}/shop")


def test_the_help_opens_with_the_everyday_commands_and_has_only_the_set_ups_own(make_repo):
    first, *others = make_repo("full").mem("--help").stdout.split("\n\n")[2:]
    assert first.startswith("Everyday:\n    search ")
    assert "\n    review " in first and " draft " not in first
    assert any("\n    draft " in group for group in others)
    small = make_repo(folder="small")
    assert "Everyday" not in small.mem("--help").stdout
    assert small.mem("config", "--help").stdout.startswith("usage: mem config")


def test_the_function_is_the_agents_mem(repo, tmp_path):
    file = tmp_path / "environment"
    repo.hook("SessionStart", env={"CLAUDE_ENV_FILE": str(file)})
    repo.hook("SessionStart", source="compact", env={"CLAUDE_ENV_FILE": str(file)})
    assert file.read_text().count("mem()") == 1
    file.write_bytes(file.read_bytes().replace(b"'Z:/", b"'/"))  # Our sh is outside Wine.
    assert "Never commit" in run("sh", "-c", f'. "{file}"; mem core', cwd="/").stdout
    assert "is for people" in run("sh", "-c", f'. "{file}"; mem off', status=1).stderr


@pytest.mark.parametrize(
    "words", ["hook", "gc", "off", "on", "-- gc", "--json gc", "--agent gc", "g"]
)
def test_the_agent_cannot_run_what_is_for_people(repo, words):
    before = repo.files()
    assert repo.agent(*words.split(), status=None).returncode in (1, 2)
    assert repo.files() == before


def test_the_agent_reads_only_drafts(repo):
    outside = repo.write("record.json", drafts.record())
    link = repo.draft({}).with_name("link.json")
    link.symlink_to(outside)
    for path in (outside, link, "_memory/local/drafts/../../../record.json"):
        assert "a draft must be in" in repo.agent("create", path, status=1).stderr
    repo.mem("create", outside)
    assert outside.exists()


@pytest.mark.parametrize(
    ("link", "words", "draft"),
    [
        ("_memory/decisions", "create", drafts.record()),
        ("_memory/conversations", "summary save", drafts.summary()),
    ],
)
def test_no_write_follows_a_link_out_of_the_memory(repo, tmp_path, link, words, draft):
    (tmp_path / "outside").mkdir()
    (repo / link).symlink_to(tmp_path / "outside")
    assert "leads out of _memory" in repo.agent(*words.split(), repo.draft(draft), status=1).stderr
    assert list((tmp_path / "outside").iterdir()) == []


def test_no_read_follows_a_link_out_of_the_memory(repo):
    secret = repo.write("private.txt", "Not for the model")
    for name in ("_memory/master.md", "_memory/local/MEMORY.md"):
        (repo / name).unlink()
        (repo / name).symlink_to(secret)
    assert "Not for the model" not in repo.hook("SessionStart").stdout
    assert "Not for the model" not in repo.agent("recall", status=1).stdout
    assert repo.agent("show", "../../.claude/settings", status=1).stdout == ""


@pytest.mark.parametrize(
    ("tool", "path", "decision"),
    [
        ("Write", "_memory/local/drafts/a.json", "allow"),
        ("Read", "_memory/master.md", "allow"),
        ("Write", "_memory/master.md", None),
        ("Write", "_memory/local/drafts/../../../a.json", None),
        ("Write", "_memory/local/drafts-2/a.json", None),
        ("Read", "_memory/../CLAUDE.md", None),
        ("Read", "other/_memory/a", None),
    ],
)
def test_only_drafts_and_reading_the_memory_are_allowed(repo, tool, path, decision):
    reply = repo.hook("PreToolUse", tool_name=tool, tool_input={"file_path": str(repo / path)})
    assert reply.decision == decision


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": 1,}', "invalid JSON"),
        ("[]", "must hold a JSON object"),
        ("{}".encode("utf-16"), "not UTF-8"),
        (" " * 300_000, "larger than the limit of 256,000 bytes"),
        ('{"a":' * 900 + "1" + "}" * 900, "draft.json: "),
    ],
    ids=["comma", "list", "utf16", "large", "deep"],
)
def test_a_bad_draft_is_named_and_kept(repo, content, cause):
    draft = repo.draft(content)
    error = repo.agent("checkpoint", "save", draft, status=1).stderr
    assert error.startswith("mem: ")
    assert cause in error
    assert draft.exists()


def test_the_personal_folder_hides_itself_again(repo):
    (repo / "_memory/local/.gitignore").unlink()
    repo.hook("SessionStart")
    assert repo.status() == ""


def test_a_kill_during_a_write_leaves_the_old_file_or_the_new(tmp_path):
    file = tmp_path / "file"
    writer = (
        "import sys; from memhooks.core.files import write_text\n"
        "while True:\n for c in 'ab': write_text(sys.argv[1], c * 2_000_000); print(flush=True)"
    )
    for attempt in range(8):
        command = [sys.executable, "-c", writer, file]
        runtime = CHECKOUT / "src"
        with subprocess.Popen(command, cwd=runtime, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            time.sleep(attempt / 1000)
            process.send_signal(signal.SIGKILL)
        assert file.read_text() in ("a" * 2_000_000, "b" * 2_000_000)
