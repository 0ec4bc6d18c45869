"""Finding and reading things on the page: files, documents, links and lessons."""

import json
import random

import pytest

from memhooks.core import activity_log
from memhooks.core.project import Project
from memhooks.recall.by_file import about_file
from memhooks.records.store import Store
from memhooks.sessions import log
from report.memories import CONTENT, add, contents_of, days_ago, write_page

PATTERNS = [
    *("src/**/*.py", "*.py", "src/*", "src/pay/", "SRC/Pay/card.py", "*.{ts,tsx}", "src/*/tests"),
    *("**/pay/**", "app/[id]/page.tsx", "docs/?.md", "web\\größe.ts", "./Makefile"),
]
FILES = [
    *(
        "src/pay/card.py",
        "src/pay/tests/a.js",
        "src/main.go",
        "web/größe.ts",
        "docs/a.md",
        "top.py",
    ),
    *("app/[id]/page.tsx", "Makefile", "lib/order_queue.rb", "lib/ledger.go", "web/index.js"),
]


def adr(repo, number, title, status, text="Because."):
    content = f"# {number}. {title}\n\n## Status\n\n{status}\n\n## Decision\n\n{text}\n"
    repo.write(f"docs/adr/{number:04}-x.md", content)


def test_any_path_gives_what_mem_search_gives(browser, repo, monkeypatch):
    monkeypatch.chdir(repo.root)
    for path in FILES:
        repo.write(path, f"{path}\n")
    for number, pattern in enumerate(PATTERNS):
        add(repo, f"r{number}", f"Record {number}", related_files=[pattern])
    add(repo, "named", "OrderQueue fills ledger.go and index.js")
    add(repo, "over", "Over", related_files=["*.py"], expires_at=days_ago(1))
    adr(repo, 1, "Cards", "Deprecated", "See `pay/card.py`.")
    repo.commit()
    repo.git("mv", "Makefile", "Justfile")
    repo.commit()
    browser.open(write_page(repo), address="#files")
    parts = [part for path in FILES for part in path.split("/")]
    chance = random.Random(3)
    made_up = ["/".join(chance.choices(parts, k=chance.randint(1, 3))) for _ in range(25)]
    store, found = Store(Project(str(repo.root))), {}
    for path in [*FILES, "Justfile", "src", "src/pay", "./src/pay/", "src\\pay", "docs/", *made_up]:
        browser.fill("path", path)
        found[path] = sorted(browser.texts(".title"))
        assert found[path] == sorted(m.title for m in about_file(store, path, limit=99)), path
    assert {"Record 0", "Record 1", "Record 4"} <= set(found["src/pay"])
    assert found["src/pay"] == found["./src/pay/"]
    assert found["Justfile"] == ["Record 11"]


def test_a_document_is_rendered_and_its_html_and_images_stay_inert(browser, repo):
    text = (
        "**Bold**, [next](0002-x.md), [code](../../a.py), [bad](javascript:alert(1)).\n\n"
        "![logo](https://example.invalid/a.png) <img src=x onerror='document.title=1'>\n\n"
        "| a |\n|--:|\n| 1 |\n\n<script>document.title=2</script>"
    )
    adr(repo, 1, "Cents", "Accepted", text)
    adr(repo, 2, "Tax", "Accepted")
    browser.open(write_page(repo), address="#record?id=docs/adr/0001-x.md")
    assert browser.texts(".document-text :is(strong, td)") == ["Bold", "1"]
    assert browser.texts(".document-text a") == ["next", "logo"]
    assert "<img src=x" in browser.texts(".document-text")[0]
    assert browser.value("[document.images.length, document.scripts.length]") == [0, 2]
    browser.click(".document-text a[href^='#']")
    assert browser.texts(".title") == ["Tax"]


def test_an_adr_has_its_status_counts_as_a_decision_and_leads_to_its_successor(browser, repo):
    adr(repo, 1, "Floats", "Superseded by [ADR-2](0002-x.md)")
    adr(repo, 2, "Cents", "Accepted")
    adr(repo, 3, "Decimals", "Proposed")
    add(repo, "idea", "Fractions", content={**CONTENT["decision"], "status": "proposed"})
    browser.open(write_page(repo), address="#records?category=decision")
    assert browser.texts(".title") == ["Cents"]
    browser.fill("status", "proposed")
    assert sorted(browser.texts(".title")) == ["Decimals", "Fractions"]
    browser.fill("status", "superseded")
    browser.click("summary")
    assert browser.texts("dd a")[0] == "Cents"


def test_a_constraint_ends_on_its_last_day_and_a_retired_one_is_not_called_active(browser, repo):
    content = {**CONTENT["constraint"], "expires": "2999-06-30"}
    add(repo, "june", "June", "constraint", content=content)
    add(repo, "old", "Old", "constraint", record_status="retired")
    browser.open(write_page(repo), address="#records?status=all")
    browser.click("summary")
    assert "Ends on 2999-06-30" in browser.texts("#view")[0]
    assert "Active" not in browser.texts("dt")


def test_a_link_to_an_open_record_shows_it(browser, repo):
    for n in range(70):
        add(repo, f"r{n}", f"Record {n}", age=n)
    browser.open(write_page(repo), address="#records?open=r60")
    browser.value("0")
    assert 0 <= browser.value("document.querySelector('[open]').getBoundingClientRect().top") < 400


def test_related_records_show_by_title_also_within_another_store(browser, filled):
    add(filled, "newer", "Their newer one", top="../billing/_memory", supersedes="theirs")
    browser.open(write_page(filled, personal=True), address="#record?id=newer")
    browser.click("dd .row a[href^='#record?']")
    assert browser.texts(".title") == ["A PRIVATE neighbour"]


@pytest.mark.parametrize("query", ["ADR-32", "tech_debt", '"end to end"', '"end_to_end"'])
def test_hyphens_underscores_and_spaces_are_alike(browser, repo, query):
    add(repo, "wanted", "ADR 32 leaves tech debt in end-to-end tests")
    add(repo, "other", "To the end")
    browser.open(write_page(repo))
    browser.fill("query", query)
    assert browser.texts(".title") == ["ADR 32 leaves tech debt in end-to-end tests"]


def test_a_lesson_shows_its_triggers_and_only_to_its_owner_the_rest(browser, repo):
    check = {"on": "command", "match": "git push", "unless_ran": "make lint"}
    evidence = [{"quote": "Lint PRIVATE things first", "session": "s1", "at": days_ago(1)}]
    lesson = {"origin": "learned", "lesson": {"times": 3}, "evidence": evidence, "check": check}
    add(repo, "team", "Shared", "runbook", related_files=["a.py"], **lesson)
    add(repo, "mine", "Own", top=".git/memsetup", unreviewed=True, related_files=["a.py"], **lesson)
    project = Project(str(repo.root))
    for kind in ("stopped", "stopped", "stopped", "overridden"):
        activity_log.note(project, kind, id="mine")
    log.save(project, log.Entry(id="s1", asked=["Fix the PRIVATE ledger"], ended=1e9))
    assert "PRIVATE" not in write_page(repo).read_text("utf-8")
    browser.open(write_page(repo), address="#record?id=team")
    assert "`git push`, unless" in browser.texts("dl")[0]

    browser.open(write_page(repo, personal=True), address="#record?id=mine")
    assert browser.texts("blockquote") == ["Lint PRIVATE things first"]
    assert "Stopped 2 mistakes" in browser.texts(".badge")
    for view in ("review", "sessions", "activity", "files"):
        browser.click(f"nav a[data-view='{view}']")
        assert "personal" in "".join(browser.texts("#view .badge")).lower(), view
    browser.click("nav a[data-view='sessions']")
    assert browser.texts(".title") == ["Fix the PRIVATE ledger"]


def test_the_teams_page_has_no_ignored_document_and_no_personal_id(repo):
    adr(repo, 1, "Cents", "Accepted")
    adr(repo, 2, "A PRIVATE plan", "Accepted")
    repo.write("docs/adr/0003-PRIVATE.md", "").write_bytes(b"\xff\0")
    repo.write("docs/adr/.gitignore", "0002*\n0003*\n")
    repo.configure({"documents": {"paths": ["docs/adr"]}})
    add(repo, "new", "New", supersedes="a-private-idea")
    repo.commit()
    assert "private" not in json.dumps(contents_of(write_page(repo))).lower()


def test_a_shallow_clones_page_says_that_marks_may_be_missing(browser, repo, tmp_path):
    repo.commit()
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "clone")
    browser.open(write_page(type(repo)(tmp_path / "clone")), address="#review")
    assert "git fetch --unshallow" in browser.texts("#caveat")[0]
    assert "Nothing needs a review" not in browser.texts("#view")[0]
