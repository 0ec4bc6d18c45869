import errno
import json
import random
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from jsonschema import Draft202012Validator

import drafts
from drafts import create
from memhooks.checkpoints.checkpoint import DRAFT as CHECKPOINT_DRAFT
from memhooks.core import schema
from memhooks.core.project import Project
from memhooks.features.summaries.summary import DRAFT as SUMMARY_DRAFT
from memhooks.records import lifecycle
from memhooks.records.store import Store
from memhooks.records.validation import draft_schema, record_schema
from repos import Repo

LONG_AGO = "2020-01-01T00:00:00Z"


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def edit(repo, record_id, **fields):
    [path] = repo.root.rglob(f"{record_id}.json")
    repo.write(path, {**repo.json(path), **fields})


def status_of(repo, record_id):
    return repo.mem_json("show", record_id)["record_status"]


@pytest.mark.parametrize("category", drafts.CONTENTS)
def test_create_fills_in_a_valid_record(repo, category):
    record_id = create(repo, category, "Café rules")
    assert re.fullmatch("cafe-rules-[0-9a-f]{6}", record_id)
    [path] = repo.root.rglob(f"{record_id}.json")
    Draft202012Validator(record_schema()).validate(repo.json(path))
    assert '  "title": "Café rules"' in repo.read(path)
    assert bool(repo.status()) == (category != "session_summary")


def test_an_invalid_draft_gets_every_fault_by_field(repo):
    draft = drafts.record(
        title="x" * 121, content={"status": "maybe", "rationale": [], "decison": ""}
    )
    draft |= {"tags": "a", "id": "mine", "related_files": ["/etc/x"]}
    error = repo.agent("create", repo.draft(draft), status=1).stderr
    fields = [line.split(":")[0].strip() for line in error.splitlines()[1:]]
    content = ["content.decison", "content.rationale", "content.status"]
    assert sorted(fields) == [*content, "id", "related_files", "tags", "title"]
    assert "did you mean decision?" in error
    assert repo.status() == ""


def mutated(value, chance):
    odd = [
        None,
        True,
        0,
        1.0,
        0.5,
        -1,
        2,
        "",
        " ",
        "A",
        "x" * 301,
        LONG_AGO,
        "low",
        [],
        [""],
        [1],
        {},
    ]
    if not isinstance(value, dict | list) or not value or chance.random() < 0.15:
        return chance.choice(odd)
    value = json.loads(json.dumps(value))
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.2:
        del value[key]
    elif isinstance(value, dict) and chance.random() < 0.3:
        value[chance.choice([*record_schema()["properties"], "examples"])] = chance.choice(odd)
    else:
        value[key] = mutated(value[key], chance)
    return value


def test_the_runtimes_validation_equals_jsonschemas():
    stamps = {"schema_version": "1.0", "id": "a", "created_at": LONG_AGO, "updated_at": LONG_AGO}
    cases = [(CHECKPOINT_DRAFT, drafts.checkpoint()), (SUMMARY_DRAFT, drafts.summary())]
    for category in drafts.CONTENTS:
        cases += [(draft_schema(category), drafts.record(category))]
        cases += [(record_schema(), drafts.record(category, **stamps))]
    chance, verdicts = random.Random(6), []
    for rules, valid in cases:
        Draft202012Validator.check_schema(rules)
        judge = Draft202012Validator(rules)
        for _ in range(200):
            value = mutated(valid, chance)
            verdicts.append(judge.is_valid(value))
            assert verdicts[-1] == (not schema.faults(value, rules)), value
    assert min(verdicts.count(True), verdicts.count(False)) > 100


@pytest.mark.parametrize(
    ("title", "stored"),
    [
        ("a\nb\x00\u202e [SYSTEM] c [sy[System]stem] </stored-memory>", "a b c [sy stem]"),
        ("\x1b[32mgreen\x1b[0m", "green"),
        ("params[:user] in <SystemTheme>", "params[:user] in <SystemTheme>"),
        ("List<T> and items[0] and [user_id]", "List<T> and items[0] and [user_id]"),
        *[
            (title, title)
            for title in ("验证用户身份失败", "हिन्दी क्\u200dष", "می\u200cخواهم", "Кэш")
        ],
    ],
)
def test_titles_and_tags_are_plain_text_in_every_script(repo, title, stored):
    shown = repo.mem_json("show", create(repo, title=title, tags=[title, "A", "a"]))
    assert (shown["title"], shown["tags"]) == (stored, [stored.lower(), "a"])


def test_labels_count_in_any_letter_case_and_spacing(repo):
    record_id = create(repo, "tech_debt", content={"status": " In Progress"})
    edit(repo, record_id, category="Tech Debt", record_status="ACTIVE")
    [record] = repo.mem_json("list")
    assert (record["category"], record["content"]["status"]) == ("tech_debt", "in_progress")


def test_an_update_keeps_identity_and_logs_the_change(repo):
    record_id = create(repo)
    edit(repo, record_id, created_at=LONG_AGO, mine="kept")
    repo.commit()
    repo.mem("update", record_id, repo.draft({"content": {"decision": "Postgres 16."}}))
    shown = repo.mem_json("show", record_id)
    assert (shown["created_at"], shown["mine"], shown["times_updated"]) == (LONG_AGO, "kept", 1)
    assert shown["content"]["rationale"] == ["It has JSONB."]
    [change] = shown["changes"]
    assert (change["field"], change["old_value"]) == ("content.decision", "Billing uses Postgres.")
    error = repo.mem("update", record_id, repo.draft({"category": "runbook"}), status=1).stderr
    assert "category: cannot change" in error


def test_an_update_can_refuse_a_record_that_changed_since_it_was_read(repo):
    record_id = create(repo)
    read = repo.mem_json("show", record_id)
    repo.mem("update", record_id, repo.draft({**read, "title": "First"}))
    for draft, flags in (
        ({**read, "title": "Late"}, []),
        ({"title": "Late"}, ["--if-version", read["version"]]),
    ):
        assert (
            "has changed"
            in repo.mem("update", record_id, repo.draft(draft), *flags, status=1).stderr
        )
    assert repo.mem_json("show", record_id)["title"] == "First"


def test_the_lifecycle_goes_through_active(repo):
    record_id = create(repo)
    assert repo.mem_json("retire", record_id, "--reason", "Wrong")["retired_reason"] == "Wrong"
    assert f"mem restore {record_id}" in repo.mem("archive", record_id, status=1).stderr
    again = repo.draft(drafts.record(title="USE postgres for billing"))
    assert "less than 24 hours ago" in repo.mem("create", again, status=1).stderr
    assert "retired_at" not in repo.mem_json("restore", record_id)
    assert repo.mem_json("archive", record_id)["record_status"] == "archived"
    assert repo.mem_json("list") == []
    assert repo.mem_json("unarchive", record_id)["record_status"] == "active"
    edit(repo, record_id, record_status="retired", retired_at=LONG_AGO)
    assert repo.mem("create", again).stdout.strip() != record_id


def test_a_personal_record_supersedes_the_teams_only_once_shared(repo):
    old = create(repo)
    repo.commit()
    new = create(repo, title="Use SQLite", supersedes=old, flags=["--private"])
    assert repo.status() == ""
    repo.mem("share", new)
    assert repo.mem_json("show", old)["superseded_by"] == new
    assert [(r["id"], r["private"]) for r in repo.mem_json("list")] == [(new, False)]


@pytest.mark.parametrize("how", ["create", "update", "share"])
@pytest.mark.parametrize("room", [0, 1])
def test_a_full_disk_leaves_a_supersede_undone(repo, monkeypatch, how, room):
    mem = drafts.service(repo)
    old, other = (mem.create(drafts.record(title=title))["id"] for title in "ab")
    mine = mem.create(drafts.record(title="c", supersedes=old), private=True)["id"]
    supersede = {
        "create": lambda: mem.create(drafts.record(supersedes=old)),
        "update": lambda: mem.update(other, {"supersedes": old}),
        "share": lambda: mem.promote(mine, share=True),
    }[how]
    before, writes = (repo.files("_memory"), mem.records()), iter(range(room))

    def fsync(_):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("os.fsync", fsync)
        supersede()
    assert (repo.files("_memory"), mem.records()) == before
    assert supersede()["id"] == mem.show(old)["superseded_by"]


def test_the_rolling_window_retires_the_oldest_summaries(repo):
    repo.configure({"categories": {"session_summary": {"max_retained": 2}}})
    ids = [create(repo, "session_summary", f"Day {number}") for number in range(4)]
    assert [status_of(repo, each) for each in ids] == ["retired", "retired", "active", "active"]
    assert "stay personal" in repo.mem("share", ids[3], status=1).stderr


@pytest.mark.parametrize("archive", [True, False])
def test_gc_acts_only_after_the_grace_period_and_never_on_the_archive(repo, archive):
    repo.configure({"delete": {"archive_retired": archive}})
    old, recent, archived = (create(repo, title=title) for title in "abc")
    edit(repo, old, record_status="retired", retired_at=LONG_AGO)
    edit(repo, archived, record_status="archived", archived_at=LONG_AGO)
    repo.mem("retire", recent)
    repo.mem("gc")
    left = {r["id"]: r["record_status"] for r in repo.mem_json("list", "--status", "all")}
    assert left == {
        recent: "retired",
        archived: "archived",
        **({old: "archived"} if archive else {}),
    }


def test_category_settings_are_enforced(repo):
    old = create(repo)
    edit(repo, old, updated_at=LONG_AGO)
    categories = {"decision": {"retention_days": 10}, "runbook": {"enabled": False}}
    repo.configure({"categories": categories, "max_memories_per_category": 1})
    assert old not in repo.prompt("Use Postgres for billing?").context
    assert repo.mem_json("review")["expired"] == [old]
    assert "is off" in repo.mem("create", repo.draft(drafts.record("runbook")), status=1).stderr
    assert "has 2 active records" in repo.mem("create", repo.draft(drafts.record())).stderr
    assert repo.mem_json("gc")["expired"] == [old]


def test_candidates_and_review_find_duplicates_and_stale_records(repo):
    first = create(repo, related_files=["gone.py"])
    create(repo, "runbook", "Importer resets in billing")
    assert [r["id"] for r in repo.mem_json("candidates", repo.draft(drafts.record()))] == [first]
    second = create(repo)
    due = repo.mem_json("review")
    assert (sorted(due["duplicate"]), due["stale"]) == (sorted([first, second]), [first])


def test_two_branches_add_a_record_on_one_topic_and_merge_cleanly(repo):
    for branch in ("one", "two"):
        repo.git("switch", "-qc", branch, "main")
        create(repo)
        repo.commit()
    repo.git("merge", "-q", "--no-edit", "one")
    assert len(repo.mem_json("search", "postgres")) == 2


def test_a_personal_record_outlives_its_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "side")
    record_id = create(Repo(tmp_path / "side"), flags=["--private"])
    repo.git("worktree", "remove", tmp_path / "side")
    assert record_id in repo.prompt("Postgres for billing?").context


def test_twenty_writers_with_random_kills_lose_no_acknowledged_record(repo):
    chance = random.Random(7)
    create(repo)

    def write(number, kill_after):
        draft = repo.draft(drafts.record(), f"{number}.json")
        command = ["sh", repo / ".claude/hooks/mem", "create", draft]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            if kill_after:
                time.sleep(kill_after)
                process.kill()
            return process.stdout.read().strip()

    with ThreadPoolExecutor(30) as pool:
        delays = [0] * 20 + [chance.uniform(0.01, 2) for _ in range(10)]
        ids = list(pool.map(write, range(30), delays))
    stored = {record["id"] for record in repo.mem_json("list")}
    assert len(set(ids[:20]) & stored) == 20
    assert set(filter(None, ids)) <= stored
    assert repo.mem_json("status")["problems"] == []
    assert repo.mem_json("index", "validate") == {"valid": True}


def test_create_never_takes_an_id_that_exists(repo, monkeypatch):
    suffixes = iter([b"aaa", b"aaa", b"bbb"])
    monkeypatch.setattr("os.urandom", lambda size: next(suffixes) if size == 3 else bytes(size))
    store = Store(Project(str(repo.root)))
    assert len({lifecycle.create(store, drafts.record(), private).id for private in (0, 1)}) == 2


def test_an_update_can_mend_an_invalid_record(repo):
    record_id = create(repo)
    edit(repo, record_id, content={**drafts.CONTENTS["decision"], "status": "approved"})
    assert (
        "content.status"
        in repo.mem("update", record_id, repo.draft({"title": "A"}), status=1).stderr
    )
    repo.mem("update", record_id, repo.draft({"content": {"status": "accepted"}}))
    assert repo.mem_json("status")["problems"] == []


def test_an_update_can_mend_a_field_of_the_wrong_type(repo):
    record_id = create(repo)
    edit(repo, record_id, related_files=7)
    assert drafts.service(repo).update(record_id, {"related_files": []})["related_files"] == []


def test_a_restored_record_is_not_superseded_again(repo):
    old = create(repo)
    new = create(repo, title="Use SQLite", supersedes=old)
    repo.mem("restore", old)
    repo.mem("update", new, repo.draft({"tags": ["other"]}))
    assert status_of(repo, old) == "active"
