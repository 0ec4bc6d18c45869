"""The one wrapper of git."""

import pytest

from memhooks.core import files
from memhooks.core.git import Git, GitError


def test_the_variables_of_a_git_hook_do_not_redirect_a_call(make_repo, monkeypatch):
    repo, other = make_repo("minimal"), make_repo("minimal", "other")
    other.write("more.txt", "More")
    other.commit()
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.root / ".git/index"))
    monkeypatch.setenv("GIT_GLOB_PATHSPECS", "1")
    assert Git(str(repo.root)).modified() == []


def test_the_branch_and_each_tip_are_gits_own_answers(empty_repo):
    repo, git = empty_repo, Git(str(empty_repo.root))
    assert (git.branch(), git.tip()) == ("main", "")
    first = repo.commit()
    repo.git("switch", "-qc", "fix/é")
    second = repo.commit()
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/heads/main")
    for _ in ("loose", "packed"):
        assert (git.branch(), git.tip()) == ("fix/é", second)
        assert (git.tip("refs/remotes/origin/HEAD"), git.tip("refs/heads/gone")) == (first, "")
        repo.git("pack-refs", "--all")
    repo.git("switch", "-q", "--detach", first)
    assert (git.branch(), git.tip()) == ("(detached)", first)


def test_in_a_hook_all_calls_share_one_deadline(empty_repo, monkeypatch):
    monkeypatch.setattr(files, "_deadline", 0.0)
    with pytest.raises(GitError, match="no answer"):
        Git(str(empty_repo.root), timeout=None).run("-c", "alias.slow=!sleep 2", "slow")
