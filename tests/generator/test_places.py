"""Sessions that start away from the set-up's folder, with the real client."""

import pytest

from repos import Repo, memsetup
from steps import bash

CORE = "This project's CORE rules:"
LOCAL = ".claude/settings.local.json"


def assert_served_once(client, folder, **options):
    """The rules arrive once, and `mem` runs with no approval."""
    run = client.run(folder, "Go", [bash("mem config")], **options)
    assert run.main[0].text.count(CORE) == 1
    assert run.main[0].text.count("`mem --help` lists its commands") == 1
    assert run.denials == []
    assert "guardian.interval" in run.main[1].latest


def test_a_worktree_where_git_ignores_claude(empty_repo, template, client):
    repo = empty_repo
    repo.write(".gitignore", ".claude/\n")
    memsetup("init", repo.root, "--template", template, "-p", "checkpoint")
    repo.commit()
    assert_served_once(client, repo.root)
    assert_served_once(client, repo.root, args=["-w", "ignored"])
    assert (repo / ".claude/worktrees/ignored/CLAUDE.md").exists()

    assert "without --branch" in memsetup("update", repo.root, "--branch", "b", status=1).stderr
    repo.write(".gitignore", ".claude/worktrees/\n")
    repo.commit()
    assert_served_once(client, repo.root, args=["-w", "shared"])
    assert "Committed" in memsetup("update", repo.root, "--branch", "b").stdout
    assert "ignored_by_git" not in repo.git("show", "b:.copier-answers.yml")


def test_a_submodule(make_repo, client, tmp_path):
    repo, library = make_repo("checkpoint"), Repo.create(tmp_path / "library")
    library.write("src/a.txt", "")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor/lib")
    repo.commit()
    assert "vendor/lib" in memsetup("status", repo.root).stdout
    assert "sessions that start in the submodule vendor/lib" in memsetup("init", repo.root).stdout
    assert "vendor/lib" not in memsetup("status", repo.root).stdout
    assert repo.status() == ""
    assert_served_once(client, repo / "vendor/lib/src")
    memsetup("remove", repo.root)
    assert not (repo / "vendor/lib/.claude").exists()


@pytest.fixture
def mono(template, tmp_path):
    repo = Repo.create(tmp_path / "mono")
    repo.write(LOCAL, '{"model": "opus"}')
    for name, profile in (("api", "checkpoint"), ("web", "minimal")):
        answers = ["-p", profile, "-d", "ci=github", "-d", f"core_rules=[Rule of {name}.]"]
        memsetup("init", repo / f"packages/{name}", "--template", template, *answers)
        repo.write(f"packages/{name}/src/a.txt", "")
    repo.commit()
    return repo


def test_packages_of_a_monorepo_are_served_from_the_git_root(mono, client):
    jobs = [f".github/workflows/memsetup-packages--{name}.yml" for name in ("api", "web")]
    assert [path for path in mono.files() if ".github" in path] == jobs
    assert '"./packages/api"' in mono.read(jobs[0])
    assert LOCAL not in mono.git("ls-files")
    assert "missing" not in mono.hook("SessionStart", start=mono / "packages/api").notice
    for folder in ("packages/api", "packages/api/src"):
        assert_served_once(client, mono / folder)
    [request] = client.run(mono / "packages/web/src", "Go").main
    assert "Rule of web." in request.latest
    assert "Rule of api." not in request.text

    mono.write(jobs[1], mono.read(jobs[1]) + "      - run: echo Ours\n")
    memsetup("update", mono / "packages/web", "-d", "signal=OK")
    assert "echo Ours" in mono.read(jobs[1])
    assert "Saved your edits" not in memsetup("remove", mono / "packages/api").stdout
    assert "Bash(mem:*)" not in mono.read(LOCAL)
    assert "UserPromptSubmit" in mono.json(LOCAL)["hooks"]
    assert f"{jobs[1]} -> " in memsetup("remove", mono / "packages/web").stdout
    assert mono.read(LOCAL) == '{"model": "opus"}'
    assert not (mono / ".github").exists()
