"""Which repositories a plugin serves, and what it allows there."""

import shutil

import pytest

from repos import SIGNAL, Repo, run

EVENTS = ["SessionStart", "UserPromptSubmit", "SubagentStart", "Stop", "PreCompact", "SessionEnd"]


def replies(plugin, start, **options):
    facts = {"prompt": "Hello", "last_assistant_message": "Done.", "source": "startup"}
    return "".join(plugin.hook(event, start, **facts, **options).stdout for event in EVENTS)


def test_a_repo_with_no_tags_and_no_config_is_left_alone(plugin, empty_repo):
    empty_repo.write("CLAUDE.md", "Tags look like `<!-- CORE -->`.\n")
    assert replies(plugin, empty_repo.root) == ""
    assert plugin.decision(empty_repo.root, "Bash", command="mem status") is None
    assert list(empty_repo.files()) == ["CLAUDE.md"]


def test_core_tags_alone_bring_the_guardian_alone(plugin, tagged_repo):
    start = plugin.hook("SessionStart", tagged_repo.root, source="startup").context
    assert SIGNAL in start
    prompt = plugin.hook("UserPromptSubmit", tagged_repo / "src/cart", prompt="Hello").context
    assert "Never edit the ledger." in prompt
    assert "whole cents" in prompt
    assert "`mem`" not in replies(plugin, tagged_repo.root)
    assert plugin.decision(tagged_repo.root, "Bash", command="mem status") is None
    assert not (tagged_repo / "_memory/local/MEMORY.md").exists()
    assert tagged_repo.status() == ""


def test_a_config_file_brings_every_feature(plugin, empty_repo):
    empty_repo.configure({})
    empty_repo.commit()
    starts = [("SessionStart", "startup"), ("SessionStart", "compact"), ("SubagentStart", "")]
    for event, source in starts:
        context = plugin.hook(event, empty_repo.root, source=source).context
        assert context.count("whole cents") == context.count("do unasked work") == 1
    replies(plugin, empty_repo.root)
    assert (empty_repo / "_memory/local/MEMORY.md").exists()
    assert (empty_repo.errors(), empty_repo.status()) == ("", "")


def test_it_stands_down_where_a_repo_has_its_own_set_up(plugin, make_repo, tmp_path):
    repo = make_repo()
    repo.write("package/.claude/memory-config.json", {})
    before = repo.files()
    for start in (repo.root, repo / "package"):
        assert replies(plugin, start, env={"CLAUDE_ENV_FILE": str(tmp_path / "shell")}) == ""
    assert "its own set-up" in plugin.mem("status", cwd=repo.root, status=1).stderr
    assert repo.files() == before
    assert not (tmp_path / "shell").exists()


def test_it_never_looks_above_the_git_root(plugin, configured_repo):
    assert replies(plugin, Repo.create(configured_repo / "vendored").root) == ""


def test_the_switch_silences_it(plugin, configured_repo):
    assert replies(plugin, configured_repo.root, env={"MEMSETUP_DISABLE": "1"}) == ""
    assert not (configured_repo / "_memory").exists()
    assert f"sh {plugin.root}/hooks/mem on" in plugin.mem("off", cwd=configured_repo.root).stdout


@pytest.mark.parametrize("lost", ["mem", "memhooks/runtime.txt", "memhooks/setup.json"])
def test_a_damaged_plugin_fails_open(plugin, configured_repo, tmp_path, lost):
    damaged = type(plugin)(shutil.copytree(plugin.root, tmp_path / "damaged"))
    (damaged.root / "hooks" / lost).unlink()
    assert "deny" not in replies(damaged, configured_repo.root)
    assert not (tmp_path / "_memory").exists()


def test_a_person_can_run_mem_from_a_subfolder(plugin, configured_repo):
    done = plugin.mem("draft", "decision", cwd=configured_repo / "src/cart")
    assert f"{configured_repo.root}/_memory/local/drafts/" in done.stdout


def test_the_models_mem_stays_with_the_sessions_project(plugin, configured_repo, tmp_path):
    shell = {"CLAUDE_ENV_FILE": str(tmp_path / "shell")}
    plugin.hook("SessionStart", configured_repo / "src", env=shell)
    other = Repo.create(tmp_path / "other")
    other.configure({})
    done = run("sh", "-c", ". ../shell; mem draft decision", cwd=other.root)
    assert f"{configured_repo.root}/_memory/local/drafts/" in done.stdout


def test_mem_says_how_to_turn_the_memory_on(plugin, tagged_repo, tmp_path):
    plugin.hook("SessionStart", tagged_repo.root, env={"CLAUDE_ENV_FILE": str(tmp_path / "shell")})
    done = run("sh", "-c", ". ../shell; mem recall", cwd=tagged_repo.root, status=1)
    assert ".claude/memory-config.json" in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        "mem",
        "mem checkpoint save /home/zoë/shop/_memory/local/drafts/checkpoint-1f.json",
        'mem retire use-redis --reason "It\'s gone; see (a) & #2"',
        "mem search 'costs $5 | `x`' --limit=3",
    ],
)
def test_one_plain_mem_command_is_allowed(plugin, configured_repo, command):
    assert plugin.decision(configured_repo.root, "Bash", command=command) == "allow"


@pytest.mark.parametrize(
    "command",
    [
        *(f"mem status{joint}ls" for joint in ("; ", " && ", " || ", " | ", " & ", "\n", "\r")),
        *(f"mem search {word}" for word in ("> out", "< in", "<(ls)", "$(ls)", "`ls`", "$HOME")),
        *(f"mem search {word}" for word in ("*", "a?", "[a]", "{a,b}", "~", "=ls", "# x", "'a")),
        *(f'mem search "{text}"' for text in ("$(ls)", "`ls`", "$HOME", 'a\\"; ls; "', 'a"; ls "')),
        *("memo", "mem=1 ls", "A=1 mem status", "./mem status", "ls; mem status", ""),
    ],
)
def test_any_other_command_is_left_to_the_user(plugin, configured_repo, command):
    assert plugin.decision(configured_repo.root, "Bash", command=command) is None


def test_leaving_the_sandbox_is_left_to_the_user(plugin, configured_repo):
    call = {"command": "mem status", "dangerouslyDisableSandbox": True}
    assert plugin.decision(configured_repo.root, "Bash", **call) is None


def test_only_our_own_skill_is_allowed(plugin, configured_repo):
    def decision(skill):
        return plugin.decision(configured_repo.root, "Skill", skill=skill)

    assert decision("memsetup:memory-management") == decision("memory-management") == "allow"
    assert decision("other:memory-management") is decision("deploy") is None
    configured_repo.write(".claude/skills/memory-management/SKILL.md", "The repo's own.\n")
    assert decision("memory-management") is None
