"""Setting up and removing cost the user no file, no line, no link and no mode."""

import pytest

from memhooks.core import files
from memsetup.commands import remove
from memsetup.errors import SetupError
from memsetup.install import ignore_lines
from memsetup.install.plan import Plan
from memsetup.install.transaction import NAME
from repos import PERSONAL, Repo


def apply_write(repo, path, content):
    plan = Plan(repo.root)
    plan.write(path, content)
    plan.apply()


def remove_with_a_copy(repo, path):
    plan = Plan(repo.root, removed=[path])
    plan.save_copy(path)
    plan.apply()
    return plan.saved[path]


def test_a_change_does_not_replace_the_journal_of_one_that_was_killed(empty_repo):
    journal = empty_repo.write(f"{PERSONAL}/{NAME}", "[]")
    with pytest.raises(SetupError, match="was interrupted"):
        apply_write(empty_repo, "new.txt", b"New")
    assert (journal.read_text(), empty_repo.files()) == ("[]", {})


def test_two_edits_of_one_file_on_one_day_each_keep_their_copy(empty_repo):
    copies = []
    for edit in ("First", "Second"):
        empty_repo.write("tool", edit)
        copies.append(remove_with_a_copy(empty_repo, "tool"))
    assert list(map(empty_repo.read, copies)) == ["First", "Second"]


def test_a_copy_saved_outside_git_stays_out_of_a_later_repository(tmp_path):
    repo = Repo(tmp_path)
    repo.write("tool", "Edited")
    assert repo.read(remove_with_a_copy(repo, "tool")) == "Edited"
    repo.git("init", "-q")
    assert repo.status() == ""


def test_removal_clears_no_cache_behind_a_link(make_repo, tmp_path):
    repo = make_repo()
    theirs = Repo(tmp_path).write("elsewhere/cache/photo.jpg", "Theirs")
    (repo / "_memory").mkdir(exist_ok=True)
    (repo / "_memory/local").symlink_to(tmp_path / "elsewhere")
    remove.run(repo.root, dry_run=False)
    assert theirs.read_text() == "Theirs"


def test_removal_empties_linked_settings_and_keeps_the_link(make_repo):
    repo = make_repo()
    link = repo / ".claude/settings.json"
    link.rename(repo / "settings.json")
    link.symlink_to("../settings.json")
    remove.run(repo.root, dry_run=False)
    assert (link.is_symlink(), repo.json("settings.json")) == (True, {})


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_added_ignore_lines_spare_an_unended_last_line_and_share_its_line_ends(empty_repo, newline):
    empty_repo.write(".dockerignore", f"build{newline}.env")
    plan = Plan(empty_repo.root)
    ignore_lines.add_missing(plan)
    plan.apply()
    lines = empty_repo.read(".dockerignore").split(newline)
    assert lines[:3] == ["build", ".env", ignore_lines.HEADING]
    assert "**/_memory/local" in lines


def test_a_file_that_only_its_owner_may_read_stays_so_when_it_is_rewritten(empty_repo):
    file = empty_repo.write(".claude/settings.local.json", {})
    file.chmod(0o600)
    mode = file.stat().st_mode
    files.write_text(str(file), "New")
    assert (file.read_text(), file.stat().st_mode) == ("New", mode)
