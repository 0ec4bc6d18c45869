"""Faults that only memsetup can judge: for each check's id, a way to break a full set-up."""

from checks.setups import ECHO, GROUP, MATTER, SETTINGS

RUNTIME = ".claude/hooks/memhooks"
RULES = ".claude/rules/memsetup.md"


def ids(findings):
    return sorted({finding.id for finding in findings})


def change_settings(repo, change, name=SETTINGS):
    settings = repo.json(name)
    change(settings)
    repo.write(name, settings)


def add_hook(repo, group):
    change_settings(repo, lambda settings: settings["hooks"]["Stop"].append(group))


def untag_everything(repo):
    repo.write("CLAUDE.md", "# Shop\n")
    repo.write(RULES, "Nothing is tagged.\n")


def name_two_agents_alike(repo):
    repo.write(".claude/agents/one.md", MATTER)
    repo.write(".claude/agents/two.md", MATTER)


FAULTS = {
    "hook-key-ignored": lambda repo: add_hook(repo, {"timeout": 5, **GROUP}),
    "mcp-script-missing": lambda repo: repo.write(
        ".mcp.json", {"mcpServers": {"notes": {"command": "node", "args": ["tools/notes.js"]}}}
    ),
    "agent-name-taken": name_two_agents_alike,
    "skill-undescribed": lambda repo: repo.write(".claude/skills/deploy/SKILL.md", "Deploy.\n"),
    "core-tag-unpaired": lambda repo: repo.replace("CLAUDE.md", "<!-- /CORE -->", ""),
    "core-empty": untag_everything,
    "core-too-long": lambda repo: repo.replace(
        "CLAUDE.md", "<!-- /CORE -->", "- One more rule.\n" * 600 + "<!-- /CORE -->"
    ),
    "signal-untagged": lambda repo: repo.replace(RULES, "<!-- CORE -->\n## Memory Signal", ""),
    "config-value": lambda repo: repo.configure({"retrieval": {"max_inject": "many"}}),
    "config-key": lambda repo: repo.configure({"retrieval": {"max_injects": 3}}),
    "feature-unwired": lambda repo: change_settings(repo, lambda all: all["hooks"].pop("Stop")),
    "feature-wired-twice": lambda repo: add_hook(
        repo, {"hooks": [ECHO | {"command": 'cd "$CLAUDE_PROJECT_DIR"; sh .claude/hooks/mem hook'}]}
    ),
    "feature-silenced": lambda repo: change_settings(
        repo, lambda settings: settings.update(env={"MEMSETUP_DISABLE": "1"})
    ),
    "runtime-missing": lambda repo: (repo / RUNTIME / "dispatch.py").unlink(),
    "runtime-damaged": lambda repo: repo.write(f"{RUNTIME}/setup.json", {"features": "all"}),
    "runtime-edited": lambda repo: repo.write(f"{RUNTIME}/errors.py", "# Ours now.\n"),
    "launcher-crlf": lambda repo: repo.write(
        ".claude/hooks/mem", repo.read(".claude/hooks/mem").replace("\n", "\r\n")
    ),
    "answers-damaged": lambda repo: repo.replace(
        ".copier-answers.yml", "\nprofile:", "\n<<<<<<< ours\nprofile:"
    ),
    "personal-file-tracked": lambda repo: repo.git("add", "-f", ".claude/settings.local.json"),
}
