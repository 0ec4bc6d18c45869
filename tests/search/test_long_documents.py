import pytest

from memhooks.search.document import Document

FILLING = [" ".join(f"topic{row}x{word}" for word in range(30)) for row in range(20)]
SCATTERED = ["We ship on Fridays.", "Brokers are cheap.", "Tenants vary.", "Quotas exist."]


@pytest.fixture
def library(store):
    decision = "Each tenant gets quotas on the shared brokers, which throttle its producers."
    rejected = "Pulsar was rejected, as nobody here has operated Pulsar before."
    store.write_document("streams", "Event streaming with Kafka", *FILLING, decision, rejected)
    store.write_document("release", "Deployment calendar", *SCATTERED, *FILLING)
    return store


def test_words_count_where_they_meet_in_one_passage(library):
    prompt = "throttle tenant producers by quotas on brokers"
    assert library.find(prompt, limit=1) == ["streams"]
    (hit,) = library.index.search(prompt, 1).hits
    assert hit.passage.startswith("Each tenant gets quotas")


def test_words_that_are_scattered_over_a_document_do_not(library):
    words = ["okapi", "lemur", "tapir", "bison"]
    library.write_document("zoo", "Animals", " ".join(words), *FILLING)
    assert library.find("bison tapir lemur okapi") == ["zoo"]
    library.write_document("zoo", "Animals", *words, *FILLING)
    assert library.find("bison tapir lemur okapi") == []


@pytest.mark.parametrize(
    "prompt", ["what did we decide about Kafka?", "why kafka", "kafka", "why not Pulsar?"]
)
def test_a_short_question_finds_the_document_about_its_subject(library, prompt):
    assert library.find(prompt) == ["streams"]


@pytest.mark.parametrize("prompt", ["ship it", "operate it", "can we ship?", "ok go ahead"])
def test_an_everyday_prompt_finds_none(library, prompt):
    assert library.find(prompt) == []


def test_documents_do_not_change_what_records_score(store):
    store.write("proxy", "Uploads fail behind the proxy", "Raise the limit in nginx.")
    store.index.refresh()
    (alone,) = store.index.search("uploads behind nginx", 5).hits
    for number in range(30):
        store.write_document(f"page-{number}", "Handbook", "uploads", *FILLING, "nginx")
    store.index.refresh()
    (beside,) = store.index.search("uploads behind nginx", 5).hits
    assert (beside.path, beside.score) == (alone.path, alone.score)
    assert store.index.validate() == []


def test_records_and_documents_share_the_places_and_the_explanation(library):
    library.write("lag", "Kafka lag")
    assert library.find("event streaming with kafka") == ["streams", "lag"]
    assert library.find("why is there kafka lag?")[0] == "lag"
    text = "\n".join(library.index.search("event streaming with kafka", 5).explain())
    assert text.index("Among the records") < text.index("lag.json: passed")
    assert text.index("Among the documents") < text.index("streams.md: passed")


def test_spare_places_go_to_the_documents_that_a_hit_links_to(library):
    library.write_document("lag", "Consumer lag", "Restart them.", links=["../Release.md", "gone"])
    assert library.find("consumer lag") == ["lag", "release"]
    assert library.find("consumer lag", limit=1) == ["lag"]
    assert library.find("consumer lag", gate=False) == ["lag"]


def test_an_edit_a_new_file_and_a_removal_show_at_once(library):
    assert library.find("why kafka?") == ["streams"]
    library.write_document("release", "Quokka care")
    library.write_document("new", "Wombat care")
    (library.pages / "streams.md").unlink()
    assert library.find("quokka") == ["release"]
    assert library.find("wombat") == ["new"]
    assert library.find("why kafka?") == []


def test_a_draft_is_similar_to_the_passage_that_it_repeats(library):
    library.index.refresh()
    body = "Each tenant gets quotas on the shared Kafka brokers, which throttle its producers."
    (hit,) = library.index.similar(Document("Tenant quotas", [], body, "decision", "", True), 5)
    assert hit.path.endswith("streams.md")
