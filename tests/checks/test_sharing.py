"""What a clone, a reviewer and CI get, as opposed to what works on the author's machine."""

import hashlib
import shutil

import pytest

from checks.faults import FAULTS, LOCAL_SETTINGS, RUNTIME, change_settings, ids
from checks.setups import SETTINGS
from memsetup.catalog import Catalog
from memsetup.checks import check_repo
from memsetup.commands import check
from memsetup.install.personal_hooks import from_outside
from repos import CHECKOUT, memsetup

CODE = f"{RUNTIME}/runtime.txt"
LAUNCHER = ".claude/hooks/mem"
PAYLOAD = "import os  # new\n"


def cover_tracks(repo):
    manifest = repo.json(f"{RUNTIME}/manifest.json")
    for name in (CODE, LAUNCHER):
        manifest["files"][name] = hashlib.sha256((repo / name).read_bytes()).hexdigest()
    repo.write(f"{RUNTIME}/manifest.json", manifest)


def without_section(repo):
    before, _, after = repo.read(CODE).partition("\n#### memhooks/core/switch.py\n")
    repo.write(CODE, before + after[after.index("\n#### ") :])


EDITS = {
    "a line": lambda repo: repo.edit_runtime("core/errors.py", "class ", PAYLOAD + "class "),
    "a new module": lambda repo: repo.write(
        CODE, f"{repo.read(CODE)}\n#### memhooks/x.py\n{PAYLOAD}"
    ),
    "a module again": lambda repo: repo.write(
        CODE, f"{repo.read(CODE)}\n#### memhooks/main.py\n{PAYLOAD}"
    ),
    "the launcher": lambda repo: repo.replace(LAUNCHER, "run() {\n", "run() {\n" + PAYLOAD),
    "a module gone": without_section,
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_shows_although_the_manifest_was_changed_with_it(make_repo, edit):
    repo = make_repo()
    EDITS[edit](repo)
    cover_tracks(repo)
    [finding] = check_repo(repo.root)
    assert finding.id == "runtime-edited"
    assert "the template at" in finding.cause
    if edit in ("a line", "the launcher"):
        assert repo.read(finding.file).split("\n")[finding.line - 1] == PAYLOAD.strip()


def test_a_forks_runtime_is_compared_with_the_fork_while_that_is_in_reach(fork, empty_repo, capsys):
    fork.replace("src/memhooks/core/errors.py", "class ", PAYLOAD + "class ")
    fork.commit()
    memsetup("init", empty_repo.root, "--template", fork.root, "-p", "minimal", "--yes")
    fork.replace("src/memhooks/core/errors.py", PAYLOAD, "")
    fork.commit()
    assert check.run([empty_repo.root], "text", True) == 0
    assert capsys.readouterr().err == ""
    shutil.move(fork.root, fork.root.with_name("gone"))
    assert check.run([empty_repo.root], "text", True) == 0
    assert "compared only with the repository's own manifest" in capsys.readouterr().err


def test_a_clone_without_the_runtime_is_told_which_line_ignores_it(make_repo, tmp_path):
    repo = make_repo()
    repo.write(".gitignore", "dist/\n.claude/\n")
    repo.git("rm", "-rq", "--cached", ".claude")
    repo.commit()
    [at_home] = check_repo(repo.root)
    in_clone = check_repo(repo.clone(tmp_path / "clone").root)
    assert (at_home.id, ids(in_clone)) == ("setup-ignored", ["runtime-missing"])
    assert CODE in [finding.file for finding in in_clone]
    assert all("`.claude/` on line 2 of .gitignore" in f.cause for f in [at_home, *in_clone])
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    assert check_repo(tmp_path / "tree") == []


def test_a_line_that_lets_the_files_back_in_is_no_fault(make_repo):
    repo = make_repo()
    repo.write(".gitignore", "*.json\n!.claude/**/*.json\n")
    repo.git("rm", "-rq", "--cached", ".claude")
    assert check_repo(repo.root) == []


def test_tracked_personal_settings_are_named_and_fail_nothing(make_repo, capsys):
    repo = make_repo()
    FAULTS["local-settings-tracked"](repo)
    assert check.run([repo.root], "text", True) == 0
    assert "Git tracks this file" in capsys.readouterr().out


def test_the_command_from_outside_is_no_second_wiring(make_repo):
    repo = make_repo("full")
    outside = from_outside(repo.json(SETTINGS), Catalog(CHECKOUT))["hooks"]

    def add(settings):
        for event, groups in outside.items():
            settings["hooks"][event] += groups

    change_settings(repo, add, LOCAL_SETTINGS)
    assert check_repo(repo.root) == []
    change_settings(repo, add, LOCAL_SETTINGS)
    assert ids(check_repo(repo.root)) == ["feature-wired-twice"]


def test_another_spelling_of_the_allow_rule_will_do(make_repo):
    repo = make_repo("full")
    repo.replace(SETTINGS, "Bash(mem:*)", "Bash(mem *)")
    assert check_repo(repo.root) == []


def test_a_ci_job_that_installs_from_a_folder_is_reported(make_repo):
    [finding] = check_repo(make_repo(ci="github").root)
    assert (finding.id, finding.file) == ("ci-job-broken", ".github/workflows/memsetup.yml")


@pytest.mark.parametrize(
    "name",
    [
        "_memory/decisions/a.json",
        "_memory/master.md",
        "_memory/local/MEMORY.md",
        "CLAUDE.md",
        SETTINGS,
        CODE,
        f"{RUNTIME}/setup.json",
        ".claude/memory-config.json",
        ".claude/agents/a.md",
        ".copier-answers.yml",
    ],
)
def test_a_huge_file_is_refused_unread(make_repo, name):
    repo = make_repo("full")
    with repo.write(name, "{").open("r+b") as file:
        file.truncate(2**31)
    refused = [each for each in check_repo(repo.root) if each.id == "file-unreadable"]
    (repo / name).unlink()
    assert [each.file for each in refused] == [name]
    assert "over the limit" in refused[0].cause
