import pytest

from memhooks.staleness import since
from staleness.shop import ADR, Shop


def compared(shop, ref="main"):
    store = shop.store()
    return since.compare(store.project, [*store.records(private=False), *store.documents()], ref)


def affected(shop, ref="main"):
    return {
        each.memory.title: (each.touched, [mark.kind for mark in each.marks])
        for each in compared(shop, ref).affected
    }


@pytest.fixture
def branch(shop):
    """A branch that renames a function and edits the tax, while main has moved on."""
    shop.write("old.py", "x")
    shop.remember("`cart_total` rounds once.", title="Name")
    shop.remember("`cart_total` rounds once.", title="Mine", private=True)
    shop.remember(title="Glob", related_files=["src/t*.py"])
    shop.remember(title="Stale before", related_files=["old.py"])
    shop.remember("All is in src/, and has `items`.", title="Vague")
    shop.document("The rate is in tax.py.")
    shop.commit()
    shop.delete("old.py")
    shop.git("switch", "-qc", "side")
    shop.change("src/cart.py", "cart_total", "total")
    shop.change("src/tax.py", "20", "21")
    shop.git("switch", "-q", "main")
    shop.write("other.py", "y")
    shop.commit()
    shop.git("switch", "-q", "side")
    return shop


EXPECTED = {
    "Name": (["src/cart.py"], ["name"]),
    "Count in cents": (["src/tax.py"], []),
    "Glob": (["src/tax.py"], []),
}


def test_it_lists_what_the_change_bears_on(branch):
    assert affected(branch) == EXPECTED
    assert affected(branch, "HEAD") == {}


def test_a_confirmation_in_the_change_settles_it(branch):
    branch.delete("src/tax.py")
    stale = [each.memory.id for each in compared(branch).affected if each.marks]
    assert ADR in stale
    for memory_id in stale:
        branch.confirm(memory_id)
    branch.commit()
    assert not any(each.marks for each in compared(branch).affected)


def test_a_pull_requests_merge_needs_a_depth_of_two_and_less_is_told_so(branch, tmp_path):
    branch.git("switch", "-q", "main")
    branch.git("merge", "-q", "--no-edit", "side")
    for depth in (1, 2):
        branch.git("clone", "-q", f"--depth={depth}", branch.root.as_uri(), tmp_path / str(depth))
    assert affected(Shop(tmp_path / "2"), "HEAD^1") == EXPECTED
    obstacle = compared(Shop(tmp_path / "1"), "HEAD^1").obstacle
    assert obstacle.startswith("git does not know HEAD^1")
    assert "`git fetch --unshallow`" in obstacle


@pytest.mark.parametrize("ref", ["nowhere", "--all"])
def test_an_unknown_ref_is_named(shop, ref):
    assert compared(shop, ref).obstacle == f"git does not know {ref}. Check the name, or fetch it."
