import random

import pytest

from memhooks.core.errors import MemError
from memhooks.records.stale_marks import Marks, cache_path
from memhooks.staleness import provenance
from memhooks.staleness.claims import Claims
from memhooks.staleness.names import Names
from staleness.shop import ADR, CART, Shop

CLAIM = "`cart_total()` in src/cart.py rounds once."


@pytest.fixture(params=["team", "personal", "document"])
def memory(request, shop):
    if request.param == "document":
        name = shop.document(CLAIM)
    else:
        name = shop.remember(CLAIM, private=request.param == "personal")
    shop.commit()
    return name


def test_a_name_that_leaves_the_code_marks_and_other_edits_do_not(shop, memory):
    shop.change("src/cart.py", "round_cents", "floor_cents")
    assert shop.marks() == {}
    shop.write("CHANGELOG.md", "Renamed cart_total.")
    shop.write("src/view.js", "  // It was called cart_total.\nsum(); // Not cart_total.\n")
    shop.write("src/view.py", "total = 0  # Once cart_total.\n")
    commit = shop.change("src/cart.py", "cart_total", "cart_total_v2")
    shop.change("src/tax.py", "20", "21")
    assert shop.marks() == {memory: [f"`cart_total` left the code in {commit}"]}
    shop.change("src/tax.py", "VAT_RATE", "cart_total")
    assert shop.marks() == {}


def test_a_file_is_followed_through_its_moves_to_its_deletion(shop, memory):
    shop.write("src/more.py", "cart_total = 1\n")
    shop.move("src/cart.py", "src/basket.py")
    shop.move("src/basket.py", "app/bäsket one.py")
    assert shop.marks() == {memory: ["src/cart.py is now app/bäsket one.py"]}
    assert Marks.load(shop.store().project).former_paths("app/bäsket one.py") == ["src/cart.py"]
    commit = shop.delete("app")
    expected = f"src/cart.py, later app/bäsket one.py, was deleted in {commit}"
    assert shop.marks() == {memory: [expected]}


def test_a_confirmation_clears_the_marks_until_the_next_change(shop, memory):
    shop.change("src/cart.py", "cart_total", "total")
    shop.move("src/cart.py", "src/basket.py")
    documents = shop.files("docs")
    assert [mark["kind"] for mark in shop.confirm(memory)["cleared"]] == ["renamed", "name"]
    assert shop.marks() == {}
    shop.commit()
    assert (shop.marks(), shop.files("docs")) == ({}, documents)
    commit = shop.delete("src/basket.py")
    [text] = shop.marks()[memory]
    assert "src/basket.py" in text
    assert text.endswith(f"was deleted in {commit}")


def test_a_confirmed_record_takes_over_moved_files_folders_and_globs(shop):
    shop.write("old.py", "x")
    shop.commit()
    record = shop.remember(
        related_files=["src/cart.py", "./src/", "src/*.py", "old.py", "CLAUDE.md"]
    )
    shop.commit()
    shop.move("src", "lib")
    shop.delete("old.py")
    shop.confirm(record)
    assert shop.store().find(record).related_files == [
        "lib/cart.py",
        "lib/",
        "lib/*.py",
        "CLAUDE.md",
    ]


def test_a_documents_confirmation_reaches_the_team_and_ends_with_an_edit(shop, tmp_path):
    shop.document(CLAIM)
    shop.commit()
    shop.change("src/cart.py", "cart_total", "total")
    assert shop.confirm(ADR)["path"].startswith(str(shop / "_memory/confirmed"))
    shop.commit()
    teammate = Shop(shop.clone(tmp_path / "teammate").root)
    teammate.write(ADR, "\ufeff" + shop.read(ADR).replace("\n", "\r\n"))
    assert teammate.marks() == {}
    shop.change(ADR, "cart_total", "total")
    shop.change("src/cart.py", "total", "amount")
    assert list(shop.marks()) == [ADR]


def test_what_never_held_or_no_longer_claims_to_marks_nothing(shop):
    shop.remember("Add `bulk_total` in src/bulk.py, as https://example.com/src/cart.py does.")
    shop.remember("For example:\n```\ncart_total()  # src/cart.py\n```")
    shop.document(CLAIM, status="Deprecated")
    shop.commit()
    shop.delete("src/cart.py")
    assert shop.marks() == {}


def test_code_that_was_uncommitted_when_a_personal_record_was_saved_counts(shop):
    shop.write("src/bulk.py", "def bulk_total(): pass\n")
    record = shop.remember("`bulk_total` is slow.", private=True)
    shop.commit()
    commit = shop.delete("src/bulk.py")
    assert shop.marks() == {record: [f"`bulk_total` left the code in {commit}"]}


def test_a_listed_file_is_looked_for_on_the_disk_and_among_staged_moves(shop):
    record = shop.remember(related_files=["src/cart.py", "src/tax.py"])
    shop.commit()
    shop.git("mv", "src/cart.py", "src/basket.py")
    (shop / "src/tax.py").unlink()
    assert shop.marks() == {
        record: ["src/cart.py is now src/basket.py", "src/tax.py was moved or deleted"]
    }


def test_a_file_with_no_ending_is_cited_and_a_change_of_case_is_a_move(shop):
    shop.write("Makefile", "all:\n")
    record = shop.remember("The `Makefile` copies src/tax.py.")
    shop.commit()
    commit = shop.delete("Makefile")
    shop.git("mv", "src/tax.py", "src/Tax.py")
    shop.write("src/Tax.py", "rewritten = True\n")
    shop.commit()
    expected = [f"Makefile was deleted in {commit}", "src/tax.py is now src/Tax.py"]
    assert shop.marks() == {record: expected}


def test_a_merged_branchs_commit_is_named_and_another_branch_has_its_own_marks(shop, memory):
    shop.git("switch", "-qc", "side")
    commit = shop.change("src/cart.py", "cart_total", "total")
    assert list(shop.marks()) == [memory]
    shop.git("switch", "-q", "main")
    shop.change("src/tax.py", "20", "21")
    assert shop.marks() == {}
    shop.git("merge", "-q", "--no-edit", "side")
    assert shop.marks() == {memory: [f"`cart_total` left the code in {commit}"]}


def test_a_package_of_a_monorepo_counts_paths_from_its_own_root(shop, tmp_path):
    package = Shop(shop.clone(tmp_path / "mono/packages/shop").root)
    (package / ".git").rename(tmp_path / "mono/.git")
    record = package.remember(related_files=["src/cart.py"])
    package.commit()
    package.move("src/cart.py", "src/basket.py")
    assert package.marks() == {record: ["src/cart.py is now src/basket.py"]}


def test_a_partial_clone_finds_what_it_can_without_old_contents(shop, tmp_path):
    record = shop.remember(related_files=["src/cart.py", "src/tax.py"])
    shop.commit()
    shop.move("src/tax.py", "src/vat.py")
    shop.write("src/basket.py", "total = 1\n")
    commit = shop.delete("src/cart.py")
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", "--filter=blob:none", shop.root.as_uri(), tmp_path / "partial")
    expected = [f"src/cart.py was deleted in {commit}", "src/tax.py is now src/vat.py"]
    assert Shop(tmp_path / "partial").marks() == {record: expected}


def test_a_missing_old_file_does_not_hide_the_commit_that_removed_a_name(shop, memory):
    shop.write("assets/logo.bin", "Large, and left out of the clone")
    shop.change("src/cart.py", "cart_total(items)", "cart_total(lines)")
    lost = shop.git("rev-parse", "HEAD:assets/logo.bin")
    (shop / "assets/logo.bin").unlink()
    commit = shop.change("src/cart.py", "cart_total", "total")
    (shop / f".git/objects/{lost[:2]}/{lost[2:]}").unlink()
    assert shop.marks() == {memory: [f"`cart_total` left the code in {commit}"]}


def test_checking_only_what_changed_gives_what_a_whole_check_gives(shop):
    chance = random.Random(7)
    for number in range(4):
        shop.write(f"src/m{number}.py", f"{CART}name_{number} = 1\n")
    shop.commit()
    for number in range(4):
        shop.remember(f"`name_{number}` is in m{(number + 1) % 4}.py.", title=f"Note {number}")
    shop.commit()
    results = []
    for step in range(8):
        path = chance.choice(sorted(shop.files("src")))
        if (action := chance.random()) < 0.3:
            shop.move(path, f"src/n{step}.py")
        elif action < 0.5:
            shop.delete(path)
        else:
            shop.write(path, f"{CART}name_{chance.randrange(4)} = 1\n")
            shop.commit()
        results.append(shop.marks())
        (shop / cache_path(shop.store().project, "checked.json")).unlink()
        assert shop.marks() == results[-1]
    assert len(set(map(repr, results))) > 2


def test_a_document_is_dated_by_its_commit_until_it_is_edited(shop):
    shop.document("Count in cents.")
    shop.git("add", "docs")
    shop.git("commit", "-qm", "Decide", env={"GIT_COMMITTER_DATE": "@1600000000 +0000"})
    shop.marks()
    marks = Marks.load(shop.store().project)
    assert marks.written_at(shop.store().find_memory(ADR)) == 1_600_000_000
    shop.document("Count in pence.")
    assert marks.written_at(shop.store().documents()[0]) is None


def test_a_name_is_found_as_a_whole_word_outside_comments():
    wanted = Names(["dry-run", "max-age", "total", "größe", "gone"])
    text = "# gone\r\nadd('--dry-run', max-ages, s-max-age)\n\t// gone\nsub-total größe gone_too"
    assert wanted.in_text(text.encode()) == {"dry-run", "total", "größe"}


def test_only_an_active_memory_can_be_confirmed(shop):
    old = shop.remember()
    shop.remember(title="Use floats", supersedes=old)
    with pytest.raises(MemError, match="is retired"):
        shop.confirm(old)


def test_author_and_commit_come_from_git(shop):
    path = shop.store().find(shop.remember()).path
    project = shop.store().project
    assert provenance.of(project, [path]) == {}
    first = shop.commit()
    shop.replace(path, "cents", "pence")
    shop.git("commit", "-qam", "Edit", "--author", "Zoë Other <other@example.invalid>")
    about = provenance.of(project, [path])[path]
    assert (about["author"], about["commit"], about["last_author"]) == ("Test", first, "Zoë Other")


def test_a_shallow_clone_credits_no_record_to_its_oldest_commit(shop, tmp_path):
    records = [shop.remember(title=title) for title in ("Left alone", "Edited")]
    shop.commit()
    shop.change("src/tax.py", "20", "21")
    commit = shop.change(shop.store().find(records[1]).path, "cents", "pence")
    shop.git("clone", "-q", "--depth=2", shop.root.as_uri(), str(tmp_path / "shallow"))
    store = Shop(tmp_path / "shallow").store()
    [about] = provenance.of(store.project, [store.find(each).path for each in records]).values()
    assert provenance.sentence(about).startswith(f"Last changed by Test in {commit}")


@pytest.mark.parametrize(
    ("text", "paths", "names"),
    [
        ("See `Cart.total()` and `--dry-run`.", [], ["Cart", "total", "dry-run"]),
        ("Run `make test MAX_JOBS=2` in **src\\app\\main.py**.", ["src/app/main.py"], ["MAX_JOBS"]),
        ("All of `src/api/**/*.ts` and/or more.", ["src/api/"], []),
        ("`load_cart.py` and `lib/a-b.ts` use `to_json`.", ["lib/a-b.ts"], ["to_json"]),
        (
            "In app/(shop)/[id]/page.tsx (see [it](a/b.ts)).",
            ["app/(shop)/[id]/page.tsx", "a/b.ts"],
            [],
        ),
        ("`/login` and `/tmp/shop-*` are not `/src/a.py`.", ["/src/a.py"], []),
        ("`api.myshop.com` is called by `client.io()`.", [], ["client"]),
        ("Call `größe_ändern`。", [], ["größe_ändern"]),
    ],
)
def test_claims_are_read_from_prose(text, paths, names):
    claims = Claims(text)
    assert ([path for path in claims.paths if "/" in path], claims.names) == (paths, names)
