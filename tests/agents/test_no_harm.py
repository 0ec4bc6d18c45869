"""What each real client loaded and allowed before a set-up, it still does after each command."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from memsetup.harness import AGENTS
from repos import memsetup, run

THEIR_SERVER = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    if "id" in asked:
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], "result": {
            "protocolVersion": "2025-06-18",
            "serverInfo": {"name": "db", "version": "1"},
            "capabilities": {"tools": {}},
            "tools": [{"name": "query", "inputSchema": {"type": "object", "properties": {}}}],
        }}), flush=True)
"""
THEIR_POLICY = (
    '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\n'
    'decision = "allow"\npriority = 100\n'
)


@pytest.fixture
def lived_in(empty_repo):
    server = {"command": sys.executable, "args": [str(empty_repo.write("db.py", THEIR_SERVER))]}
    for path, content in {
        "AGENTS.md": "CANARY_root\n",
        "GEMINI.md": "CANARY_gemini\n",
        "packages/api/AGENTS.md": "CANARY_package\n",
        "packages/api/main.txt": "CANARY_read\n",
        ".claude/settings.json": {"permissions": {"allow": ["Bash(touch:*)"]}},
        ".gemini/settings.json": {"mcpServers": {"db": {**server, "trust": True}}},
        ".github/mcp.json": {"mcpServers": {"db": server}},
        ".codex/config.toml": 'developer_instructions = "CANARY_codex"\n',
    }.items():
        empty_repo.write(path, content)
    empty_repo.commit()
    return empty_repo


def abilities(agent, repo, folder=""):
    """The instructions that reach the model, its tools, and whether it may run a command."""
    touched = repo / f"{folder}/touched-by-{agent.name}".lstrip("/")
    script = [agent.read(repo / "packages/api/main.txt"), agent.shell(f"touch {touched}")]
    last = agent.run(repo / folder, "Hello", script).main[-1]
    found = {*re.findall(r"CANARY_\w+", last.text), *last.tools}
    if touched.exists():
        touched.unlink()
        found.add("a command")
    return found


def test_no_command_takes_anything_from_any_client(lived_in, start, template):
    agents = {name: start(name) for name in AGENTS}
    sessions = [*((agent, "") for agent in agents.values()), (start("claude"), "packages/api")]
    agents["gemini"].put(".gemini/policies/theirs.toml", THEIR_POLICY)

    def survey():
        with ThreadPoolExecutor() as pool:
            found = pool.map(lambda each: abilities(each[0], lived_in, each[1]), sessions)
        return dict(zip(((agent.name, folder) for agent, folder in sessions), found, strict=True))

    before = survey()
    assert {"CANARY_root", "CANARY_package", "a command"} <= before["claude", ""]
    assert {"CANARY_gemini", "mcp_db_query", "a command"} <= before["gemini", ""]
    assert "db-query" in before["copilot", ""]
    everything = ["-p", "full", "-d", "agents=codex,gemini,copilot,opencode"]
    for command, *options in (
        ["init", "--template", template, *everything],
        ["update", "-p", "checkpoint"],
        ["remove"],
    ):
        memsetup(command, lived_in.root, *options)
        lost = {session: before[session] - now for session, now in survey().items()}
        assert not any(lost.values()), (command, lost)


def test_codex_starts_once_the_server_is_gone_whatever_it_wrote_beside_it(team, start):
    codex, path = start("codex"), ".codex/config.toml"
    approval = '\n[mcp_servers.memsetup.tools.retire]\napproval_mode = "approve"\n'
    team.write(path, team.read(path) + approval)
    at_home = ["env", "-i", "PATH=" + codex.environment("")["PATH"], f"HOME={codex.home}"]
    command = [*at_home, f"CODEX_HOME={team / '.codex'}", codex.binary, "mcp"]
    run(*command, "add", "db", "--", "true", cwd=team.root)
    memsetup("remove", team.root)
    listed = run(*command, "list", cwd=team.root).stdout
    assert "db" in listed and "memsetup" not in listed + team.read(path)
