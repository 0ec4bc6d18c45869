"""A team's profile reaches all its repos, and each keeps its own edits."""

import os
import select
import shutil
import subprocess
import sys

import pytest

from repos import Repo, memsetup

RULES = ".claude/rules/memsetup.md"
COMMAND = ".claude/commands/tag-core.md"
RULE = "Money is counted in whole cents."


def edit(repo):
    repo.replace(COMMAND, "Read this project's", f"In {repo.root.name}, read the")
    repo.replace("CLAUDE.md", "## Code style", f"## Code style of {repo.root.name}")
    repo.commit()


def assert_reached(repo):
    context = repo.prompt().context
    assert RULE in context
    assert f"Code style of {repo.root.name}" in context
    assert f"In {repo.root.name}, read the" in repo.read(COMMAND)


def test_through_a_file_of_answers(make_repo, tmp_path):
    repos = [make_repo(folder=name) for name in ("shop", "blog")]
    for repo in repos:
        edit(repo)
    (tmp_path / "notes").mkdir()
    (tmp_path / "team.yml").write_text(
        f"profile: custom\nfeatures: [checkpoints, guardian]\nteam_rules: [{RULE}]\n"
        "settings: {checkpoints: {suggest_after: 40}}\n"
    )
    fleet = ["notes", "shop", "blog", "--data-file", "team.yml"]
    assert (
        "team_rules differs" in memsetup("status", *fleet, "--check", cwd=tmp_path, status=1).stdout
    )

    done = memsetup("update", *fleet, cwd=tmp_path, status=1)

    assert [line[:5] for line in done.stderr.splitlines()] == ["[1/3]", "[2/3]", "[3/3]"]
    assert "notes is not set up" in done.stdout
    assert done.stdout.endswith("2 updated, 1 failed (notes).\n")
    for repo in repos:
        assert_reached(repo)
        assert repo.mem_json("config")["checkpoints.suggest_after"]["value"] == 40
    memsetup("status", *fleet, "--check", cwd=tmp_path)


def test_a_terminal_shows_progress_before_the_first_repo_is_done(tmp_path):
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "memsetup", "update", "shop", "blog"]
    screen = b""
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=theirs, env={**os.environ, "TERM": "xterm"}
    ):
        while screen.count(b"failed") < 2:
            assert select.select([ours], [], [], 60)[0], screen
            screen += os.read(ours, 65536)
    assert screen.index(b"0/2") < screen.index(b"failed")


def test_through_a_profile_in_a_fork_and_back(fork, empty_repo, tmp_path):
    fork.write("profiles/acme.yaml", "features: [guardian]\nteam_rules:\n  - Use tabs.\n")
    fork.commit()
    memsetup("init", empty_repo.root, "--template", fork.root, "--profile", "acme")
    repos = [empty_repo, Repo(shutil.copytree(empty_repo.root, tmp_path / "blog"))]
    for repo in repos:
        edit(repo)
    fork.replace("profiles/acme.yaml", "Use tabs.", RULE)
    fork.commit()
    memsetup("status", "shop", "blog", "--check", cwd=tmp_path, status=1)

    assert memsetup("update", "shop", "blog", cwd=tmp_path).stdout.endswith("2 updated.\n")

    for repo in repos:
        assert_reached(repo)
        assert "Use tabs." not in repo.read(RULES)
    memsetup("status", "shop", "blog", "--check", cwd=tmp_path)

    empty_repo.git("revert", "--no-edit", empty_repo.commit())
    assert "Use tabs." in empty_repo.prompt().context
    memsetup("status", "shop", "--check", cwd=tmp_path, status=1)
