"""MCP servers"""

from collections.abc import Iterator

from memsetup.checks.readers.repo import Repo
from memsetup.checks.readers.schema import load_schema, violations
from memsetup.checks.readers.shell import script_of
from memsetup.checks.registry import Problem, check

_MCP_FILE = ".mcp.json"


@check("mcp-type", "error")
def mcp_type(repo: Repo) -> Iterator[Problem]:
    """Under `mcpServers`, give each server a `command` with strings for `args` and `env`, or a
    `type` and a `url`. Claude Code skips any other."""
    if file := repo.json(_MCP_FILE):
        yield from violations(file, load_schema("mcp"))


@check("mcp-script-missing", "error")
def mcp_script_missing(repo: Repo) -> Iterator[Problem]:
    """Add the server's script, or correct its path."""
    file = repo.json(_MCP_FILE)
    if not file:
        return
    for name in file.members("mcpServers"):
        server = ("mcpServers", name)
        words = [file.get(*server, "command"), *file.items(*server, "args")]
        script = script_of([str(word) for word in words])
        # npx takes a package's name, which may well end in .js.
        if script and "/" in script.name and words[0] != "npx" and repo.lacks(script.name):
            yield Problem(*file.at(*server), repo.absence(script.name))


@check("mcp-file-misplaced", "warning")
def mcp_file_misplaced(repo: Repo) -> Iterator[Problem]:
    """Move it to `.mcp.json` in the project's root, unless you pass it with `--mcp-config`."""
    for name in (".claude/.mcp.json", ".claude/mcp.json"):
        if repo.has(name) and not repo.has(_MCP_FILE):
            yield Problem(name, 1, "Claude Code does not look for servers here.")
