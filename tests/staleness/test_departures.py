"""Marks that would be needless, and the plain cases that look like them."""

import pytest

import drafts
from memhooks.staleness.claims import Claims
from memhooks.staleness.history import BLOB_LIMIT
from staleness.shop import ADR


@pytest.mark.parametrize(
    "text",
    [
        "Replace `old_sum` with `new_sum`.",
        "We renamed the function `old_sum()` to `new_sum()`.",
        "`old_sum` was renamed `new_sum`.",
        "`new_sum` replaces the existing `old_sum`.",
        "Call `new_sum` instead of `old_sum`.",
        "The `old_sum` helper will be\r\n**removed**, and `new_sum` stays.",
        "`new_sum.old_sum` is gone.",
        "`old_sum` is slow. `new_sum` is not. So REMOVE `old_sum`.",
        "`new_sum` (was `old_sum`) adds up.",
        "| `old_sum` | Removed |\n| `new_sum` | Kept |",
        "Remove the following helpers:\n\n1. `old_sum`, for `new_sum`\n\nKeep:\n- `new_sum`",
        "## 3. Alternatives considered\n### Keep it\n`old_sum`\n## Decision\n`new_sum`",
        "## Context\n`old_sum` and `new_sum` differ.\n## Decision\nRefactor onto `new_sum`.",
    ],
)
def test_what_a_text_says_is_going_is_no_claim_and_its_successor_is(text):
    claims = Claims(text)
    assert set(claims.names) - claims.departing == {"new_sum"}


@pytest.mark.parametrize(
    "text",
    [
        "`the_name` removes old rows.",
        "Old rows are removed by `the_name`.",
        "Remove old rows with `the_name`.",
        "Never remove `the_name`.",
        "Do not move, rename or delete `the_name`.",
        "Nobody may rename `the_name`.",
        "Never do this:\n- remove `the_name`",
        "Removing `the_name` breaks billing.",
        "We decided against removing `the_name`.",
        "Don't rename `the_name`: clients call it.",
        "`the_name` must not be removed.",
        "If `the_name` is removed, billing fails.",
        "Drop `the_name` from every log line.",
        "`the_name` is deleted on logout.",
        "The renamed `the_name` rounds once.",
        "`the_name`: dropped two arguments.",
        "The cause was `the_name`.",
        "The legacy `the_name` still reads imports.",
        "We replaced floats with `the_name`.",
        "# Changelog\n`the_name` writes it.",
        "## Context\n`the_name` needs a database.\n## Decision\nUse Postgres.",
        "## Background\n`the_name` rounds once.\n## Tips\nRemove the cache by hand.",
        "## Alternatives\nRemove `the_name`.\n## Decision\nKeep `the_name`.",
        "合計は `the_name` で計算する。",
    ],
)
def test_words_of_removal_about_something_else_leave_the_claim(text):
    claims = Claims(text)
    assert (claims.names, claims.departing) == (["the_name"], set())


def test_a_decision_to_remove_stays_true_and_a_debt_that_asks_for_it_does_not(shop):
    text = "Remove `cart_total` and src/cart.py."
    shop.document(f"{text} The rate stays in `VAT_RATE`.")
    shop.remember(text)
    content = {"description": text}
    debt = drafts.service(shop).create(drafts.record("tech_debt", "Two totals", content))["id"]
    shop.commit()
    commit = shop.delete("src/cart.py")
    later = shop.change("src/tax.py", "VAT_RATE", "RATE")
    assert shop.marks() == {
        ADR: [f"`VAT_RATE` left the code in {later}"],
        debt: [f"src/cart.py was deleted in {commit}", f"`cart_total` left the code in {commit}"],
    }


def test_a_constraint_is_marked_whatever_its_words(shop):
    content = {"kind": "technical", "rule": "Only Dana may rename `cart_total`."}
    rule = drafts.service(shop).create(drafts.record("constraint", "Totals", content))["id"]
    shop.commit()
    commit = shop.change("src/cart.py", "cart_total", "total")
    assert shop.marks() == {rule: [f"`cart_total` left the code in {commit}"]}


def test_a_name_that_only_tests_had_counts_if_they_defined_it_or_are_the_subject(shop):
    shop.write("tests/helpers.py", "def make_order():\n    return Client(max_age=env('DB_URL'))\n")
    shop.commit()
    helper = shop.remember("`make_order` is slow, as the vendor caps `max_age`.", title="Orders")
    setting = shop.remember("The tests need `DB_URL`.", title="Database")
    shop.commit()
    commit = shop.delete("tests/helpers.py")
    assert shop.marks() == {
        helper: [f"`make_order` left the code in {commit}"],
        setting: [f"`DB_URL` left the code in {commit}"],
    }


def test_a_huge_file_of_code_keeps_a_name_alive_and_exported_data_does_not(shop):
    record = shop.remember("`cart_total` rounds once.")
    shop.commit()
    # The name lies across the end of the first piece.
    shop.write("src/all.py", "x" * (BLOB_LIMIT - 5) + " cart_total\n" + "y = 1\n" * 1000)
    shop.write("export.csv", "cart_total,1\n")
    shop.delete("src/cart.py")
    assert shop.marks() == {}
    commit = shop.delete("src/all.py")
    assert shop.marks() == {record: [f"`cart_total` left the code in {commit}"]}


@pytest.mark.parametrize(
    ("path", "code", "quoted", "name"),
    [
        ("a.go", "func (c *Cart) Settle() {}", "Cart.Settle()", "Settle"),
        ("a.rs", "pub const MAX_ITEMS: u8 = 9;", "cart::MAX_ITEMS", "MAX_ITEMS"),
        ("A.java", "public class RecallHistory {}", "RecallHistory", "RecallHistory"),
        ("a.rb", "def self.settle; end", "settle", "settle"),
        ("a.ts", "const key = process.env.SHOP_KEY;", "SHOP_KEY", "SHOP_KEY"),
        ("a.sh", "case $1 in --skip-tax) ;; esac", "--skip-tax", "skip-tax"),
        ("a.yaml", "shop:\n  patience: 3", "shop.patience", "patience"),
    ],
)
def test_any_kind_of_name_is_marked_when_it_is_renamed(shop, path, code, quoted, name):
    shop.write(f"src/{path}", code)
    record = shop.remember(f"Checkout depends on `{quoted}`.")
    shop.commit()
    commit = shop.change(f"src/{path}", name, "other")
    assert shop.marks() == {record: [f"`{name}` left the code in {commit}"]}


def test_a_dated_journal_entry_is_history_and_an_undated_lesson_is_not(shop):
    entries = [
        f"## 2026-03-0{day}: Sums\n\n`cart_total` lost {day} cents.\n" for day in range(1, 5)
    ]
    shop.write("LESSONS.md", "\n".join(["# Lessons\n", *entries, "## Tax\n\nUse `VAT_RATE`.\n"]))
    shop.commit()
    commit = shop.delete("src")
    assert shop.marks() == {"LESSONS.md": [f"`VAT_RATE` left the code in {commit}"]}
    store = shop.store()
    marked = [bool(store.marks().all(store.find_memory(f"LESSONS.md:{n}"))) for n in (3, 19)]
    assert marked == [False, True]
