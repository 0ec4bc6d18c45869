"""`memsetup update --branch`."""

import shutil
from contextlib import contextmanager

import pytest

from repos import Repo, memsetup

RULES = ".claude/rules/memsetup.md"
CHANGE = ["-d", "signal=OK"]
CHANGED = {
    ".copier-answers.yml",
    RULES,
    ".claude/hooks/memhooks/manifest.json",
    ".claude/hooks/memhooks/setup.json",
}


def update(repo, *arguments, **options):
    return memsetup("update", repo.root, "--branch", "memory", *arguments, **options)


def state(repo):
    """All that the user has in the checkout."""
    questions = (["diff", "--cached"], ["branch", "--show-current"], ["worktree", "list"])
    return [repo.files(), *(repo.git(*question) for question in questions)]


def committed(repo, revision="memory"):
    return set(repo.git("show", "--name-only", "--no-renames", "--format=", revision).splitlines())


def start_other_work(repo):
    repo.write("staged.txt", "Staged.\n")
    repo.git("add", "staged.txt")
    repo.write("untracked.txt", "Untracked.\n")
    repo.replace("CLAUDE.md", "Code style", "Unfinished")


def test_the_commit_holds_the_update_alone_and_the_checkout_stays(make_repo):
    repo = make_repo()
    repo.write(".gitignore", "master.md\n")
    repo.commit()
    start_other_work(repo)
    repo.replace(RULES, "say so at once", "unfinished")
    before = state(repo)

    assert "on memory." in update(repo, "--profile", "checkpoint").stdout

    assert state(repo) == before
    assert repo.git("rev-parse", "memory^") == repo.git("rev-parse", "HEAD")
    paths = committed(repo)
    assert {*CHANGED, ".claude/settings.json", ".claude/commands/checkpoint.md"} <= paths
    assert not [path for path in paths if "local" in path or path.endswith("master.md")]
    assert not paths & {"staged.txt", "untracked.txt"}
    assert "nfinished" not in repo.git("show", "memory")


def test_a_merged_branch_starts_again_and_removals_are_committed(make_repo):
    repo = make_repo("checkpoint")
    repo.git("branch", "memory")
    repo.write(".claude/commands/recall.md", "Our own words.\n")
    head = repo.commit()
    done = update(repo, "--profile", "minimal")
    assert "edits to .claude/commands/recall.md are now only in git's history" in done.stdout
    assert repo.git("rev-parse", "memory^") == head
    assert repo.git("ls-tree", "--name-only", "memory", ".claude/commands/").endswith("tag-core.md")
    assert ".claude/commands/recall.md" in committed(repo)


def test_packages_of_a_monorepo_get_a_commit_each(make_repo, tmp_path):
    package, mono = make_repo(), Repo.create(tmp_path / "mono")
    for name in ("api", "web"):
        shutil.copytree(package.root, mono / name, ignore=shutil.ignore_patterns(".git"))
    mono.commit()
    memsetup("update", "api", "web", "--branch", "memory", *CHANGE, cwd=mono.root)
    assert committed(mono, "memory^") == {f"api/{path}" for path in CHANGED}
    assert committed(mono) == {f"web/{path}" for path in CHANGED}
    assert mono.status() == ""


def test_the_current_branch_moves_unless_that_overwrites_local_work(make_repo):
    repo = make_repo()
    repo.git("switch", "-q", "-c", "memory")
    start_other_work(repo)
    status = repo.status()
    update(repo, *CHANGE)
    assert committed(repo) == CHANGED
    assert "with: OK" in repo.read(RULES)
    assert repo.status() == status

    repo.replace(RULES, "say so at once", "unfinished")
    before = state(repo)
    assert RULES in update(repo, "-d", "signal=Fine", status=1).stderr
    assert state(repo) == before


@contextmanager
def leaving_no_trace(repo):
    before = state(repo)
    yield
    assert state(repo) == before
    assert repo.git("branch", "--list", "memory") == ""


def test_with_nothing_to_change_there_is_no_branch(make_repo):
    repo = make_repo()
    (repo / ".claude/settings.local.json").unlink()  # The update makes it, but it is personal.
    with leaving_no_trace(repo):
        assert update(repo).stdout.startswith("Nothing to change.")


def test_a_dry_run_and_a_conflict_commit_nothing(make_repo, tmp_path):
    shop, blog = (make_repo(folder=name) for name in ("shop", "blog"))
    blog.replace(RULES, "End every response", "Close each answer")
    blog.commit()
    options = ["--branch", "memory", "--dry-run", *CHANGE]
    with leaving_no_trace(shop), leaving_no_trace(blog):
        said = memsetup("update", "shop", "blog", *options, cwd=tmp_path, status=1).stdout
    assert "Would commit on memory." in said
    assert f"{RULES}\n  Nothing was committed." in said
    assert said.endswith("1 to update, 1 in conflict (blog).\n")


def test_the_repos_own_commit_hook_may_refuse(make_repo):
    repo = make_repo()
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\necho Not on Fridays; exit 1\n").chmod(0o755)
    with leaving_no_trace(repo):
        assert "Not on Fridays" in update(repo, *CHANGE, status=1).stderr


def test_a_set_up_that_git_does_not_hold_is_refused(make_repo):
    repo = make_repo()
    repo.git("rm", "-q", "--cached", ".copier-answers.yml")
    repo.git("commit", "-q", "-m", "Untrack")
    assert "Commit the set-up first" in update(repo, status=1).stderr
    shutil.rmtree(repo / ".git")
    assert "not in a git repository" in update(repo, status=1).stderr
    repo.git("init", "-q")
    repo.write(".copier-answers.yml", repo.read(".copier-answers.yml") + "local: true\n")
    repo.commit()
    assert "without --branch" in update(repo, status=1).stderr


@pytest.mark.parametrize("name", ["", "two words", "-f", "HEAD"])
def test_a_bad_name_is_refused_at_once(tmp_path, name):
    done = memsetup("update", "a", "b", f"--branch={name}", cwd=tmp_path, status=1)
    assert "git does not allow that name" in done.stderr
