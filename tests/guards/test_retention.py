"""Time takes away only the records that it is sure of."""

import pytest

import drafts
from drafts import service
from memhooks.core.project import Project
from memhooks.records import upkeep
from memhooks.records.store import Store
from repos import PERSONAL

LONG_AGO = "2020-01-01T00:00:00Z"


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def add(repo, record_id, top="_memory", **fields):
    times = {"created_at": LONG_AGO, "updated_at": LONG_AGO}
    record = drafts.record(id=record_id, schema_version="1.0", **times, **fields)
    return repo.write(f"{top}/decisions/{record_id}.json", record)


def test_a_start_retires_an_expired_personal_record_and_leaves_the_teams_file(repo):
    add(repo, "ours", expires_at=LONG_AGO)
    add(repo, "mine", top=PERSONAL, expires_at=LONG_AGO)
    repo.commit()
    store = Store(Project(str(repo.root)))
    upkeep.expire_personal(store)
    assert (store.find("mine").status, repo.status()) == ("retired", "")


def test_a_record_that_is_restored_after_it_expired_stays_active(repo):
    add(repo, "ours", expires_at=LONG_AGO)
    assert service(repo).collect_garbage()["expired"] == ["ours"]
    service(repo).move("ours", "restore")
    assert service(repo).collect_garbage()["expired"] == []


def test_a_record_retired_by_hand_with_no_date_is_never_deleted(repo):
    repo.configure({"delete": {"archive_retired": False}})
    add(repo, "dated", record_status="retired", retired_at=LONG_AGO)
    undated = add(repo, "undated", record_status="retired")
    assert service(repo).collect_garbage()["deleted"] == ["dated"]
    assert undated.exists()


def test_a_record_in_a_merge_conflict_is_never_deleted(repo):
    repo.configure({"delete": {"archive_retired": False}})
    file = add(repo, "ours", record_status="retired", retired_at=LONG_AGO)
    retired = file.read_text()
    active = add(repo, "ours").read_text()
    file.write_text(f"<<<<<<< HEAD\n{retired}\n=======\n{active}\n>>>>>>> theirs\n")
    assert service(repo).collect_garbage()["deleted"] == []
    assert file.exists()


def test_of_old_captures_only_the_personal_ones_are_deleted(repo):
    capture = {"fact": "0123456789ab", "record_status": "retired", "retired_at": LONG_AGO}
    add(repo, "ours", **capture)
    add(repo, "mine", top=PERSONAL, **capture)
    done = service(repo).collect_garbage()
    assert (done["archived"], done["deleted"]) == (["ours"], ["mine"])
