import random

from memhooks.search import duplicates
from memhooks.search.document import Document
from memhooks.search.duplicates import near_duplicates

TITLE = "Kafka consumer lag after a rebalance"
BODY = "Raise the poll interval, then restart the consumers one at a time and watch the dashboard."


def document(title, body="", active=True):
    return Document(title, [], body, "runbook", "", active)


def scores(store, title, body):
    store.write("kafka", TITLE, BODY)
    store.write("retired", TITLE, BODY, active=False)
    store.write("redis", "Redis evicts sessions", "Raise maxmemory, then restart.")
    store.index.refresh()
    hits = store.index.similar(document(title, body), 5)
    return {name: hit.score for name, hit in zip(store.names(hits), hits, strict=True)}


def test_a_copy_scores_one(store):
    assert scores(store, TITLE, BODY) == {"kafka": 1}


def test_a_light_rewording_is_a_near_duplicate(store):
    found = scores(store, "Kafka consumers lagging on rebalance", BODY.replace("watch", "check"))
    assert 0.8 <= found["kafka"] < 1


def test_the_same_title_over_another_body_is_similar_but_no_duplicate(store):
    assert 0 < scores(store, TITLE, "Switch to the cooperative sticky assignor.")["kafka"] < 0.8


def test_a_shared_subject_is_not_enough(store):
    assert scores(store, "Kafka topics are named by team", "Prefix each with its owner.") == {}


def test_a_document_without_terms_is_like_nothing(store):
    assert scores(store, "the", "") == {}
    assert near_duplicates([document("the"), document("the")]) == []


def test_each_active_copy_is_paired_with_its_original():
    copy = document(TITLE, BODY)
    documents = [document(TITLE, BODY, active=False), copy, document("Redis"), copy, copy]
    assert near_duplicates(documents) == [(1, 3), (1, 4)]


def test_a_copy_is_found_far_from_its_original(monkeypatch):
    monkeypatch.setattr(duplicates, "_BLOCK", 2)
    others = [document(f"Subject{number}") for number in range(5)]
    reworded = document(TITLE, BODY.replace("watch", "check"))
    documents = [document(TITLE, BODY), *others, reworded, others[0]]
    assert near_duplicates(documents) == [(0, 6), (1, 7)]


def test_near_duplicates_agrees_with_comparing_every_pair():
    generator = random.Random(11)
    words = [f"w{number}" for number in range(24)]
    sets = [set(generator.sample(words, generator.randint(1, 20))) for _ in range(400)]
    expected, originals = [], []
    for at, terms in enumerate(sets):
        alike = [o for o in originals if 5 * len(terms & sets[o]) >= 2 * len([*terms, *sets[o]])]
        if alike:
            expected.append((alike[0], at))
        else:
            originals.append(at)
    assert len(expected) > 20
    assert near_duplicates([document(" ".join(terms)) for terms in sets]) == expected
