"""What the model writes into the memory without `mem` is held to the same masking."""

import pytest

from checks.faults import write_record
from memsetup.harness import Call
from real_programs import node_program
from repos import PERSONAL, run

VALUE = "q7Zp2Lx9Vb4Nc8Md1Kf6"
LINE = f"DB_PASSWORD={VALUE}\n"
MASTER = "_memory/master.md"
GRAPH_TOOL = "mcp__memsetup-memory__create_entities"


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def before(repo, tool, **given):
    return repo.hook("PreToolUse", tool_name=tool, tool_input=given)


@pytest.mark.parametrize(
    "path",
    [
        MASTER,
        "_memory/conversations/s1.md",
        "_memory/local/MEMORY.md",
        "docs/../_memory/master.md",
        f"{PERSONAL}/checkpoints/a.md",
        f"{PERSONAL}/graph.jsonl",
    ],
)
def test_a_write_with_a_secret_is_refused_and_one_without_is_not(repo, path):
    reply = before(repo, "Write", file_path=str(repo / path), content=LINE)
    assert reply.decision == "deny"
    assert "DB_PASSWORD" in reply.stdout
    assert VALUE not in reply.stdout
    clean = before(repo, "Write", file_path=str(repo / path), content="DB_PASSWORD is in Vault\n")
    assert clean.decision is None


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        (f"echo {LINE.strip()} >> {MASTER}", "deny"),
        (f"cd _memory && tee -a master.md <<E\n{LINE}E", "deny"),
        (f'printf "{LINE}" > "$ROOT/_memory/conversations/a.md"', "deny"),
        (f"sh .claude/hooks/mem not-secret {VALUE}", "deny"),
        ("echo abc >> .claude/not-secrets.txt", "deny"),
        ("cat .claude/not-secrets.txt 2>/dev/null", None),
        (f"grep {LINE.strip()} {MASTER}", None),
        (f"echo {LINE.strip()} > .env", None),
    ],
)
def test_shell_commands(repo, command, decision):
    assert before(repo, "Bash", command=command).decision == decision


def test_drafts_and_the_projects_own_files_may_hold_one(repo):
    draft = repo / "_memory/local/drafts/a.json"
    assert before(repo, "Write", file_path=str(draft), content=LINE).decision == "allow"
    assert (
        before(repo, "Write", file_path=str(repo / "my_memory.md"), content=LINE).decision is None
    )


def test_the_model_cannot_edit_the_false_alarms(repo):
    path = str(repo / ".claude/not-secrets.txt")
    assert before(repo, "Write", file_path=path, content="abc").decision == "deny"


def test_a_secret_that_shows_only_in_the_result_is_masked_and_older_text_is_left(repo):
    by_hand = "- token=Kf6Hg3Jq7Zp2Lx9Vb4Nc\r\n"
    repo.write(MASTER, by_hand)
    repo.write(".env", LINE)
    assert before(repo, "Write", file_path=str(repo / MASTER), content=by_hand).decision is None
    call = {"command": f"cat .env >> {MASTER}"}
    assert before(repo, "Bash", **call).decision is None
    run("sh", "-c", call["command"], cwd=repo.root)
    reply = repo.hook("PostToolUse", tool_name="Bash", tool_input=call)
    assert repo.read(MASTER) == by_hand + "DB_PASSWORD=[masked]\n"
    assert MASTER in reply.notice
    assert "masked" in reply.context


def test_a_conflicted_record_points_to_mem_resolve(repo):
    path = write_record(repo)
    assert "mem resolve" not in before(repo, "Edit", file_path=str(path)).stdout
    path.write_text("<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> main\n")
    assert "mem resolve" in before(repo, "Edit", file_path=str(path)).stdout


def test_a_record_in_a_subfolder_is_refused_too(repo):
    path = str(repo / "_memory/runbooks/ops/kafka.json")
    assert before(repo, "Write", file_path=path, content="{}").decision == "deny"


def test_claude_cannot_put_a_secret_into_the_graph_through_its_server(make_repo, client):
    repo = make_repo("checkpoint")
    graph = repo.write(f"{PERSONAL}/graph.jsonl", "")
    server = {
        "command": str(node_program("mcp-server-memory")),
        "env": {"MEMORY_FILE_PATH": str(graph)},
    }
    config = repo.write(".mcp.json", {"mcpServers": {"memsetup-memory": server}})
    calls = [
        Call(
            GRAPH_TOOL, {"entities": [{"name": "db", "entityType": "note", "observations": [text]}]}
        )
        for text in (LINE, "The password is in Vault")
    ]
    args = ["--mcp-config", str(config), "--allowedTools", GRAPH_TOOL]
    assert (
        "Nothing was written" in client.run(repo.root, "Note it", calls, args=args).main[1].latest
    )
    assert "in Vault" in graph.read_text()
    assert VALUE not in graph.read_text()
