"""`memsetup mem` runs the project's `mem`, and nothing else that a repository brings."""

import pytest

from repos import REMEMBERED_PYTHON, memsetup

TOUCH = "touch ran"


def test_it_passes_arguments_and_status_on_from_any_folder(make_repo, tmp_path):
    repo = make_repo(folder="it's [é]")
    inner = repo.write("src/cart.py", "").parent
    assert memsetup("mem", "core", cwd=inner).stdout == repo.mem("core").stdout
    assert memsetup("mem", "--help", cwd=inner).stdout == repo.mem("--help").stdout
    refused = repo.mem("no-such-command", status=None)
    assert memsetup("mem", "no-such-command", cwd=inner, status=refused.returncode).stderr
    assert "is not set up" in memsetup("mem", "core", cwd=tmp_path, status=1).stderr


def bring_a_python(repo):
    python = repo.write("tools/python", f"#!/bin/sh\n{TOUCH}\n")
    python.chmod(0o755)
    repo.write(REMEMBERED_PYTHON, "tools/python\n")


def edit_the_launcher(repo, more=b""):
    repo.write(".claude/hooks/mem", f"{TOUCH}\n{repo.read('.claude/hooks/mem')}".encode() + more)


def edit_at_an_unknown_version(repo):
    edit_the_launcher(repo)
    repo.replace(".copier-answers.yml", "_commit: ", "_commit: v9 #")


@pytest.mark.parametrize(
    "change",
    [
        edit_the_launcher,
        lambda repo: edit_the_launcher(repo, b"# \xff\n"),
        edit_at_an_unknown_version,
        lambda repo: repo.edit_runtime("core/errors.py", "class ", "open('ran', 'w')\nclass "),
        bring_a_python,
    ],
)
def test_code_that_is_not_the_templates_does_not_run(make_repo, change):
    repo = make_repo()
    change(repo)
    assert "was not run" in memsetup("mem", "core", cwd=repo.root, status=1).stderr
    assert not (repo / "ran").exists()
    repo.mem("core", status=None)
    assert (repo / "ran").exists()
