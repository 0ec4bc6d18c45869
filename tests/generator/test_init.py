import json
import os
import select
import shutil
import subprocess
import sys

import pytest

from memsetup.catalog import Catalog
from memsetup.errors import SetupError
from memsetup.install.answers import checked, given_answers
from memsetup.install.entries import without_ours
from memsetup.install.plan import Plan
from memsetup.install.removal import plan_removal
from memsetup.install.scaffold import plan_update
from repos import CHECKOUT, PERSONAL, Repo, memsetup, run

THEIR_SETTINGS = {
    "future": {"number": 1e22, "text": "é\x7f"},
    "permissions": {"allow": ["Bash(ls:*)"], "deny": []},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo mine"}]}], "Later": []},
}


@pytest.fixture
def init(template):
    return lambda repo, *options, **how: memsetup(
        "init", repo.root, "--template", template, *options, **how
    )


def test_an_existing_repo_keeps_all_that_it_had_through_init_update_and_remove(
    empty_repo, init, tmp_path
):
    repo = empty_repo
    repo.write("docs/rules.md", "Mine\r\n")
    (repo / "CLAUDE.md").symlink_to("docs/rules.md")
    repo.write("config/settings.json", THEIR_SETTINGS)
    repo.write(".claude/commands/checkpoint.md", "My own command")
    (repo / ".claude/settings.json").symlink_to("../config/settings.json")
    repo.write(".claude/.gitignore", "scratch\n")
    repo.write(".mcp.json", {"mcpServers": {"memory": {"command": "mine"}}})
    repo.write(".copier-answers.yml", "_src_path: another-template\n")
    repo.commit()
    before, home = repo.files(), tmp_path / "home"
    home.mkdir()

    output = init(repo, "-p", "checkpoint", "-d", "memory_mcp=yes", env={"HOME": str(home)}).stdout
    kept = output.partition("Kept yours:")[2]
    assert ".claude/commands/checkpoint.md" in kept
    assert "/tag-core" in kept
    theirs, *ours = repo.json(".claude/settings.json")["hooks"]["Stop"]
    assert ours and [theirs] == THEIR_SETTINGS["hooks"]["Stop"]
    assert repo.git("check-ignore", ".claude/settings.local.json")
    memsetup("update", repo.root, "-p", "minimal", env={"HOME": str(home)})
    memsetup("remove", repo.root, env={"HOME": str(home)})
    assert list(home.iterdir()) == []

    after = repo.files()
    assert {path: after[path] for path in before} == before
    assert all(
        path.startswith(("_memory/", ".claude/memory-config")) for path in after.keys() - before
    )
    assert (repo / "CLAUDE.md").is_symlink()
    assert (repo / ".claude/settings.json").is_symlink()


def test_init_says_which_documents_it_found(empty_repo, init):
    assert "/memory:seed" in init(empty_repo, "-p", "full").stdout
    empty_repo.write("docs/adr/0001-use-postgres.md", "# Use Postgres\n\nIt has JSONB.\n")
    assert "Found 1 document in docs/adr to recall." in init(empty_repo).stdout


def test_a_second_claude_md_is_not_made(empty_repo, init):
    empty_repo.write(".claude/CLAUDE.md", "Mine")
    assert "only seed a new CLAUDE.md" in init(empty_repo, "-d", "core_rules=[Be kind]").stdout
    assert not (empty_repo / "CLAUDE.md").exists()


def test_a_dry_run_writes_nothing_and_a_new_folder_outside_git_works(init, tmp_path):
    repo = Repo(tmp_path / "new [é]/it's")
    assert "Would make:" in init(repo, "--dry-run").stdout
    assert not repo.root.parent.exists()
    init(repo, "-d", "share_hooks=false")
    assert not (repo / ".claude/settings.json").exists()
    memsetup("update", repo.root, "-d", "signal=OK")
    assert "with: OK" in repo.prompt().context


def test_a_set_up_works_where_git_makes_sha256_repositories(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    repo = Repo.create(tmp_path / "shop")
    memsetup("init", repo.root)
    repo.commit()
    memsetup("update", repo.root, "-d", "signal=OK")
    assert "with: OK" in repo.prompt().context


def test_init_restores_a_teammates_files_at_the_recorded_version(fork, empty_repo, tmp_path):
    memsetup("init", empty_repo.root, "--template", fork.root, "-p", "checkpoint")
    empty_repo.replace(".claude/commands/prime.md", "ten lines", "five lines")
    empty_repo.commit()
    fork.write("template/.claude/commands/newer.md", "Newer")
    fork.commit()
    clone = empty_repo.clone(tmp_path / "clone")
    memsetup("init", clone.root)
    assert clone.files() == empty_repo.files()
    assert "memsetup update" in memsetup("init", clone.root, "-p", "full", status=1).stderr


def test_init_takes_its_files_back_when_the_answers_are_lost(make_repo, init):
    repo = make_repo()
    (repo / ".copier-answers.yml").unlink()
    init(repo)
    assert repo.status() == ""


def test_a_local_trial_leaves_git_status_clean(empty_repo, init):
    empty_repo.write(".claude/settings.json", THEIR_SETTINGS)
    empty_repo.commit()
    init(empty_repo, "--local")
    assert "Never commit" in empty_repo.prompt().context
    memsetup("update", empty_repo.root, "-p", "checkpoint")
    assert (empty_repo.status(), (empty_repo / "CLAUDE.md").exists()) == ("", False)
    memsetup("remove", empty_repo.root)
    assert empty_repo.status() == ""
    assert "hooks" not in empty_repo.read(".git/info/exclude")
    init(empty_repo, "-p", "checkpoint")
    assert "?? _memory/" in empty_repo.status()
    assert "CLAUDE.local.md" not in empty_repo.status()


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (".claude/settings.json", '{"a": 1,}', "settings.json: invalid JSON"),
        (".claude/settings.local.json", '{"hooks": []}', '"hooks" must be an object'),
        (".claude/settings.json", '{"env": {}, "env": {}}', '"env" appears twice'),
        (".claude/hooks/memhooks/runtime.txt", "mine", "is not ours"),
        (".claude/rules", "a file", "rules must be a folder"),
    ],
)
def test_what_is_unsafe_is_refused_before_any_write(empty_repo, init, path, content, cause):
    empty_repo.write(path, content)
    assert cause in init(empty_repo, status=1).stderr
    assert list(empty_repo.files()) == [path]


def test_errors_in_the_users_own_config_are_mentioned(empty_repo, init):
    flat = {"type": "command", "command": "true"}
    empty_repo.write(".claude/settings.json", {"hooks": {"PreToolUse": [flat]}})
    assert "`memsetup check` shows them" in init(empty_repo).stdout
    assert empty_repo.json(".claude/settings.json")["hooks"]["PreToolUse"] == [flat]


def test_a_link_out_of_the_repo_is_not_written_through(empty_repo, init, tmp_path):
    (tmp_path / "dotfiles").mkdir()
    (empty_repo / ".claude").symlink_to(tmp_path / "dotfiles")
    assert "is a link to" in init(empty_repo, status=1).stderr
    assert empty_repo.files() == Repo(tmp_path / "dotfiles").files() == {}


def test_a_link_into_the_git_folder_is_not_written_through(empty_repo):
    (empty_repo / "CLAUDE.md").symlink_to(".git/hooks/pre-commit")
    assert "is a link to" in Plan(empty_repo.root).obstacle("CLAUDE.md")


@pytest.mark.parametrize(
    "path", [".copier-answers.yml", ".claude/settings.json", ".claude/hooks/memhooks/runtime.txt"]
)
def test_a_huge_file_is_refused_by_name(make_repo, path):
    repo = make_repo()
    os.truncate(repo / path, 5_000_000)
    for plan in (lambda: plan_update(repo.root, {}), lambda: plan_removal(repo.root)):
        with pytest.raises(SetupError, match=f"{path}: larger than the limit"):
            plan()


def test_settings_with_a_bom_tabs_and_crlf_are_merged(empty_repo, init):
    empty_repo.write(".claude/settings.json", '\ufeff{\r\n\t"model": "opus"\r\n}\r\n')
    init(empty_repo)
    text = empty_repo.read(".claude/settings.json")
    assert text.startswith('\ufeff{\r\n\t"model": "opus",\r\n\t"hooks": {\r\n\t\t"')
    merged = json.loads(text.encode())
    assert "UserPromptSubmit" in merged["hooks"]
    assert without_ours(merged, Catalog(CHECKOUT)) == {"model": "opus"}


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        ("sginal=x", "sginal: unknown key; did you mean signal?"),
        ("profile=ful", "ful: unknown profile; did you mean full?"),
        ("features=guardian,stor", "did you mean store?"),
        ("settings={retrieval: {max_injct: 3}}", "did you mean retrieval.max_inject?"),
        ("settings={retrieval: {max_inject: 99}}", "retrieval.max_inject: must be at most"),
        ("settings={extra_stores: [a]}", "is personal"),
        ("team_rules=[Tests: run them]", "Put quotes around"),
        ("share_hooks=maybe", "must be true or false"),
        ("ci=githib", "did you mean github?"),
        ("profile", "must be KEY=VALUE"),
    ],
)
def test_a_bad_answer_is_named(pair, message):
    with pytest.raises(SetupError) as refusal:
        checked(given_answers(None, [pair], None), {}, Catalog(CHECKOUT))
    assert message in str(refusal.value)


def test_a_forks_profile_is_validated(fork, empty_repo):
    fork.write("profiles/team.yaml", "features: [guardian]\nteam_rule: [Be kind]\n")
    fork.commit()
    error = memsetup(
        "init", empty_repo.root, "--template", fork.root, "-p", "team", status=1
    ).stderr
    assert "profiles/team.yaml: team_rule: unknown key; did you mean team_rules?" in error


def init_on_a_terminal(template, repos, keys):
    """Answers each question in turn, so one that is not expected makes it wait in vain."""
    ours, theirs = pytest.importorskip("pty").openpty()
    folders = [repo.root for repo in repos]
    command = [sys.executable, "-m", "memsetup", "init", *folders, "--template", template]
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as process:
        try:
            for question, answer in keys.items():
                screen = b""
                while question.encode() not in screen:
                    assert select.select([ours], [], [], 60)[0], screen
                    screen += os.read(ours, 65536)
                os.write(ours, answer.encode())
        finally:
            process.kill()
    return [repo.json(".claude/hooks/memhooks/setup.json") for repo in repos]


def test_on_a_terminal_it_asks_three_questions_once_for_all_repos(empty_repo, template, tmp_path):
    repos = [empty_repo, Repo.create(tmp_path / "blog")]
    keys = {
        "How much memory": "\x1b[B\r",
        "other agents": "codex\r",
        "more questions": "n",
        "2 set up.": "",
    }
    assert [
        (setup["project_name"], setup["profile"], list(setup["agents"]))
        for setup in init_on_a_terminal(template, repos, keys)
    ] == [("shop", "checkpoint", ["codex"]), ("blog", "checkpoint", ["codex"])]
    assert "more_questions" not in empty_repo.read(".copier-answers.yml")


def test_the_other_questions_are_behind_the_third(empty_repo, template):
    keys = {
        "How much memory": "\x1b[B\r",
        "other agents": "\r",
        "more questions": "y",
        "project's name": "\r",
        "The first rules": "\x1b\r",
        "ends each response": "!\r",
        "every clone": "n",
        "Memory MCP": "\r",
        "CI job": "\r",
        "Next:": "",
    }
    (setup,) = init_on_a_terminal(template, [empty_repo], keys)
    assert (setup["signal"], setup["share_hooks"]) == ("[✓ rules]!", False)


def test_one_repo_that_cannot_be_set_up_does_not_stop_the_others(empty_repo, init, tmp_path):
    blog = Repo.create(tmp_path / "blog")
    blog.write(".claude/rules", "a file")
    said = init(blog, empty_repo.root, status=1).stdout
    assert said.endswith(f"1 set up, 1 failed ({blog.root}).\n")
    assert "Never commit" in empty_repo.prompt().context


def test_past_sessions_make_learning_the_next_step(empty_repo, init, client):
    client.run(empty_repo.root, "Hello")
    said = init(empty_repo, "-p", "full", env={"HOME": str(client.home)}).stdout.splitlines()
    assert said[-2] == "Found 1 past session to learn from."
    assert said[-1].startswith(f"Next: run `memsetup mem learn` in {empty_repo.root}.")


def test_remove_keeps_memories_and_edits(make_repo):
    repo = make_repo("full")
    repo.write("_memory/decisions/a.json", "{}")
    repo.write(".claude/commands/prime.md", "My edit")
    repo.write(".claude/hooks/memhooks/mine.py", "")
    repo.mem("off")
    assert f"prime.md -> {PERSONAL}/removed/" in memsetup("remove", repo.root).stdout
    assert list(repo.files(f"{PERSONAL}/removed").values()) == [b"My edit"]
    assert list(repo.files(".claude")) == [
        ".claude/hooks/memhooks/mine.py",
        ".claude/memory-config.json",
    ]
    assert {
        "_memory/decisions/a.json",
        "_memory/local/MEMORY.md",
        "CLAUDE.md",
    } <= repo.files().keys()
    assert "_memory/local" not in repo.status()


def test_remove_keeps_an_ignore_file_that_hides_the_users_files(make_repo):
    repo = make_repo()
    repo.write(".claude/.gitignore", repo.read(".claude/.gitignore") + "/secrets.env\n")
    repo.write(".claude/secrets.env", "")
    memsetup("remove", repo.root)
    assert "secrets.env" not in repo.status()


def test_the_projects_ignore_patterns_do_not_hide_the_runtime(empty_repo, init):
    empty_repo.write(".gitignore", "checkpoints/\n*.json\n")
    assert "the team will not get them" in init(empty_repo, "-p", "full").stdout
    assert empty_repo.git("ls-files", "-oi", "--exclude-standard", ".claude/hooks") == ""


def test_remove_clears_a_teammates_leftover_hooks(make_repo):
    repo = make_repo("full")
    local = repo.json(".claude/settings.local.json")
    local["permissions"]["allow"].append("Bash(ls:*)")
    local["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "echo mine"})
    shutil.rmtree(repo / ".claude")
    (repo / ".copier-answers.yml").unlink()
    repo.write(".claude/settings.local.json", local)
    memsetup("remove", repo.root)
    assert repo.json(".claude/settings.local.json") == {
        "hooks": {"Stop": THEIR_SETTINGS["hooks"]["Stop"]},
        "permissions": {"allow": ["Bash(ls:*)"]},
    }


def test_help_version_and_completion_do_not_import_copier():
    for option, text in (("--help", "Examples:"), ("--version", "memsetup 0.")):
        done = run(sys.executable, "-X", "importtime", "-m", "memsetup", option)
        assert text in done.stdout
        assert "copier" not in done.stderr
    completing = {
        "_MEMSETUP_COMPLETE": "complete_bash",
        "COMP_WORDS": "memsetup up",
        "COMP_CWORD": "1",
    }
    assert memsetup(env=completing).stdout.split() == ["update"]


def test_profiles_shows_the_table(template):
    rows = memsetup("profiles", "--template", template, env={"COLUMNS": "200"}).stdout.splitlines()
    assert [row.count(" x ") for row in rows if " x " in row] == [3, 2, 2, 1, 1, 1]
