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


def findings(capsys, since="main", strict=False):
    status = check.run([Path()], "json", strict, since)
    printed = capsys.readouterr()
    places = [(each["id"], each["file"], each["line"]) for each in json.loads(printed.out)]
    return status, places, printed


def test_a_plain_check_finds_a_name_that_has_left_the_code(repo, capsys):
    write_record(repo, title="Call `install_all` once")
    repo.commit()
    repo.write("install.py", "")
    repo.commit()
    _, [(name, file, line)], printed = findings(capsys, since="")
    assert name == "memory-outdated"
    assert "install_all" in repo.read(file).splitlines()[line - 1]
    assert "`install_all` left the code in" in printed.out


@pytest.mark.parametrize("name", ["src/a b.py", "src/größe.py"])
def test_the_teams_checks_apply_to_the_added_lines(repo, capsys, name):
    repo.git("switch", "-q", "main")
    rule = {"on": "added_text", "match": r"\bprint\(", "unless": "# debug"}
    write_record(repo, check=rule, related_files=["src/**/*.py"])
    repo.write(name, "a = 1\nprint(a)\nprint(1)\nb = 2\n")
    repo.write("src/old.py", "print('moved')\n")
    repo.commit()
    repo.git("switch", "-qC", "topic")
    repo.git("mv", "src/old.py", "src/new.py")
    repo.write("tool.py", "print('out of scope')\n")
    repo.write(name, "print(1)\na = 1\nif a:\n  print(a)\nprint(1)\nb = 2\nprint(b)  # debug\n")
    repo.commit()
    status, places, printed = findings(capsys)
    assert (status, places[0]) == (0, ("check-failed", name, 1))
    assert [place[0] for place in places[1:]] == ["memory-affected"]
    assert "`use-pnpm`" in json.loads(printed.out)[0]["cause"]
    assert findings(capsys, strict=True)[0] == 1


def test_a_mistake_does_not_span_lines_that_were_added_apart(repo, capsys):
    write_record(repo, check={"on": "added_text", "match": r"except:\s+pass"})
    repo.write("a.py", "raise\nelse:\nend\n")
    repo.commit()
    repo.git("switch", "-qC", "topic")
    repo.write("a.py", "except:\nraise\nelse:\n pass\nend\nexcept:\n pass\n")
    repo.commit()
    failed = [place for place in findings(capsys)[1] if place[0] == "check-failed"]
    assert failed == [("check-failed", "a.py", 6)]


def test_a_slow_or_faulty_check_holds_nothing_up(repo, capsys):
    repo.write("a.txt", "a" * 60 + "!\n")
    for pattern in ("(a+)+$", "("):
        write_record(repo, check={"on": "added_text", "match": pattern})
        repo.commit()
        assert "check-failed" not in [place[0] for place in findings(capsys)[1]]


def test_the_changes_own_findings_come_first(repo, capsys):
    repo.git("switch", "-q", "main")
    repo.write("zählen.py", "count_all = 1\n")
    write_record(repo, title="Use `count_all`", related_files=[f"gone{n}.py" for n in range(12)])
    repo.commit()
    repo.git("switch", "-qC", "topic")
    repo.write("zählen.py", "count = 1\n")
    repo.commit()
    _, places, _ = findings(capsys)
    assert (places[0], len(places)) == (("memory-stale", "zählen.py", 1), 13)
