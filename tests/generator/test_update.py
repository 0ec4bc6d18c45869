"""Updates across two template commits, with real Copier, by both tools."""

import itertools
import shutil

import pytest
import yaml

import drafts
from repos import PERSONAL, Repo, copier, memsetup

RULES = "template/.claude/commands/tag-core.md"
LOCAL = ".claude/settings.local.json"
MINE = {"permissions": {"allow": ["Bash(ls:*)"]}}


def set_up(tool, fork, repo, *options):
    if tool == "copier":
        copier("copy", "--defaults", "--overwrite", *options, fork.root, repo.root)
    else:
        memsetup("init", repo.root, "--template", fork.root, *options)


def update(tool, repo, *options, status=0):
    if tool == "copier":
        return copier("update", "--defaults", *options, cwd=repo.root, status=status)
    return memsetup("update", repo.root, *options, status=status)


@pytest.fixture
def project(make_repo, fork):
    """A minimal set-up whose recorded source is the fork."""
    repo = make_repo()
    answers = yaml.safe_load(repo.read(".copier-answers.yml"))
    repo.replace(".copier-answers.yml", answers["_src_path"], f"git+{fork.root.as_uri()}")
    repo.commit()
    return repo


@pytest.mark.parametrize(
    ("maker", "updater", "local_file"),
    [
        ("copier", "copier", "ignored globally"),
        ("copier", "memsetup", "tracked"),
        ("memsetup", "copier", "ignored by the repo"),
        ("memsetup", "copier", "tracked"),
        ("memsetup", "memsetup", "ignored by the repo"),
    ],
)
def test_an_update_brings_the_new_and_keeps_every_edit(
    fork, empty_repo, maker, updater, local_file
):
    repo = empty_repo
    if local_file != "ignored by the repo":
        repo.write(".claude/.gitignore", "")
    if local_file == "ignored globally":
        repo.write("../global-ignore", "settings.local.json\n")
        repo.git("config", "core.excludesFile", repo / "../global-ignore")
    set_up(maker, fork, repo)
    repo.write(LOCAL, {**repo.json(LOCAL), **MINE})
    repo.write("CLAUDE.md", "My notes\r\n")
    repo.replace(".claude/commands/tag-core.md", "change nothing else", "MY EDIT")
    if local_file == "tracked":
        repo.git("add", "-f", LOCAL)
    repo.commit()
    fork.replace(RULES, "Propose CORE tags", "NEW WORDING")
    fork.replace("features.yaml", "timeout: 10", "timeout: 7")
    own_import = '{% import "jinja/answers.jinja" as answers with context %}Style'
    fork.replace("template/CLAUDE.md.jinja", "Code style", own_import)
    fork.commit()

    update(updater, repo)
    command, local = repo.read(".claude/commands/tag-core.md"), repo.json(LOCAL)
    assert ("MY EDIT" in command, "NEW WORDING" in command) == (True, True)
    assert local["permissions"] == MINE["permissions"]
    assert [group["hooks"][0]["timeout"] for group in local["hooks"]["Stop"]] == [7]
    assert repo.read("CLAUDE.md") == "My notes\r\n"
    assert fork.git("rev-parse", "--short", "HEAD") in repo.read(".copier-answers.yml")


def test_conflicts_are_named_and_never_break_the_hooks(project, fork):
    code = ".claude/hooks/memhooks/runtime.txt"
    for repo, prefix, text in ((project, "", "Mine"), (fork, "template/", "Theirs")):
        source = "src/memhooks/features/guardian/hooks.py" if prefix else code
        repo.replace(source, "This project's CORE", f"{text} CORE")
        repo.replace(prefix + ".claude/commands/tag-core.md", "Propose", text)
    fork.commit()
    before = project.files()
    assert "Would conflict" in update("memsetup", project, "--dry-run", status=1).stdout
    assert project.files() == before

    conflicts = update("memsetup", project, status=1).stdout.partition("Conflicts:")[2]
    assert code in conflicts
    assert "tag-core.md" in conflicts
    assert "Theirs CORE" in project.prompt().context
    assert "Mine CORE" in project.read(f"{code}.conflict")
    assert "<<<<<<< " in project.read(".claude/commands/tag-core.md")
    assert "Resolve the last update's conflicts" in update("memsetup", project, status=1).stderr


def test_after_plain_copier_a_conflict_in_the_runtime_is_named_and_the_hooks_run(project, fork):
    project.edit_runtime("features/guardian/hooks.py", "This project's CORE", "Mine CORE")
    project.commit()
    fork.replace("src/memhooks/features/guardian/hooks.py", "This project's CORE", "Theirs CORE")
    fork.commit()
    update("copier", project)
    notice = project.hook("SessionStart", source="startup").notice
    assert "runtime.txt has a merge conflict" in notice
    assert "Theirs CORE" in project.prompt().context


@pytest.mark.parametrize("tool", ["memsetup", "copier"])
def test_a_switch_adds_and_removes_a_feature_and_spares_the_users_files(project, fork, tool):
    paths = [".claude/commands/a.md", ".claude/commands/b.md", "_memory/x.md"]
    feature = f"  extra:\n    help: For a test\n    paths: {paths}\n"
    fork.write(
        "features.yaml",
        fork.read("features.yaml") + feature + "    hooks: [{event: Notification}]\n",
    )
    fork.replace("features.yaml", "user_files:\n", "user_files:\n  - _memory/x.md\n")
    fork.write("profiles/more.yaml", "features: [guardian, extra]\n")
    for path in paths:
        fork.write(f"template/{path}", "Ours\n")
    fork.commit()
    project.write(".claude/commands/b.md", "Taken\n")
    project.commit()

    update(tool, project, "-d", "profile=more")
    assert "Notification" in project.json(".claude/settings.json")["hooks"]
    project.write(".claude/commands/a.md", project.read(".claude/commands/a.md") + "Edited\n")
    project.commit()
    output = update(tool, project, "-d", "profile=minimal").stdout
    assert "Notification" not in project.json(LOCAL)["hooks"]
    assert not (project / ".claude/commands/a.md").exists()
    assert (project.read(".claude/commands/b.md"), project.read("_memory/x.md")) == (
        "Taken\n",
        "Ours\n",
    )
    if tool == "memsetup":
        assert "a.md -> " in output
        assert list(project.files(f"{PERSONAL}/removed").values()) == [b"Ours\nEdited\n"]


def test_every_switch_between_profiles_loses_nothing(make_repo):
    repo = make_repo("full")
    drafts.create(repo)
    drafts.create(repo, "session_summary")
    repo.agent("checkpoint", "save", repo.draft(drafts.checkpoint()))
    repo.agent("summary", "save", repo.draft(drafts.summary()))
    everything = repo.files()
    data = repo.files("_memory")
    del data["_memory/ARCHITECTURE.md"]
    tour = ["full", "minimal", "checkpoint", "full", "checkpoint", "minimal", "full"]
    assert len(set(itertools.pairwise(tour))) == 6
    for profile in tour[1:]:
        update("memsetup", repo, "-p", profile)
        assert data.items() <= repo.files("_memory").items()
        assert (
            "#### memhooks/features/store/" in repo.read(".claude/hooks/memhooks/runtime.txt")
        ) == (profile == "full")
        assert "_memory/local" not in repo.status()
    assert repo.files() == everything


def test_a_recorded_answer_that_is_now_invalid_is_refused_not_reset(project, fork):
    fork.replace("jinja/answers.jinja", "value | length > 100", "value | length > 5")
    fork.commit()
    assert "signal must be one line" in update("copier", project, status=1).stderr
    assert project.status() == ""


def test_a_recorded_profile_that_is_gone_is_refused_not_reset(project, fork):
    project.replace(".copier-answers.yml", "profile: minimal", "profile: checkpoint")
    project.commit()
    fork.git("rm", "-q", "profiles/checkpoint.yaml")
    fork.commit()
    assert "no longer has the profile checkpoint" in update("copier", project, status=1).stderr
    assert project.status() == ""


def test_a_repo_that_ignores_claude_keeps_its_files(fork, empty_repo):
    repo = empty_repo
    repo.write(".gitignore", ".claude/\n")
    set_up("memsetup", fork, repo)
    repo.replace(".claude/commands/tag-core.md", "change nothing else", "MY EDIT")
    repo.commit()
    fork.replace(RULES, "Propose CORE tags", "NEW WORDING")
    fork.commit()
    before = repo.files()
    assert "Run `memsetup update`" in update("copier", repo, status=1).stderr
    update("memsetup", repo)
    assert repo.files().keys() == before.keys()
    assert all(
        text in repo.read(".claude/commands/tag-core.md") for text in ("MY EDIT", "NEW WORDING")
    )


def test_plain_copier_refuses_while_a_session_has_seen_that_git_ignores_claude(project):
    project.hook("SessionStart", source="startup")
    project.write(".gitignore", ".claude/\n")
    project.git("rm", "-rq", "--cached", ".claude")
    project.commit()
    project.hook("SessionStart", source="startup")
    assert "Run `memsetup update`" in update("copier", project, status=1).stderr
    project.write(".gitignore", "")
    project.commit()
    project.hook("SessionStart", source="startup")
    update("copier", project)


def test_a_dirty_crlf_package_of_a_monorepo_updates(project, fork, tmp_path):
    monorepo = Repo.create(tmp_path / "mono")
    package = Repo(
        shutil.copytree(project.root, monorepo / "shop", ignore=shutil.ignore_patterns(".git"))
    )
    path = ".claude/commands/tag-core.md"
    package.write(path, package.read(path).replace("\n", "\r\n"))
    fork.replace(RULES, "Propose CORE tags", "NEW WORDING")
    fork.commit()
    update("memsetup", package)
    assert package.read(path) == fork.read(RULES).replace("\n", "\r\n")
    assert monorepo.status() == "?? shop/"
