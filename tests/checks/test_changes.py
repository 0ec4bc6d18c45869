import json
from pathlib import Path

import pytest

from checks.faults import write_record
from memsetup.commands import check


@pytest.fixture
def repo(make_repo, monkeypatch):
    repo = make_repo("full")
    repo.write("install.py", "def install_all():\n    pass\n")
    write_record(repo, related_files=["install.py"])
    repo.commit()
    repo.git("switch", "-qc", "topic")
    monkeypatch.chdir(repo.root)
    return repo


def test_a_change_to_a_cited_file_is_a_notice_there_and_never_fails(repo, capsys):
    repo.write("install.py", repo.read("install.py") + "# More.\n")
    repo.commit()
    assert check.run([Path()], "github", True, "main") == 0
    annotation, total = capsys.readouterr().out.splitlines()
    assert annotation.startswith("::notice file=install.py,line=1,title=memory-affected::")
    assert "`use-pnpm`" in annotation
    assert total == "0 errors, 0 warnings, 1 notice."


def test_a_stale_memory_fails_only_when_strict(repo, capsys):
    repo.git("rm", "-q", "install.py")
    commit = repo.commit()
    repo.configure({"check": {"ignore": ["record-path-dead"]}})
    assert check.run([Path()], "gitlab", False, "main") == 0
    printed = capsys.readouterr()
    [issue] = json.loads(printed.out)
    assert (issue["check_name"], issue["severity"]) == ("memory-stale", "minor")
    assert issue["location"] == {"path": "_memory/preferences/use-pnpm.json", "lines": {"begin": 1}}
    assert f"install.py was deleted in {commit[:10]}" in issue["description"]
    assert "[memory-stale]" in printed.err
    assert check.run([Path()], "text", True, "main") == 1
    assert check.run([Path()], "text", True, "") == 0


def test_a_shallow_clone_says_what_it_needs(repo, tmp_path, capsys):
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "clone")
    assert check.run([tmp_path / "clone"], "text", False, "origin/main") == 0
    assert "git fetch --unshallow" in (out := capsys.readouterr().out)
    assert "[since-unavailable]" in out
