"""A record has the same marks however it travelled, and in whatever kind of clone it is read."""

import json

import pytest

import drafts
from memhooks.records.stale_marks import Marks
from memhooks.staleness import checking
from staleness.shop import Shop

CLAIM = "`cart_total` rounds once, and `planned_total` will."


def rewrite(shop, record, **changes):
    """As a formatter or a person would. None removes a field."""
    path = shop.store().find(record).path
    data = {key: value for key, value in (shop.json(path) | changes).items() if value is not None}
    shop.write(path, json.dumps(data, indent=4, sort_keys=True))


def clone(shop, folder, *options):
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", *options, shop.root.as_uri(), folder)
    return Shop(folder)


@pytest.mark.parametrize("way", ["merge", "rebase", "squash"])
def test_a_name_that_main_removed_marks_a_branchs_record(shop, way):
    shop.git("switch", "-qc", "side")
    record = shop.remember(CLAIM)
    shop.commit()
    shop.git("switch", "-q", "main")
    commit = shop.change("src/cart.py", "cart_total", "total")
    if way == "rebase":
        shop.git("rebase", "-q", "main", "side")
    else:
        shop.git("merge", "-q", "--squash" if way == "squash" else "--no-edit", "side")
        shop.commit()
    expected = {record: [f"`cart_total` left the code in {commit}"]}
    assert shop.marks() == expected
    rewrite(shop, record)
    shop.commit()
    assert shop.marks() == expected


def test_a_new_tag_keeps_a_mark_and_new_words_are_verified_anew(shop):
    record = shop.remember(CLAIM, related_files=["src/tax.py"])
    shop.commit()
    shop.change("src/cart.py", "cart_total", "total")
    shop.mem("update", record, shop.draft({"tags": ["money"], "related_files": ["CLAUDE.md"]}))
    assert shop.store().find(record).data["verified"]["paths"] == ["CLAUDE.md"]
    assert list(shop.marks()) == [record]
    shop.mem("update", record, shop.draft({"content": {"decision": "`total`, once `cart_total`."}}))
    assert shop.marks() == {}


def test_what_is_edited_in_by_hand_counts_from_its_commit(shop):
    record = shop.remember(CLAIM)
    rewrite(shop, record, title="Tax is `VAT_RATE`")
    shop.commit()
    commit = shop.change("src/tax.py", "VAT_RATE", "RATE")
    assert shop.marks() == {record: [f"`VAT_RATE` left the code in {commit}"]}


@pytest.mark.parametrize("verified", [None, 7, {"names": 1, "paths": [[]]}])
def test_an_unverified_record_is_dated_by_the_log_of_its_save(shop, verified):
    saved_at = shop.git("rev-parse", "HEAD")
    record = shop.remember(CLAIM)
    rewrite(shop, record, verified=verified)
    entry = {"id": record, "updated_at": shop.store().find(record).updated_at, "commit": saved_at}
    shop.write(".git/memsetup/written.jsonl", json.dumps(entry) + "\n")
    commit = shop.change("src/cart.py", "cart_total", "total")
    assert shop.marks() == {record: [f"`cart_total` left the code in {commit}"]}


def test_marks_move_with_the_clone(shop, tmp_path):
    records = [shop.remember(CLAIM, private, title=f"{private}") for private in (False, True)]
    shop.commit()
    shop.change("src/cart.py", "cart_total", "total")
    assert sorted(shop.marks()) == sorted(records)
    store = Shop(shop.root.rename(tmp_path / "moved")).store()
    assert all(Marks.load(store.project).stale(store.find(record)) for record in records)


def test_code_that_is_uncommitted_or_on_another_branch_has_not_left(shop):
    shop.git("switch", "-qc", "side")
    shop.write("src/bulk.py", "def bulk_total(): pass\n")
    shop.remember("`bulk_total` in src/bulk.py is slow.", private=True)
    assert shop.marks() == {}
    shop.commit()
    shop.git("switch", "-q", "main")
    assert shop.marks() == {}


def test_a_shallow_clone_has_the_mark_and_says_what_it_lacks(shop, tmp_path):
    record = shop.remember(CLAIM)
    shop.commit()
    shop.change("src/cart.py", "cart_total", "total")
    shallow = clone(shop, tmp_path / "shallow", "--depth=1")
    assert shallow.marks() == {record: ["`cart_total` left the code"]}
    assert "git fetch --unshallow" in shallow.mem("stale").stderr


def test_a_partial_clone_has_the_marks_that_need_no_old_contents(shop, tmp_path):
    record = shop.remember(CLAIM)
    document = shop.document("`VAT_RATE` is in src/tax.py.")
    shop.commit()
    shop.change("src/cart.py", "cart_total", "total")
    commit = shop.delete("src/tax.py")
    partial = clone(shop, tmp_path / "partial", "--filter=blob:none")
    assert partial.marks() == {
        record: ["`cart_total` left the code"],
        document: [f"src/tax.py was deleted in {commit}"],
    }
    assert checking.current_marks(partial.store()).caveat == checking.PARTIAL


def test_a_file_outside_a_sparse_checkout_is_neither_marked_nor_dropped(shop):
    shop.write("web/app.js", "render()\n")
    shop.commit()
    shop.git("sparse-checkout", "set", "--cone", "web", "_memory", ".claude")
    paths = ["src/cart.py", "web/app.js"]
    draft = drafts.record(content={"decision": CLAIM}, related_files=paths)
    created = shop.mem("create", shop.draft(draft))
    record = created.stdout.strip()
    assert created.stderr == ""
    saved = shop.store().find(record)
    assert saved.data["verified"]["names"] == ["cart_total"]
    assert Marks.load(shop.store().project).all(saved) == []
    (shop / "web/app.js").unlink()
    assert shop.marks() == {record: ["web/app.js was moved or deleted"]}
    shop.confirm(record)
    assert shop.store().find(record).related_files == ["src/cart.py"]
    mistyped = shop.mem("create", shop.draft(drafts.record(related_files=["src/crat.py"])))
    assert shop.marks() == {mistyped.stdout.strip(): ["src/crat.py does not exist"]}


def test_when_git_refuses_the_repository_the_marks_stay_and_the_user_is_told(shop):
    record = shop.remember(CLAIM)
    shop.commit()
    shop.change("src/cart.py", "cart_total", "total")
    shop.marks()
    refused = shop.mem("stale", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert (record in refused.stdout, "safe.directory" in refused.stderr) == (True, True)
    assert not checking.recent_marks(shop.store()).caveat


def test_a_path_that_never_existed_gets_a_warning_and_is_not_called_deleted(shop):
    draft = shop.draft(drafts.record(related_files=["src/crat.py", "src/*.py"]))
    saved = shop.mem("create", draft)
    assert saved.stderr.count("does not exist") == 1
    assert shop.marks() == {saved.stdout.strip(): ["src/crat.py does not exist"]}


def test_a_commit_that_bears_on_no_claim_checks_nothing_again(shop, monkeypatch):
    shop.remember(CLAIM, related_files=["src/"])
    shop.document(f"{CLAIM} See src/tax.py and `VAT_RATE`.")
    shop.commit()
    shop.change("src/cart.py", "cart_total", "total")
    shop.move("src/tax.py", "src/vat.py")
    marks = shop.marks()
    shop.write("src/new.py", "rate = VAT_RATE\n")
    shop.commit()
    shop.delete("src/new.py")
    monkeypatch.setattr(checking.Subjects, "subject", pytest.fail)
    assert shop.marks() == marks != {}


def test_an_amended_commit_is_named_anew(shop):
    record = shop.remember(CLAIM)
    shop.commit()
    shop.change("src/cart.py", "cart_total", "total")
    shop.marks()
    shop.git("commit", "-q", "--amend", "-m", "Rename the sum")
    commit = shop.git("rev-parse", "HEAD")[:10]
    assert shop.marks() == {record: [f"`cart_total` left the code in {commit}"]}


def test_with_reftable_a_commit_and_a_save_are_noticed(shop, tmp_path):
    if not shop.git("init", "--ref-format=reftable", tmp_path / "probe", status=None):
        pytest.skip("this git has no reftable")
    shop = clone(shop, tmp_path / "reftable", "--ref-format=reftable")
    checking.recent_marks(shop.store())
    record = shop.remember(CLAIM, private=True)
    shop.change("src/cart.py", "cart_total", "total")
    assert checking.recent_marks(shop.store()).stale(shop.store().find(record))


def test_a_faulty_record_is_verified_as_it_is_mended(shop):
    record = shop.remember("Nothing yet.")
    path = shop.store().find(record).path
    rewrite(shop, record, title=None)
    shop.mem("update", record, shop.draft({"title": "Use `cart_total`"}))
    assert shop.json(path)["verified"]["names"] == ["cart_total"]
