"""An error or a kill in the middle of a change leaves no half of it."""

import itertools
import os
import shutil
import signal
import sys

import pytest

from memhooks.core import files
from memsetup.errors import SetupError
from memsetup.install.plan import Plan
from memsetup.install.transaction import NAME, Journal
from repos import PERSONAL, Repo, memsetup, run

KILLED = """
import os, signal, sys
from memsetup.cli import main
left, replace = int(sys.argv.pop(1)), os.replace
def until_killed(source, target):
    global left
    left -= str(target).startswith(os.getcwd())
    left or os.kill(os.getpid(), signal.SIGKILL)
    replace(source, target)
os.replace = until_killed
main()
"""


def state(repo):
    """Each file, link and folder of the working tree, with its mode."""
    paths = (path for path in repo.root.rglob("*") if ".git" not in path.parts)
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


def small_project(root, in_git=True):
    shutil.rmtree(root, ignore_errors=True)
    repo = Repo.create(root) if in_git else Repo(root)
    repo.write("kept/changed.txt", "Old")
    repo.write("emptied/tool", "Edited").chmod(0o755)
    (repo / "link").symlink_to("kept/changed.txt")
    return repo


def change(repo):
    plan = Plan(repo.root, removed=["link", "emptied/tool"], executables={"new/deep/run"})
    plan.write("kept/changed.txt", b"New")
    plan.write("new/deep/run", b"New")
    plan.save_copy("emptied/tool")
    plan.apply()


def stop_at(step, patch, stop):
    """Call `stop` before that many changes to the disk."""
    steps = itertools.count(1)
    for name in ("replace", "unlink", "chmod", "mkdir", "rmdir", "symlink"):
        real = getattr(os, name)

        def counted(*arguments, real=real, **options):
            if next(steps) == step:
                stop()
            return real(*arguments, **options)

        patch.setattr(os, name, counted)


def was_killed(step, action):
    if not (child := os.fork()):
        try:
            stop_at(step, pytest.MonkeyPatch(), lambda: os.kill(os.getpid(), signal.SIGKILL))
            action()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.parametrize("in_git", [True, False])
def test_after_a_kill_at_any_step_the_files_are_all_old_or_all_new(tmp_path, in_git):
    repo = small_project(tmp_path / "shop", in_git)
    old = state(repo)
    change(repo)
    new, seen = state(repo), []
    for step in itertools.count(1):
        small_project(repo.root, in_git)
        if not was_killed(step, lambda: change(repo)):
            break
        assert not in_git or ".tmp" not in repo.status()
        # The clearing-up can be killed too.
        was_killed(step % 9 + 1, Journal(repo.root).settle)
        Journal(repo.root).settle()
        assert state(repo) in (old, new), step
        assert b"Edited" in [file.read_bytes() for file in repo.root.rglob("tool")]
        seen.append(state(repo) == new)
    assert min(seen.count(True), seen.count(False)) >= 2


def test_a_kill_never_leaves_a_script_that_cannot_run(empty_repo):
    plan = Plan(empty_repo.root, executables={"run"})
    plan.write("run", b"New")
    script = empty_repo / "run"
    for step in itertools.count(1):
        script.unlink(missing_ok=True)
        if not was_killed(step, plan.apply):
            break
        Journal(empty_repo.root).settle()
        assert script.exists() == os.access(script, os.X_OK)
    assert os.access(script, os.X_OK)


def test_an_error_restores_every_file_at_once(tmp_path, monkeypatch):
    repo = small_project(tmp_path / "shop")
    old, remove = state(repo), files.remove

    def fail_at_the_last_file(path):
        if path == str(repo / "emptied/tool"):
            assert repo.read("kept/changed.txt") == "New"
            raise OSError("No space left on device")
        remove(path)

    monkeypatch.setattr(files, "remove", fail_at_the_last_file)
    with pytest.raises(OSError, match="No space"):
        change(repo)
    assert state(repo) == old
    assert not Journal(repo.root).is_open()


def test_a_removed_script_that_is_restored_still_runs(tmp_path):
    repo = small_project(tmp_path / "shop")
    old = state(repo)
    changes = {repo / "emptied/tool": None, repo / "kept/changed.txt/below": b"New"}
    with pytest.raises(OSError, match="kept"):
        Journal(repo.root).apply(changes, executables=())
    assert state(repo) == old


def test_a_killed_update_is_reported_and_a_rerun_equals_an_unbroken_run(make_repo):
    whole, broken = make_repo(folder="a/shop"), make_repo(folder="b/shop")
    memsetup("update", whole.root, "--profile", "full")
    arguments = ["update", "--profile", "full"]
    run(sys.executable, "-c", KILLED, "17", *arguments, cwd=broken.root, status=-signal.SIGKILL)
    assert broken.status() not in ("", whole.status())
    assert ".tmp" not in broken.status()
    said = memsetup("status", "--check", cwd=broken.root, status=1).stdout
    assert "incomplete" in said
    assert "was interrupted" in said
    assert "undone first" in memsetup(*arguments, cwd=broken.root).stdout
    assert broken.files() == whole.files()
    assert broken.status() == whole.status()


def test_a_journal_of_version_0_2_is_undone_but_for_a_file_edited_since(empty_repo, sample):
    for path in ("made.txt", "changed.txt"):
        empty_repo.write(path, "New")
    empty_repo.write("edited.txt", "Mine")
    empty_repo.write(f"{PERSONAL}/{NAME}", sample("unfinished.json"))
    with pytest.raises(SetupError, match="without --dry-run"):
        Journal(empty_repo.root).settle(dry_run=True)
    Journal(empty_repo.root).settle()
    assert empty_repo.files() == {"changed.txt": b"Old", "edited.txt": b"Mine"}


@pytest.mark.parametrize("path", ["../made.txt", ".git/made.txt"])
def test_a_journal_in_the_working_tree_cannot_reach_out_of_it(tmp_path, sample, path):
    repo = Repo(tmp_path / "shop")
    repo.write(NAME, sample("unfinished.json").replace("made.txt", path))
    with pytest.raises(SetupError, match="outside the project"):
        Journal(repo.root).settle()
