"""What the log keeps of a session, and finding it again."""

import os
import shutil
import time

import pytest

import drafts
from drafts import line, said, tool_call
from logged_session import Session, handover
from repos import CHECKOUT, PERSONAL, Repo

LOG = f"{PERSONAL}/session-log"
SAMPLES = CHECKOUT / "tests/samples"


@pytest.fixture
def repo(make_repo, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return make_repo("checkpoint")


def found(repo, *arguments):
    return [row["id"] for row in repo.mem_json("sessions", *arguments)]


def test_an_entry_is_current_after_each_turn_masked_and_small(repo):
    session = Session(repo, "one").turn(f"Rotate the key TOKEN={drafts.TOKEN}", edits=["key.py"])
    assert repo.mem_json("sessions")[0]["files"] == ["key.py"]
    session.append(line("user", "Now generate the table " + "word " * 20_000))
    repo.write("table.sql", "")
    session.append(tool_call("Bash", {"command": "make"}))
    session.append(tool_call("Edit", {"file_path": str(repo / "no.py")}, failed=True))
    session.stop("Generated. " * 2000)
    session.turn("commit it", f"Committed {drafts.TOKEN}.", commit="Rotate the key")
    session.append(line("user", "The keys were rotated.", isCompactSummary=True))
    session.end()
    [row] = repo.mem_json("sessions")
    assert (row["branch"], row["client"], row["files"]) == (
        "main",
        "claude",
        ["key.py", "table.sql"],
    )
    assert row["commits"][-1] == repo.git("log", "-1", "--format=%h %s")
    assert (row["last_prompt"], row["last_reply"]) == ("commit it", "Committed [masked].")
    assert (row["summary"], repo.errors()) == ("The keys were rotated.", "")
    stored = repo.files(LOG).values()
    assert all(len(text) < 2000 and drafts.TOKEN.encode() not in text for text in stored)


def test_a_script_and_a_session_that_did_nothing_leave_no_entry(repo):
    script = Session(repo, "script", env={"CLAUDE_CODE_SESSION_ATTENDED": "0"})
    script.turn("Rename the order fields", edits=["a.py"]).end()
    Session(repo, "idle").turn("hi", "Hello.").turn("/model sonnet-with-a-long-name").end()
    assert repo.mem("sessions").stdout == "No session was found.\n"


def test_what_a_hook_asked_for_is_not_the_last_reply(repo):
    session = Session(repo, "one").turn("Rename the order fields", "Renamed.", ["a.py"])
    session.append(tool_call("Read", {"file_path": "draft"}) + said("Saved a record."))
    session.stop("Saved a record.", stop_hook_active=True)
    session.end()
    assert repo.mem_json("sessions")[0]["last_reply"] == "Renamed."


def test_entries_are_listed_newest_first_and_filtered(repo):
    Session(repo, "one").turn("Rename the order fields", edits=["src/orders.py"])
    repo.git("switch", "-qc", "tax")
    Session(repo, "two").turn("Add the tax rates for Ohio", edits=["src2/tax.py"])
    week_ago = time.time() - 7 * 86400
    entry = repo.json(f"{LOG}/one.json")
    repo.write(f"{LOG}/one.json", {**entry, "started": week_ago, "ended": week_ago})
    repo.write(f"{LOG}/damaged.json", "{")
    day, weekday = (time.strftime(form, time.localtime(week_ago)) for form in ("%Y-%m-%d", "%A"))
    assert found(repo) == ["two", "one"]
    assert found(repo, "--since", "yesterday") == found(repo, "--branch", "tax") == ["two"]
    assert found(repo, "--since", weekday, "--until", day) == ["one"]
    assert (
        found(repo, "--file", "./src/") == found(repo, "--file", repo / "src/orders.py") == ["one"]
    )
    assert found(repo, f"What did we do last {weekday}?") == ["one"]
    assert f"{day} " in repo.mem("sessions").stdout
    assert "soon is no day" in repo.mem("sessions", "--since", "soon", status=1).stderr


def test_words_find_what_was_said_also_before_the_log(repo, tmp_path):
    reason = f"UNION ALL scans both tables, so I dropped it. Key {drafts.TOKEN}"
    session = Session(repo, "one")
    session.append(
        line("user", "Make the report faster", cwd=str(repo.root)) + said(f"{'Hm. ' * 200}{reason}")
    )
    session.turn("Now rename the order fields", "Renamed 验证用户身份.", ["a.py"])
    other = Session(repo, "two")
    other.append(tool_call("Bash", {"command": "cat"}, "drop UNION ALL"))
    other.turn("Call the small installer", edits=["b.py"])
    Session(repo, "asking").turn("Why did we drop UNION ALL?")
    shown = repo.agent("sessions", "Why did we drop UNION ALL?", session="asking").stdout
    assert (shown.count("claude, "), "claude, one)" in shown) == (1, True)
    assert "UNION ALL scans both tables, so I dropped it. Key [masked]" in shown
    assert found(repo, "用户") == ["one"]
    session.path.unlink()
    assert (found(repo, "scans"), found(repo, "ORDER", "fields")) == ([], ["one"])

    for name, folder in (("early", repo.root), ("foreign", tmp_path)):
        where = {"cwd": str(folder), "timestamp": "2026-01-06T12:00:00Z"}
        text = line("user", "Why is the café closed?", **where)
        Repo(tmp_path).write(f"home/.claude/projects/any/{name}.jsonl", text)
    assert found(repo, "CAFE", "--until", "2026-01-08") == ["early"]
    assert "café" in repo.mem("transcript", "early").stdout


@pytest.mark.parametrize(("days", "kept"), [(365, ["new"]), (0, ["new", "old"])])
def test_an_entry_is_kept_for_as_long_as_the_setting_says(repo, days, kept):
    repo.configure({"sessions.keep_days": days})
    Session(repo, "old").turn("Rename the order fields")
    os.utime(repo / LOG / "old.json", (0, 0))
    Session(repo, "new").turn("Add the tax rates for Ohio")
    assert found(repo) == kept


@pytest.mark.parametrize("first", ["a start", "mem gc"])
def test_automatic_summaries_move_into_the_log_whole_and_for_good(make_repo, repo, first):
    repo, sample = make_repo("full", "full"), Repo(SAMPLES / "summaries-2")
    repo.configure({"sessions.keep_days": 1, "delete.archive_retired": False})
    repo.configure({**repo.json(".claude/memory-config.json"), "delete.grace_period_days": 0})
    shutil.copytree(sample.root, repo / PERSONAL, dirs_exist_ok=True)
    repo.hook("SessionStart") if first == "a start" else repo.mem("gc")
    for path in (repo / LOG).glob("*.json"):
        os.utime(path, (0, 0))
    Session(repo, "new").turn("Add the tax rates for Ohio")
    stored = {record["id"]: record for record in map(sample.json, sample.files())}
    [by_hand] = repo.mem_json("list", "--status", "all")
    assert stored.pop(by_hand["id"])["title"] == "Written by hand"
    rows = repo.mem_json("sessions")
    assert {row["id"]: row["record"] for row in rows if row["record"]} == stored
    assert "Rename the order fields" in repo.mem("sessions", "--file", "0.py").stdout
    assert "order" not in repo.prompt("Rename the order fields").context


def test_the_stored_sample_of_the_log_opens(repo):
    shutil.copytree(SAMPLES / "session-log-3", repo / LOG)
    [row], stored = repo.mem_json("sessions"), repo.json(f"{LOG}/one.json")
    assert all(row[name] == stored[name] for name in ("asked", "files", "commits", "next_steps"))
    repo.git("switch", "-qc", "export")
    assert "- Next: Add JSON; Write tests" in handover(repo)
