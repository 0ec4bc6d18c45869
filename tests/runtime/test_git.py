"""The one wrapper of git."""

from memhooks.core.git import Git


def test_the_variables_of_a_git_hook_do_not_redirect_a_call(make_repo, monkeypatch):
    repo, other = make_repo("minimal"), make_repo("minimal", "other")
    other.write("more.txt", "More")
    other.commit()
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.root / ".git/index"))
    monkeypatch.setenv("GIT_GLOB_PATHSPECS", "1")
    assert Git(str(repo.root)).modified() == []
