"""`mem review`, and the commands that read documents and git."""

import json
import shlex

import pytest

import drafts
from drafts import service
from memhooks.core.errors import MemError
from memhooks.core.project import Project
from memhooks.features.store import review
from memhooks.features.store.service import SimilarError
from memhooks.records.from_text import content_from_text
from memhooks.records.store import Store

ADR = "docs/adr/0001-use-kafka.md"
ADR_TEXT = "# Use Kafka for orders\n\nStatus: accepted\n\n## Decision\n\nSee `src/orders.py`.\n"


@pytest.fixture
def repo(make_repo):
    return make_repo("full")


def stated(text, category="decision", **fields):
    content = content_from_text(category, text)
    return {"category": category, "title": text, "tags": ["a"], "content": content, **fields}


def save(repo, *arguments, private=False, **fields):
    return service(repo).create(stated(*arguments, **fields), private)["id"]


def due(repo):
    return {kind: set(ids) for kind, ids in service(repo).review().ids().items() if ids}


def test_a_pair_is_settled_by_the_printed_command_or_by_confirming_both(repo):
    old, new = save(repo, "Support Python 3.10"), save(repo, "Minimum Python is 3.11", "constraint")
    assert due(repo) == {"contradiction": {old, new}}
    text = repo.mem("review").stdout
    assert text.startswith("contradiction (2):\n- ") and f"It seems to contradict {old}." in text
    repo.mem(*shlex.split(text.splitlines()[3])[1:])
    [retired] = due(repo).pop("retired")
    assert list(due(repo)) == ["retired"]
    service(repo).move(retired, "restore")
    repo.mem("confirm", old)
    repo.mem("confirm", new, "mistyped", status=1)
    assert list(due(repo)) == ["contradiction"]
    assert repo.mem("confirm", old, new).stdout.count("Confirmed ") == 2
    assert due(repo) == {}


def test_rivals_are_found_through_later_successors(repo):
    first = save(repo, "Queue one")
    left, right = (save(repo, title, supersedes=first) for title in ("Kafka", "RabbitMQ"))
    later = save(repo, "NATS", supersedes=left)
    assert due(repo)["rivals"] == {later, right}


def test_a_reversal_stops_a_careful_save_until_it_supersedes(repo):
    old = save(repo, "We support Python 3.10 on every customer's long-term Ubuntu servers")
    draft = stated("Minimum Python is 3.11", "constraint")
    with pytest.raises(SimilarError, match=f"{old}.*supersedes"):
        service(repo).create(draft, unless_similar=True)
    service(repo).create({**draft, "supersedes": old}, unless_similar=True)
    assert due(repo) == {"retired": {old}}


def test_items_give_the_reason_the_file_the_command_and_the_end(repo):
    repo.write("src/orders.py", "def place_order(): ...\n")
    repo.write("src/cart.py", "class Cart: ...\n")
    repo.write(ADR, ADR_TEXT)
    moved = save(repo, "Carts hold cents", related_files=["src/cart.py"])
    capture = service(repo).create(stated("Rough words"), private=True)
    marks = {"unreviewed": True, "expires_at": "2999-01-01T00:00:00Z"}
    repo.write(capture["path"], repo.json(capture["path"]) | marks)
    repo.commit()
    repo.git("mv", "src/cart.py", "src/basket.py")
    repo.git("rm", "-q", "src/orders.py")
    commit = repo.commit()
    store = Store(Project(str(repo.root)))
    stale, renamed, rough = review.items(store)
    assert (stale["kind"], stale["file"], stale["command"]) == ("stale", ADR, f"mem confirm {ADR}")
    assert f"src/orders.py was deleted in {commit[:10]}" in stale["reason"]
    assert (renamed["id"], renamed["kind"]) == (moved, "moved")
    assert (rough["kind"], rough["ends_at"]) == ("unreviewed", marks["expires_at"])
    assert review.items(store, personal=False) == [stale, renamed]
    assert repo.mem_json("review", "--all") == [stale, renamed, rough]
    assert "It ends on 2999-01-01." in repo.mem("review").stdout
    assert service(repo).show(moved)["marks"][0]["now"] == "src/basket.py"


def test_show_gives_the_author_and_can_be_sent_back_as_a_draft(repo):
    record_id = save(repo, "Carts hold cents")
    assert "provenance" not in service(repo).show(record_id)
    commit = repo.commit()
    shown = json.loads(repo.mem("show", record_id).stdout)
    assert (shown["provenance"]["author"], shown["provenance"]["commit"]) == ("Test", commit)
    assert service(repo).update(record_id, {**shown, "title": "Cents"})["times_updated"] == 1


def test_documents_are_read_by_every_reader_and_refused_by_every_writer(repo):
    repo.write("src/orders.py", "")
    repo.write(ADR, ADR_TEXT)
    citing = save(repo, "Totals are cached", related_files=["src/"])
    assert [row["id"] for row in repo.mem_json("search", "kafka")] == [ADR]
    assert {row["id"] for row in repo.mem_json("search", "--file", "src/orders.py")} == {
        ADR,
        citing,
    }
    assert "--file" in repo.mem("search", status=2).stderr
    assert repo.mem("show", ADR).stdout.endswith(ADR_TEXT)
    assert "1 document in docs/adr" in repo.mem("status").stdout
    like = service(repo).candidates(stated("Use Kafka for orders"))
    assert [row["id"] for row in like["results"]] == [ADR]
    for write in (
        lambda mem: mem.update(ADR, {"title": "A"}),
        lambda mem: mem.move(ADR, "retire"),
        lambda mem: mem.promote(ADR, share=True),
        lambda mem: mem.to_edit(ADR),
        lambda mem: mem.resolve(ADR),
        lambda mem: mem.create(drafts.record(supersedes=ADR)),
    ):
        with pytest.raises(MemError, match=f"{ADR} is a document.*Edit that file"):
            write(service(repo))
    assert repo.read(ADR) == ADR_TEXT
