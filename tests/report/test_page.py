from report.memories import CONTENT, add, write_page

VIEWS = ("records", "review", "checkpoints", "activity")
MARKUP = '</script><!--<script><img src=x onerror="document.title=1"> $data &amp; \u2028'


def go(browser, view):
    browser.click(f"nav a[href='#{view}']")


def test_search_and_filters_narrow_the_records(browser, filled):
    browser.open(write_page(filled, personal=True))
    browser.fill("owner", "Team")
    everything = ["Orders live in Postgres", "Login fails", "Payments are rate limited"]
    searches = {
        "": everything,
        "CAFE joins": everything[:1],
        "用户": ["Login fails"],
        "src/gone": ["Login fails"],
        "( * don't": [],
    }
    for query, titles in searches.items():
        browser.fill("query", query)
        assert browser.texts(".title") == titles
    browser.fill("query", "")
    browser.fill("order", "created")
    assert browser.texts(".title") == everything[::-1]
    browser.fill("category", "runbook")
    assert browser.texts(".title") == ["Login fails"]
    browser.fill("query", "mongo")
    assert browser.texts(".tally button") == ["Show 1 that the filters hide"]
    browser.click(".tally button")
    assert browser.texts(".title") == ["Orders live in Mongo"]


def test_the_keyboard_alone_reaches_a_history_and_the_record_that_was_replaced(browser, filled):
    browser.open(write_page(filled))
    browser.press("Tab", "Tab", "Tab", "Enter")
    assert browser.texts("h2") == ["Possibly stale (1)", "Expired (1)"]
    browser.press("/")
    browser.call("Input.insertText", text="renamed")
    assert browser.texts(".title") == []
    browser.fill("query", "orders live")
    browser.press("Enter", *["Tab"] * 5, "Enter")
    assert browser.texts("del, ins") == ["Use a database", "Orders live in Postgres"]
    browser.press("Tab", "Enter")
    assert browser.texts(".title") == ["Orders live in Mongo"]


def test_each_view_shows_its_part_or_says_what_personal_adds(browser, filled):
    browser.open(write_page(filled))
    for view in ("checkpoints", "activity"):
        go(browser, view)
        assert "--personal" in browser.texts(".note")[0]
    assert browser.texts(".key") == ["Decision 2", "Runbook 1", "Constraint 1"]

    browser.open(write_page(filled, personal=True))
    go(browser, "review")
    browser.click("summary")
    assert browser.texts("code:has(+ .warn)") == ["src/gone.py"]
    assert "Unreviewed (1)" in browser.texts("h2")
    go(browser, "checkpoints")
    assert browser.texts(".gist") == ["Finish the PRIVATE ledger", "Start the PRIVATE ledger"]
    go(browser, "activity")
    browser.click("summary")
    assert browser.texts("figure:last-child td")[1:] == ["1", "1"]


def test_stored_markup_stays_text(browser, repo):
    change = dict.fromkeys(("date", "summary", "field", "old_value"), MARKUP)
    change["new_value"] = [1.5, "\0"]
    content = {**CONTENT["decision"], "context": MARKUP, "decision": MARKUP}
    fields = {"content": content, "changes": [change], "related_files": [MARKUP], "origin": MARKUP}
    add(repo, "markup", MARKUP, tags=[MARKUP[:60]], **fields)
    repo.write("_memory/decisions/<img src=x>.json", "{")
    repo.write(".git/memsetup/checkpoints/a.md", f"## Task\n- {MARKUP}\n## Blockers\n- {MARKUP}")
    browser.open(write_page(repo, personal=True))
    assert browser.texts(".title") == [MARKUP.strip()]
    for view in VIEWS:
        go(browser, view)
        browser.click("summary")
    assert browser.value("[document.images.length, document.scripts.length]") == [0, 2]
    assert browser.value("document.title") == "shop: memory"


def test_it_follows_the_systems_theme_until_the_button_is_used(browser, repo):
    red = "Number(getComputedStyle(document.documentElement).backgroundColor.match(/\\d+/)[0])"
    page = write_page(repo)
    for dark in (False, True):
        browser.open(page, dark=dark)
        assert (browser.value(red) < 128) == dark
        browser.click("#theme")
        assert (browser.value(red) < 128) != dark
    assert "No records yet" in browser.texts(".note")[0]


def test_no_view_is_wider_than_a_small_phone(browser, filled):
    add(filled, "long", "W" * 120, tags=["w" * 80], related_files=["w" * 300])
    browser.open(write_page(filled, personal=True), width=320)
    for view in VIEWS:
        go(browser, view)
        browser.click("summary")
        assert browser.value("document.documentElement.scrollWidth") <= 320


def test_a_long_list_is_drawn_a_page_at_a_time_and_searched_whole(browser, repo):
    for n in range(120):
        add(repo, f"r{n}", f"Record {n:03}", age=n)
    browser.open(write_page(repo))
    assert len(browser.texts(".title")) == 50
    browser.click(".more")
    assert browser.value("document.activeElement.firstChild.innerText") == "Record 050"
    browser.click(".more")
    assert (len(browser.texts(".title")), browser.texts(".more")) == (120, [])
    browser.fill("query", "119")
    assert browser.texts(".title") == ["Record 119"]
