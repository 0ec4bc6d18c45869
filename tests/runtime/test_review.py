"""`mem review`, and the commands that read documents and git."""

import json
import random
import shlex

import pytest

import drafts
from drafts import service
from memhooks.core.errors import MemError
from memhooks.core.project import Project
from memhooks.features.store.service import SimilarError
from memhooks.recall.feedback import Feedback
from memhooks.records.from_text import content_from_text
from memhooks.records.store import Store
from memhooks.review.findings import Review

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
    assert text.startswith("contradiction (2):\n- ") and f"It seems to contradict {new}." in text
    repo.mem(*shlex.split(text.splitlines()[4])[1:])
    [retired] = due(repo).pop("retired")
    assert list(due(repo)) == ["retired"]
    service(repo).move(retired, "restore")
    repo.mem("confirm", old)
    repo.mem("confirm", new, "mistyped", status=1)
    assert list(due(repo)) == ["contradiction"]
    assert repo.mem("confirm", old, new).stdout.count("Confirmed ") == 2
    assert due(repo) == {}


def follow_advice(repo):
    """Carry out each retirement that the review advises, from top to bottom."""
    for item in list(service(repo).review().items()):
        _, verb, record_id, *by = shlex.split(item["command"])
        if verb == "retire":
            service(repo).move(record_id, verb, successor=by[1])


@pytest.mark.parametrize("words", ["Always Never", "Allow Deny", "Synchronously Asynchronously"])
def test_opposites_in_the_same_words_are_no_duplicates(repo, words):
    text = "{} retry a failed card payment against the gateway during the nightly billing run"
    pair = {save(repo, text.format(word)) for word in words.split()}
    assert due(repo) == {"contradiction": pair}


def test_the_advice_keeps_two_facts_that_differ_in_a_word_and_drops_a_copy(repo):
    text = "Keep {} in the eu-west bucket for seven years after issue"
    for thing in ("invoices", "receipts", "invoices", "receipts"):
        save(repo, text.format(thing))
    follow_advice(repo)
    left = {record["title"]: record["id"] for record in service(repo).records()}
    assert (len(service(repo).records()), due(repo)["alike"]) == (2, set(left.values()))


def test_the_advice_keeps_a_copy_that_comes_up_for_another_file(repo):
    pair = {save(repo, "Round money only once", related_files=[f"{app}/*"]) for app in "ab"}
    assert due(repo) == {"alike": pair}


def test_following_the_advice_leaves_the_right_record_of_each_subject(repo):
    chance, mem, best = random.Random(3), service(repo), {}
    for subject in range(25):
        words = " ".join(f"w{subject}x{n}" for n in range(6))
        for _ in range(chance.randint(2, 5)):
            stance = chance.choice(["Always", "Always", "Never"])
            private, expired = chance.random() < 0.4, chance.random() < 0.25
            draft = stated(f"{stance} retry {words}", "constraint")
            draft["content"]["expires"] = "2001-01-01" if expired else None
            saved = mem.create(draft, private)
            day = f"2026-01-01T00:00:{chance.randrange(60):02}Z"
            repo.write(saved["path"], repo.json(saved["path"]) | {"created_at": day})
            if not expired:
                best.setdefault(words, {})[saved["id"]] = (not private, day)
    follow_advice(repo)
    active = {record["id"] for record in service(repo).records()}
    for ranks in best.values():
        assert [ranks[each] for each in active & ranks.keys()] == [max(ranks.values())]
    assert due(repo).keys() == {"expired", "retired"}


def test_a_record_is_not_retired_in_favour_of_a_retired_one(repo):
    first, second = (save(repo, "Carts hold cents") for _ in range(2))
    repo.mem("retire", first, "--by", second)
    assert "cannot take its place" in repo.mem("retire", second, "--by", first, status=1).stderr
    assert "mem restore" not in repo.mem("review").stdout
    service(repo).move(second, "retire", "Superseded by events")
    assert f"mem restore {second}" in repo.mem("review").stdout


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
    stale, renamed, rough = Review(store).items()
    assert (stale["kind"], stale["file"], stale["command"]) == ("stale", ADR, f"mem confirm {ADR}")
    assert f"src/orders.py was deleted in {commit[:10]}" in stale["reason"]
    assert (renamed["id"], renamed["kind"]) == (moved, "moved")
    assert (rough["kind"], rough["ends_at"]) == ("unreviewed", marks["expires_at"])
    assert list(Review(store, personal=False).items()) == [stale, renamed]
    assert repo.mem_json("review", "--all") == [stale, renamed, rough]
    assert "It ends on 2999-01-01." in repo.mem("review").stdout
    assert service(repo).show(moved)["marks"][0]["now"] == "src/basket.py"


def test_an_overflowing_always_budget_and_an_overridden_check_are_listed(repo):
    for number in range(12):
        save(repo, " ".join(f"habit{number}x{n}" for n in range(10)), always=True)
    rule = save(repo, "Lint first", check={"on": "command", "match": "^git push"})
    project = Project(str(repo.root))
    for session in "abc":
        assert "overridden" not in due(repo)
        Feedback(project).note_overridden([Store(project).find(rule)], session)
    assert due(repo)["overridden"] == {rule} and 0 < len(due(repo)["overflow"]) < 6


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
