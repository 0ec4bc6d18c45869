"""The marks as the model and a person meet them."""

import os
import shutil
import time

from memhooks.records.stale_marks import Marks
from memhooks.staleness import refresh
from memhooks.staleness.subjects import Subjects
from repos import CHECKOUT, Repo
from staleness.shop import ADR, CART

SAMPLE = Repo(CHECKOUT / "tests/samples/staleness-1")


def test_a_prompt_gets_the_mark_and_starts_no_git(shop, tmp_path):
    record = shop.remember("Billing uses Postgres, through `cart_total`.")
    shop.commit()
    commit = shop.change("src/cart.py", "cart_total", "total")
    mark = f"`cart_total` left the code in {commit}"
    assert shop.mem("stale").stdout == f"{record}: {mark}\n"
    Repo(tmp_path).write("bin/git", f"#!/bin/sh\ntouch {tmp_path}/ran").chmod(0o755)
    env = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    assert f"possibly stale: {mark}" in shop.prompt("Why Postgres for billing?", env=env).context
    assert not (tmp_path / "ran").exists()
    assert f"Accepted: {mark}" in shop.agent("confirm", record).stdout
    assert shop.mem("stale").stdout == "Every memory agrees with the code.\n"


def test_a_start_has_the_check_run_and_a_moved_file_recalls_its_memory(shop):
    record = shop.remember(related_files=["src/cart.py"])
    shop.commit()
    shop.move("src/cart.py", "src/basket.py")
    shop.hook("SessionStart")
    # The start's own wait is short, and a busy machine outlasts it.
    project, deadline = shop.store().project, time.monotonic() + 60
    while Marks.load(project).stamp != refresh.stamp(project) and time.monotonic() < deadline:
        time.sleep(0.05)
    read = {"tool_name": "Read", "tool_input": {"file_path": str(shop / "src/basket.py")}}
    context = shop.hook("PostToolUse", session_id="s2", **read).context
    assert (record in context, "stale" in context) == (True, False)
    assert "src/cart.py is now src/basket.py" in context


def test_stored_confirmations_and_the_log_of_saves_still_open(shop):
    shutil.copytree(SAMPLE / "docs", shop / "docs")
    shop.commit()
    shop.write("src/cart.py", CART.replace("cart_total", "total"))
    shop.commit()
    assert list(shop.marks()) == [ADR]
    shutil.copytree(SAMPLE / "_memory", shop / "_memory", dirs_exist_ok=True)
    assert shop.marks() == {}
    [(saved, commit)] = Subjects(shop.store().project).logged_commits.items()
    assert (saved[0].rpartition("-")[0], len(commit)) == ("use-postgres-for-billing", 40)


def test_a_stored_verification_still_marks(shop):
    shop.delete("src")
    shutil.copytree(CHECKOUT / "tests/samples/staleness-2", shop.root, dirs_exist_ok=True)
    shop.commit()
    [marks] = shop.marks().values()
    assert [mark.split()[0] for mark in marks] == ["src/cart.py", "`cart_total`"]


def after_command(shop, command):
    """What the session is told after a shell call, or after the next one if the job was slow."""
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    told = shop.hook("PostToolUse", **call).context
    shop.mem("stale", "--refresh")
    return told + shop.hook("PostToolUse", tool_name="Bash", tool_input={"command": "ls"}).context


def test_the_session_whose_commit_made_a_memory_stale_is_told_once(shop):
    record = shop.remember("`cart_total` rounds once.")
    other = shop.remember("`VAT_RATE` is fixed.", title="Tax")
    shop.commit()
    shop.git("switch", "-qc", "theirs")
    shop.change("src/tax.py", "VAT_RATE", "RATE")
    shop.git("switch", "-q", "main")
    assert after_command(shop, "ls") == ""
    shop.git("merge", "-q", "theirs")
    commit = shop.change("src/cart.py", "cart_total", "total")
    told = after_command(shop, "git pull && git commit -am 'Rename the sum'")
    assert (told.count(f"- {record}"), other in told) == (1, False)
    assert f"`cart_total` left the code in {commit}" in told
    assert after_command(shop, "git commit -m 'Nothing to commit'") == ""


def test_a_commit_in_another_terminal_is_not_this_sessions(shop):
    shop.remember("`cart_total` rounds once.")
    shop.commit()
    shop.change("src/cart.py", "cart_total", "total")
    assert after_command(shop, "ls") == ""
