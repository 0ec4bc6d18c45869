import pytest

from report.memories import CONTENT, add, days_ago, write_page
from repos import run

VIEWS = ("records", "files", "review", "checkpoints", "sessions", "activity")
MARKUP = '</script><!--<script><img src=x onerror="document.title=1"> $data &amp; \u2028'


def go(browser, view):
    browser.click(f"nav a[data-view='{view}']")


def test_search_and_filters_narrow_the_records(browser, filled):
    browser.open(write_page(filled, personal=True))
    browser.fill("owner", "Team")
    everything = ["Orders live in Postgres", "Login fails"]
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
    assert browser.texts("#widen") == ["Show 1 that the filters hide"]
    browser.click("#widen")
    assert browser.texts(".title") == ["Orders live in Mongo"]


def test_the_keyboard_alone_reaches_a_history_and_the_record_that_was_replaced(browser, filled):
    browser.open(write_page(filled))
    browser.press("Tab", "Tab", "Tab", "Tab", "Enter")
    assert browser.texts("h2") == ["No longer match the code (1)", "Expired (1)", "Retired (1)"]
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
    for view in ("checkpoints", "sessions", "activity"):
        go(browser, view)
        assert "--personal" in browser.texts(".note")[0]
    assert browser.texts(".key") == ["Decision 2", "Runbook 1", "Constraint 1"]

    browser.open(write_page(filled, personal=True))
    browser.click("summary")
    assert browser.texts(".path:has(+ .warn)") == ["src/gone.py"]
    go(browser, "review")
    assert browser.texts(".finding:has(.badge) .title") == ["A PRIVATE idea"]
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
        browser.reload()
        assert (browser.value(red) < 128) != dark
        browser.click("#theme")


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


def test_each_step_has_a_link_that_survives_a_reload_and_back_undoes_it(browser, filled):
    def seen():
        fields = browser.value("['query', 'owner'].map((id) => document.getElementById(id).value)")
        return fields, browser.texts(".title"), browser.texts("[open] .title")

    browser.open(write_page(filled, personal=True))
    steps = [seen()]
    for typed in ("o", "or", "orders"):
        browser.fill("query", typed)
    steps.append(seen())
    browser.fill("owner", "Personal")
    steps.append(seen())
    browser.click("summary")
    steps.append(seen())
    assert steps[-1] == (["orders", "Personal"], ["A PRIVATE idea"], ["A PRIVATE idea"])
    browser.reload()
    assert seen() == steps[-1]
    browser.leave()
    for step in reversed(steps):
        browser.back()
        assert seen() == step


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("#record?id=mongo", "Orders live in Mongo"),
        ("#record?id=absent", "no record called absent"),
        ("#records?category=%3Cb%3E&order=constructor", "Login fails"),
        ("#constructor", "Login fails"),
    ],
)
def test_a_link_opens_its_record_and_a_wrong_one_does_no_harm(browser, filled, address, shown):
    browser.open(write_page(filled), address=address)
    assert shown in browser.texts("#view")[0]


def test_search_ignores_punctuation_plurals_and_how_a_letter_is_typed(browser, repo):
    add(repo, "a", "Billing caches in Redis")
    add(repo, "b", "Don’t deploy from Łódź on a Straße", "runbook")
    add(repo, "c", "The C++ retry policy", "runbook")
    browser.open(write_page(repo))
    searches = {
        "a": [
            "billing decisions",
            "billing, redis",
            '"redis"',
            "'Redis'",
            "“in redis”",
            "(redis)?",
        ],
        "b": ["lodz", "don't", "dont", "STRASSE"],
        "c": ["c++", "retries policies"],
        "": ['"redis in"', "c#", "billing runbooks"],
    }
    titles = dict(zip("abc", sorted(browser.texts(".title")), strict=True))
    for wanted, queries in searches.items():
        for query in queries:
            browser.fill("query", query)
            assert browser.texts(".title") == [titles[key] for key in wanted], query


def test_what_no_longer_holds_is_not_active_and_has_a_badge_and_a_filter(browser, filled):
    add(filled, "old", "Old", content={**CONTENT["decision"], "status": "superseded"})
    debt = {
        "status": "resolved",
        "priority": "low",
        "description": "Slow",
        "reason_deferred": "Time",
    }
    add(filled, "paid", "Paid", "tech_debt", content=debt)
    browser.open(write_page(filled))
    assert browser.texts(".title") == ["Orders live in Postgres", "Login fails"]
    states = {"superseded": "Old", "resolved": "Paid", "expired": "Payments are rate limited"}
    for state, title in states.items():
        browser.fill("status", state)
        assert (browser.texts(".title"), browser.texts(".ended")) == ([title], [state.title()])


def test_needs_review_shows_what_mem_review_shows_with_a_command_that_works(browser, repo):
    for name in ("one", "two"):
        add(repo, name, "Orders live in Postgres")
    capture = {"unreviewed": True, "fact": "f", "expires_at": days_ago(-9)}
    add(repo, "mine", "Login fails", "runbook", top=".git/memsetup", **capture)
    browser.open(write_page(repo, personal=True), address="#review")
    assert browser.texts(".overview a") == [
        "Say the same: 1",
        "Learned or captured, and not yet reviewed: 1",
    ]
    assert all(reason in repo.mem("review").stdout for reason in browser.texts(".reason"))
    assert browser.texts(".file")[0] == "_memory/decisions/one.json"
    assert f"Ends on {days_ago(-9)[:10]}" in browser.texts(".finding")[1]
    run("sh", "-c", browser.texts(".command code")[0], cwd=repo.root)
    assert repo.json("_memory/decisions/one.json")["record_status"] == "retired"


def test_one_update_is_one_entry_with_what_it_added_and_removed(browser, repo):
    add(repo, "postgres", "Orders live in Postgres", tags=["shop", "old"])
    repo.commit()
    rationale = [*CONTENT["decision"]["rationale"], "It is cheap."]
    update = {"tags": ["shop", "new"], "content": {"rationale": rationale}, "confidence": 0.5}
    repo.mem("update", "postgres", repo.draft(update))
    browser.open(write_page(repo), address="#record?id=postgres")
    assert len(browser.texts(".history > li")) == 2
    assert browser.texts("del") == ["old"]
    assert sorted(browser.texts("ins")) == ["0.5", "It is cheap.", "new"]


def test_the_files_view_leads_from_a_folder_to_its_memories_and_what_went_stale(browser, repo):
    for path in ("src/cart.py", "src/tax.py"):
        repo.write(path, f"# {path}\n")
    add(repo, "cart", "Carts are immutable", related_files=["src/cart.py"])
    add(repo, "typed", "Python is typed", related_files=["src/**/*.py"])
    repo.write("docs/adr/0001-tax.md", "# 1. Tax is rounded\n\n## Decision\n\nSee `src/tax.py`.\n")
    repo.commit()
    repo.git("rm", "-q", "src/tax.py")
    deleting = repo.commit()
    browser.open(write_page(repo), address="#files")
    assert browser.texts(".entry > *") == ["src/", "1 possibly stale", "3 memories"]
    browser.click(".entry a")
    assert browser.texts(".entry a") == ["**/*.py", "cart.py", "tax.py"]
    browser.click(".entry a[href$='cart.py']")
    assert browser.texts(".title") == ["Carts are immutable", "Python is typed"]
    browser.back()
    browser.click(".entry a[href$='tax.py']")
    browser.click("summary")
    body = browser.texts("details dl")[0]
    assert f"src/tax.py was deleted in {deleting[:10]}" in body
    assert "Added by Test in" in body


@pytest.mark.parametrize(
    ("profile", "advice"), [("full", "In Claude Code, type /remember"), ("checkpoint", "update --")]
)
def test_an_empty_page_says_what_to_do_in_this_profile(browser, make_repo, profile, advice):
    browser.open(write_page(make_repo(profile)))
    [said] = browser.texts(".note")
    assert advice in said
    assert ("/remember" in said) == (profile == "full")


def test_a_plot_has_dates_and_on_a_phone_all_of_its_numbers(browser, filled):
    page = write_page(filled)
    for width, least in ((1100, 7), (320, 4)):
        browser.open(page, width=width, address="#activity")
        assert len(browser.texts(".dates time")) >= least
        browser.click("summary")
        edges = "[...document.querySelectorAll('td')].map((e) => e.getBoundingClientRect().right)"
        assert 0 < max(browser.value(edges)) <= width
