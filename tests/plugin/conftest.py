"""Fixtures: plugins written once a run, and repositories that have no set-up."""

import json

import pytest

from repos import HookReply, memsetup, run

TEAM_RULE = "Money is counted in whole cents."


class Plugin:
    """A written plugin, called as the client calls it."""

    def __init__(self, root):
        self.root = root
        self.args = ["--plugin-dir", str(root)]

    def hook(self, event, start, env=None, **payload):
        hooks = json.loads((self.root / "hooks/hooks.json").read_bytes())["hooks"]
        command = hooks["SessionStart"][0]["hooks"][0]["command"]
        payload = {"session_id": "s1", "cwd": str(start), "hook_event_name": event, **payload}
        env = {
            "CLAUDE_PROJECT_DIR": str(start),
            "CLAUDE_PLUGIN_ROOT": str(self.root),
            **(env or {}),
        }
        done = run("/bin/sh", "-c", command, cwd=start, env=env, stdin=json.dumps(payload))
        return HookReply(done.stdout)

    def decision(self, start, tool, **tool_input):
        return self.hook("PreToolUse", start, tool_name=tool, tool_input=tool_input).decision

    def mem(self, *arguments, **options):
        return run("sh", self.root / "hooks/mem", *arguments, **options)


@pytest.fixture(scope="session")
def plugin(once, template):
    with once("plugin") as (folder, is_new):
        out = folder / "the team's plugin"
        if is_new:
            rules = f"team_rules=[{TEAM_RULE}]"
            memsetup("plugin", out, "--profile", "full", "--template", template, "-d", rules)
    return Plugin(out)


@pytest.fixture
def tagged_repo(empty_repo):
    empty_repo.write("CLAUDE.md", "# Shop\n<!-- CORE -->\nNever edit the ledger.\n<!-- /CORE -->\n")
    empty_repo.write("src/cart/cart.py", "")
    empty_repo.commit()
    return empty_repo


@pytest.fixture
def configured_repo(tagged_repo):
    tagged_repo.configure({})
    tagged_repo.commit()
    return tagged_repo
