import random

import pytest

RECORDS = {
    "postgres": (
        "Use PostgreSQL for the billing database",
        "Invoices need transactions across tables. MongoDB was rejected for lacking them.",
    ),
    "kafka": (
        "Kafka consumer lag after a rebalance",
        "Raise max.poll.interval.ms, then restart the consumers one at a time and check the lag.",
    ),
    "proxy": (
        "Uploads fail behind the proxy",
        "The log shows ECONNRESET or error E4012. Raise client_max_body_size in nginx and retry.",
    ),
    "pnpm": ("Prefer pnpm over npm", "The lock file is pnpm's. Never commit package-lock.json."),
    "stripe": (
        "Stripe allows 100 requests a second",
        "Batch jobs must throttle, or webhooks are delayed. Run the tests against the sandbox.",
    ),
    "flaky": (
        "Checkout test is flaky in CI",
        "It depends on the timezone. We go ahead with retries until the clock is injected.",
    ),
    "effect": ("Clean up subscriptions", "Every useEffect that subscribes returns a teardown."),
}
CHATTER = (
    "Morning! I was reading through yesterday's notes on the train, and honestly I am not sure "
    "where we landed. My manager wants a short update before lunch, so no need for a long essay. "
)


@pytest.fixture
def project(store):
    for name, (title, body) in RECORDS.items():
        store.write(name, title, body)
    return store


@pytest.mark.parametrize(
    ("prompt", "name"),
    [
        ("which db did we pick for billing?", "postgres"),
        ("why postgres and not mongodb?", "postgres"),
        ("the consumers are lagging again", "kafka"),
        ("why is the kafka thing so slow?", "kafka"),
        ("uploading a big video fails", "proxy"),
        ("E4012", "proxy"),
        ("I keep getting econnreset", "proxy"),
        ("npm install left-pad", "pnpm"),
        ("write a batch job that refunds everyone through stripe", "stripe"),
        ("is there a rule about useEffect?", "effect"),
        (CHATTER + "Anyway, that flaky checkout test is red again, could you look?", "flaky"),
        (CHATTER + "A customer sent a screenshot that says E4012. " + CHATTER, "proxy"),
    ],
)
def test_a_prompt_on_topic_gets_its_record_first(project, prompt, name):
    assert project.find(prompt)[:1] == [name]


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "yes",
        "ok go ahead",
        "run the tests",
        "commit this",
        "check the log file for errors",
        "restyle the sidebar so that the tables have rounded corners",
        CHATTER,
    ],
)
def test_a_prompt_off_topic_gets_nothing(project, prompt):
    assert project.find(prompt) == []


def test_one_word_is_a_subject_in_a_question_but_not_in_an_order(project):
    assert project.find("what about the sandbox?") == ["stripe"]
    assert project.find("sandbox it") == []


def test_the_wider_search_matches_any_term(project):
    assert project.find("give the tables rounded corners", gate=False) == ["postgres"]


def test_a_larger_store_asks_for_more_evidence(store):
    store.write("proxy", *RECORDS["proxy"])
    prompt = "uploads of the quarterly sales spreadsheet for finance"
    assert store.find(prompt) == ["proxy"]
    for number in range(200):
        store.write(f"other-{number}", f"Subject{number}")
    assert store.find(prompt) == []
    assert store.find("uploads behind the proxy") == ["proxy"]


def test_a_longer_record_asks_for_more_evidence(store):
    title, body = RECORDS["proxy"]
    store.write("proxy", title, body + " lorem ipsum" * 500)
    assert store.find("uploads of the quarterly sales spreadsheet for finance") == []
    assert store.find("uploads behind the proxy") == ["proxy"]


def test_capitals_make_a_name_of_an_everyday_word(project):
    project.write("sqlite", "Support SQLite 3.31", "It has no RETURNING clause.")
    for number in range(5):
        project.write(f"other-{number}", f"Handler {number} returns early", "NEVER skip the README")
    assert project.find("use RETURNING to get the last pk after insert") == ["sqlite"]
    assert "sqlite" in project.find("returning", limit=10, gate=False)
    assert project.find("NEVER mind the README on my laptop") == []
    assert project.find("STOP RETURNING MY PARCELS") == []


def test_languages_that_differ_by_a_sign_are_different_words(project):
    project.write("cpp", "The engine is C++17")
    project.write("csharp", "The tools are in C#")
    assert project.find("C++") == ["cpp"]
    assert project.find("c#") == ["csharp"]


def test_a_cited_path_is_searched_like_text(project):
    project.write("fixtures", "Share one database", files=["tests/conftest.py"])
    assert project.find("conftest") == ["fixtures"]


def test_a_touched_file_lifts_the_memories_about_it(store):
    store.write("a", "Kafka lag", files=["src/orders.py"])
    store.write("b", "Kafka lag", files=["src/refunds.py"])
    assert store.find("kafka lag") == ["a", "b"]
    assert store.find("kafka lag", files=["src/refunds.py"]) == ["b", "a"]
    assert store.find("ok go ahead", files=["src/refunds.py"]) == []


def test_a_store_of_one_record_works(store):
    store.write("kafka", *RECORDS["kafka"])
    assert store.find("kafka is lagging, any idea why?") == ["kafka"]
    assert store.find("check the time") == []


@pytest.mark.parametrize("field", ["title", "body"])
@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("验证用户身份失败", "用户"),
        ("验证用户身份失败", "为什么验证用户身份会失败？"),
        ("数据库死锁", "锁"),
        ("调用Redis超时", "redis"),
        ("データベースの接続エラー", "データベース"),
        ("사용자가 로그인할 수 없습니다", "사용자 로그인"),
        ("การยืนยันตัวตนผู้ใช้ล้มเหลว", "ผู้ใช้"),
        ("उपयोगकर्ता प्रमाणीकरण विफल", "प्रमाणीकरण"),
        ("Ошибка миграции базы", "МИГРАЦИЯ"),
        ("The café opens", "cafe"),
        ("The cafe opens", "cafe\u0301"),
        ("Straße gesperrt", "STRASSE"),
        ("Hosted on GitHub", "github"),
        ("Hosted on github", "GitHub"),
        ("parseInvoiceHeader throws", "invoice header"),
        ("retry_budget is shared", "retryBudget"),
    ],
)
def test_words_are_found_in_any_script_and_spelling(store, field, text, query):
    store.write("wanted", **{"title": "Note", field: text})
    store.write("other", "别的 другое अन्य", "Something unrelated")
    assert store.find(query) == ["wanted"]


def test_marks_that_spell_a_word_are_kept(store):
    store.write("work", "काम")
    assert store.find("कम", gate=False) == []


@pytest.mark.parametrize(
    "syntax",
    ["don't", "a/b", "x AND", "status: done", '"', "'", "NEAR(", "*", "^", "-", "\0", "\ud800"],
)
def test_query_syntax_is_plain_text(project, syntax):
    assert project.find(f"kafka rebalance {syntax}")[:1] == ["kafka"]
    assert project.find(syntax) == []


def test_any_text_can_be_stored_and_found_by_itself(store):
    generator = random.Random(7)
    alphabet = "abeyYZ019_ _\"'*:(-\n\0é\u0301ßİﬁ½™Яь用户のー가\u1100กั्क\u200d\ud800😀"
    texts = ["".join(generator.choices(alphabet, k=generator.randrange(30))) for _ in range(150)]
    for at, text in enumerate(texts):
        store.write(str(at), text, key=text, group=text)
    store.index.refresh()
    for at, text in enumerate(texts):
        result = store.index.search(text, len(texts), gate=False)
        assert not result.hits or str(at) in store.names(result.hits)
        assert all(line.isprintable() for line in result.explain())
        assert str(store.path(at)) in store.index.with_key(text)
    assert store.index.validate() == []
    assert store.index_path.exists()


def test_both_ends_of_a_huge_prompt_are_read(project):
    pasted = " ".join(f"line{number}" for number in range(100_000))
    assert project.find(f"What is E4012? {pasted}") == ["proxy"]
    assert project.find(f"{pasted} What is E4012?") == ["proxy"]


def test_title_and_tags_outrank_the_body(store):
    store.write("body", "Rotate keys", "vault")
    store.write("tag", "Rotate keys", tags=["vault"])
    store.write("title", "Rotate vault", "keys")
    assert store.find("vault", gate=False) == ["title", "tag", "body"]


def test_a_lower_weight_ranks_below_an_equal_record(store):
    store.write("a", "Kafka lag", weight=0.7)
    store.write("b", "Kafka lag")
    assert store.find("kafka lag") == ["b", "a"]


def test_inactive_records_and_skipped_groups_take_no_places(store):
    for number in range(40):
        store.write(f"session-{number}", "Kafka lag", group="session")
        store.write(f"retired-{number}", "Kafka lag", active=False)
    store.write("kafka", *RECORDS["kafka"])
    assert store.find("kafka lag", skip_groups=["session"]) == ["kafka"]


@pytest.mark.parametrize("limit", [0, 1, 30])
def test_the_limit_holds(store, limit):
    for number in range(40):
        store.write(str(number), "Kafka lag")
    assert len(store.find("kafka lag", limit)) == limit


def test_a_hit_names_the_words_that_matched(project):
    project.index.refresh()
    (hit,) = project.index.search("Kafka is rebalancing on Mondays", 5).hits
    assert hit.matched == ["kafka", "rebalancing"]


def test_the_explanation_covers_terms_and_candidates(project):
    project.index.refresh()
    text = "\n".join(project.index.search("the kafka consumer log on Mondays", 5).explain())
    assert "Terms used: kafka (in 1)" in text
    assert "In no record: Mondays" in text
    assert "Dropped as filler: the, on" in text
    assert "kafka.json: passed" in text
    assert "proxy.json: held back, too little evidence" in text


@pytest.mark.parametrize(
    ("title", "body", "everyday", "on_topic"),
    [
        ("Android tests", "Create a draft PR first.", "create a draft PR please", "android tests"),
        (
            "決済の再試行",
            "失敗したらテストを実行してください",
            "テストを実行してください",
            "決済の再試行は？",
        ),
        ("支付重试", "失败后帮我运行一下测试", "帮我运行一下测试", "支付重试怎么做"),
        ("Zahlungen", "Das funktioniert so nicht.", "Warum funktioniert das nicht?", "Zahlungen?"),
    ],
)
def test_everyday_words_bring_no_long_note_in_any_language(store, title, body, everyday, on_topic):
    store.write_document("note", title, body, "lorem ipsum " * 200)
    assert (store.find(everyday), store.find(on_topic)) == ([], ["note"])
