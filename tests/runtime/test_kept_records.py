"""What people have written stays as it is, whatever the command and whatever the clock says."""

import json
import re
import shutil
import time

import pytest

import drafts
from drafts import service
from memhooks.core.errors import MemError
from memhooks.core.project import Project
from memhooks.features.store.service import StoreService
from memhooks.records import upkeep
from memhooks.records.saving import REVERSAL
from memhooks.records.store import Store
from memhooks.text.wording import DAY, seconds_of, timestamp
from repos import CHECKOUT, Repo, run

FILE = "_memory/decisions/by-hand.json"
THEN = "2026-01-01T00:00:00Z"


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def by_hand(*arguments, **fields):
    times = {"created_at": THEN, "updated_at": THEN}
    return {
        "schema_version": "1.0",
        "id": "by-hand",
        **times,
        **drafts.record(*arguments, **fields),
    }


def test_no_command_rewrites_what_it_was_not_asked_to_change(repo):
    content = {"context": f"Café: {drafts.TOKEN}", "status": "Accepted"}
    data = by_hand(content=content, tags=["Shop"], confidence=None, mine={"a": [1.0]})
    text = "\ufeff" + json.dumps(data, indent="\t").replace("\n", "\r\n")
    repo.write(FILE, text)
    for verb in ("archive", "restore", "retire", "restore"):
        service(repo).move("by-hand", verb)
    service(repo).update("by-hand", {**service(repo).show("by-hand"), "title": "New"})
    repo.mem("confirm", "by-hand")
    lost = [line for line in text.split("\r\n") if line.rstrip(",") not in repo.read(FILE)]
    assert [line.split('"')[1] for line in lost] == ["updated_at", "title"]
    assert "\n" not in repo.read(FILE).replace("\r\n", "")


def test_the_history_keeps_what_came_and_went_in_a_long_list(repo):
    reasons = [f"Reason number {number} is a good one." for number in range(40)]
    repo.write(FILE, by_hand(content={"rationale": reasons, "consequences": None}))
    repo.commit()
    changed = service(repo).update("by-hand", {"content": {"rationale": [*reasons[1:], "New."]}})
    [change] = changed["changes"]
    assert (change["old_value"], change["new_value"]) == (reasons[:1], ["New."])
    assert '"consequences": null' in repo.read(FILE)


def test_each_kind_of_save_says_what_it_masked(repo):
    draft = drafts.record(title=f"Key {drafts.TOKEN}", content={"rationale": ["a", drafts.TOKEN]})
    done = repo.mem("create", repo.draft(draft))
    record_id = done.stdout.strip()
    assert re.fullmatch("key-[0-9a-f]{6}", record_id)
    assert re.search(r"in title \(.+\); content.rationale\[1\] \(.*not-secret", done.stderr)
    mem = service(repo)
    mem.update(record_id, {"title": "Key"}, summary=drafts.TOKEN)
    mem.move(record_id, "retire", drafts.TOKEN)
    assert [re.search(r"masked, in the (\w+)", told)[1] for told in mem.warnings] == [
        "summary",
        "reason",
    ]
    assert drafts.TOKEN not in repo.read(f"_memory/decisions/{record_id}.json")


@pytest.mark.parametrize(
    ("fields", "end"),
    [
        ({"content": {"expires": "2026-03-01"}}, "2026-03-02T00:00:00Z"),
        ({"content": {"expires": "2026-03-01 12:00+02:00"}}, "2026-03-01T10:00:00Z"),
        ({"expires_at": "2026-02-01T08:00:00Z"}, "2026-02-01T08:00:00Z"),
        ({}, "2026-04-11T00:00:00Z"),
    ],
)
def test_a_record_expires_on_the_minute(repo, monkeypatch, fields, end):
    repo.configure({"categories": {"constraint": {"retention_days": 100}}})
    repo.write("_memory/constraints/by-hand.json", by_hand("constraint", **fields))
    for offset, expired in ((-60, []), (60, ["by-hand"])):
        monkeypatch.setattr(time, "time", lambda offset=offset: seconds_of(end) + offset)
        assert service(repo).collect_garbage()["expired"] == expired


def test_a_clock_that_is_ahead_loses_no_capture(repo, monkeypatch):
    store, now, gmtime = Store(Project(str(repo.root))), time.time(), time.gmtime
    marks = {"unreviewed": True, "fact": "abc", "expires_at": timestamp(now + 30 * DAY)}
    repo.write(f"{store.folder('decision', private=True)}/by-hand.json", by_hand(**marks))
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: now + 60 * DAY)
        patch.setattr(time, "gmtime", lambda seconds=None: gmtime(seconds or time.time()))
        for _ in range(2):
            upkeep.expire_personal(store)
            upkeep.collect_garbage(store)
        assert store.find("by-hand").status == "retired"
    repo.hook("SessionStart", source="startup")
    restored = store.find("by-hand")
    assert (restored.status, restored.values(marks)) == ("active", marks)


def test_times_are_read_as_people_and_tools_write_them(repo):
    forms = ["2026-12-01 10:00:00Z", "2026-12-01T10:00:00+0000", "2026-12-01t10:00z"]
    forms += [
        "2026-12-01T12:00:00.123456789+02",
        "2026-12-01 05:00:00 -05:00",
        "2026-12-01 10:00 UTC",
    ]
    for form in forms:
        repo.write(FILE, by_hand(updated_at=form))
        [record] = Store(Project(str(repo.root))).records()
        assert timestamp(record.seconds("updated_at")) == "2026-12-01T10:00:00Z"


def test_a_reader_that_leaves_early_gets_no_error(repo):
    for number in range(300):
        record = by_hand(id=f"r{number}", title="x" * 120)
        repo.write(f"_memory/decisions/r{number}.json", record)
    for command in ("list --json", "review --all"):
        done = run("sh", "-c", f"sh .claude/hooks/mem {command} | head -1", cwd=repo.root)
        errors = [line for line in done.stderr.splitlines() if "git is not on PATH" not in line]
        assert (done.stdout.count("\n"), errors) == (1, [])  # Wine has no git.


def test_every_reader_keeps_the_limit(repo):
    with repo.write(FILE, "<<<<<<< ours\n").open("ab") as file:
        file.truncate(2_000_000_000)
    for read in (StoreService.records, StoreService.review, lambda mem: mem.search("a")):
        read(mem := service(repo))
        assert "larger than the limit" in mem.warnings[0]
    assert "larger than the limit" in service(repo).resolve()[0]["note"]
    with pytest.raises(MemError, match="larger than the limit"):
        service(repo).show("by-hand")
    assert "larger than the limit" in repo.mem("create", FILE, status=1).stderr
    (repo / FILE).unlink()


def test_a_record_supersedes_neither_itself_nor_its_successor(repo):
    old = service(repo).create(drafts.record())["id"]
    new = service(repo).create(drafts.record(title="Use SQLite", supersedes=old))["id"]
    for record_id, cause in ((new, "cannot supersede itself"), (old, "itself replaced it")):
        with pytest.raises(MemError, match=cause):
            service(repo).update(record_id, {"supersedes": new})
    assert service(repo).show(new)["record_status"] == "active"


def test_only_the_flag_makes_create_look_for_duplicates(repo):
    first = drafts.create(repo)
    draft = repo.draft(drafts.record())
    assert first in repo.mem("create", draft, "--unless-similar", status=1).stdout
    done = repo.mem("create", draft)
    assert re.fullmatch("use-postgres-for-billing-[0-9a-f]{6}\n", done.stdout) and not done.stderr


def test_every_prompt_that_saves_has_the_one_text_on_reversals(repo):
    prompts = {p: text.decode() for p, text in repo.files(".claude").items() if p.endswith(".md")}
    saving = {path for path, text in prompts.items() if re.search("mem (create|update)", text)}
    assert ".claude/commands/remember.md" in saving
    assert {path for path in saving if REVERSAL not in prompts[path]} == set()


def test_the_second_formats_records_open_whole(repo):
    sample = Repo(CHECKOUT / "tests/samples/records-2")
    shutil.copytree(sample.root, repo / "_memory", dirs_exist_ok=True)
    [stored] = map(json.loads, sample.files().values())
    assert stored.items() <= service(repo).show(stored["id"]).items()
    assert Store(Project(str(repo.root))).find(stored["id"]).is_confirmed
    used = {"tool_name": "Bash", "tool_input": {"command": "make release"}, "tool_response": {}}
    assert stored["id"] in repo.hook("PostToolUse", **used).context
