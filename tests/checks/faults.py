"""Faults that only memsetup can judge: for each check's id, a way to break a full set-up."""

from checks.setups import ECHO, GROUP, MATTER, SETTINGS

RUNTIME = ".claude/hooks/memhooks"
LOCAL_SETTINGS = ".claude/settings.local.json"
RULES = ".claude/rules/memsetup.md"
MEMORY = "_memory/local/MEMORY.md"
FAKE_TOKEN = "ghp_" + "a1" * 18
DRAFT = {
    "category": "preference",
    "title": "Use pnpm for every package",
    "tags": ["pnpm"],
    "content": {
        "topic": "Package manager",
        "value": "Install with pnpm, never with yarn",
        "reason": "One lock file serves the whole workspace",
        "strength": "strong",
    },
}


def ids(findings):
    return sorted({finding.id for finding in findings})


def change_settings(repo, change, name=SETTINGS):
    settings = repo.json(name)
    change(settings)
    repo.write(name, settings)


def add_hook(repo, group):
    change_settings(repo, lambda settings: settings["hooks"]["Stop"].append(group))


def write_record(repo, folder="preferences", id="use-pnpm", **fields):
    times = dict.fromkeys(("created_at", "updated_at"), "2026-02-13T14:30:00Z")
    record = {"schema_version": "1.0", "id": id, **times, **DRAFT, **fields}
    return repo.write(f"_memory/{folder}/{id}.json", record)


def untag_everything(repo):
    repo.write("CLAUDE.md", "# Shop\n")
    repo.write(RULES, "Nothing is tagged.\n")


def name_two_agents_alike(repo):
    repo.write(".claude/agents/one.md", MATTER)
    repo.write(".claude/agents/two.md", MATTER)


def track_own_personal_settings(repo):
    repo.write(LOCAL_SETTINGS, {"permissions": {"allow": ["Read"]}})
    repo.git("add", "-f", LOCAL_SETTINGS)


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
    "setup-outdated": lambda repo: change_settings(
        repo, lambda setup: setup.pop("format"), f"{RUNTIME}/setup.json"
    ),
    "runtime-missing": lambda repo: (repo / RUNTIME / "runtime.txt").unlink(),
    "runtime-damaged": lambda repo: repo.write(f"{RUNTIME}/setup.json", {"features": "all"}),
    "runtime-edited": lambda repo: repo.edit_runtime("core/errors.py", "A refusal", "Ours now"),
    "launcher-crlf": lambda repo: repo.write(
        ".claude/hooks/mem", repo.read(".claude/hooks/mem").replace("\n", "\r\n")
    ),
    "answers-damaged": lambda repo: repo.replace(
        ".copier-answers.yml", "\nprofile:", "\n<<<<<<< ours\nprofile:"
    ),
    "personal-file-tracked": lambda repo: repo.git("add", "-f", ".claude/settings.local.json"),
    "local-settings-tracked": track_own_personal_settings,
    "setup-ignored": lambda repo: [
        repo.git("rm", "--cached", SETTINGS),
        repo.write(".gitignore", "settings.json\n"),
    ],
    "ignore-lines-missing": lambda repo: repo.write("Dockerfile", "FROM scratch\nCOPY . .\n"),
    "permission-missing": lambda repo: change_settings(repo, lambda all: all.pop("permissions")),
    "memory-too-long": lambda repo: repo.write(MEMORY, repo.read(MEMORY) + "- A note.\n" * 200),
    "working-state-too-long": lambda repo: repo.write(MEMORY, "## Working State\n" + "- a\n" * 16),
    "note-secret": lambda repo: repo.write("_memory/master.md", f"- Deploy with {FAKE_TOKEN}\n"),
    "record-invalid": lambda repo: write_record(repo, created_at="yesterday"),
    "record-misplaced": lambda repo: write_record(repo, folder="runbooks"),
    "record-secret": lambda repo: write_record(repo, title=f"Log in with {FAKE_TOKEN}"),
    "record-id-taken": lambda repo: [write_record(repo), write_record(repo, "local/preferences")],
    "record-duplicate": lambda repo: [write_record(repo), write_record(repo, id="use-pnpm-2")],
    "record-path-dead": lambda repo: write_record(repo, related_files=["package.json"]),
}
