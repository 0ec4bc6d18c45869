"""How a long file divides into entries, and which of them are a journal."""

import pytest

from memhooks.documents.page import Page

A = "Freeze the clock in invoice tests, or they fail at midnight."
B = "The sandbox throttles webhooks after twenty calls in a minute."


def entries(text, name="LESSONS.md"):
    return Page(text, name).entries()


@pytest.mark.parametrize(
    ("text", "places"),
    [
        (f"# Lessons\nIntro.\n## Clocks\n{A}\n## Hooks\n{B}", [(3, "Clocks"), (5, "Hooks")]),
        (f"- {A}\n- {B}", [(1, "LESSONS"), (2, "LESSONS")]),
        (f"# All\n  -\t{A}\n    - Always.\n  -\t{B}", [(2, "All"), (4, "All")]),
        (f"# All\n- Rule: {A}\n- Seen: May\n- Rule: {B}\n- Seen: June", [(2, "All"), (4, "All")]),
        (f"# All\n## So we now do\n- {A}\n- {B}", [(3, "So we now do"), (4, "So we now do")]),
        (f"# All\n<!--\n-->\n1. {A}\n   - Always.\n2. {B}", [(4, "All"), (6, "All")]),
        (f"# All\n|When|What|\n|-|-|\n|May|{A}|\n|June|{B}|", [(4, "All"), (5, "All")]),
        (f"# All\n**Clocks.** {A}\n\n**Hooks.** {B}", [(2, "All"), (4, "All")]),
        (
            f"## X\n### What\nOdd.\n### So\n{A}\n## Y\n### What\nOdd.\n### So\n{B}",
            [(1, "X"), (6, "Y")],
        ),
        (
            f"## X\n- Rule: {A}\n- Seen: twice\n## Y\n- Rule: {B}\n- Seen: once",
            [(1, "X"), (4, "Y")],
        ),
        (f"## X\n{A}\n```\n## no\n- no\n```\n## Y\n{B}", [(1, "X"), (7, "Y")]),
    ],
)
def test_each_way_of_listing_lessons_gives_one_entry_for_each(text, places):
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        first, second = found = entries(saved)
        assert [(entry.line, entry.title) for entry in found] == places
        assert (A in first.gist(), B in first.gist(), B in second.gist()) == (True, False, True)


def test_short_lessons_are_entries_too():
    assert len(entries("# Lessons\n- Pin the timezone in tests\n- Flush Redis first")) == 2
    assert len(entries("# 教訓\n- テストでは時刻を固定する\n- 移行の前に控えを取る")) == 2


def test_a_document_on_one_subject_stays_whole():
    sections = f"## Clocks\n{A * 20}\n## Hooks\n{B * 20}"
    assert len(entries(sections, "techContext.md")) == 2
    assert (
        entries(sections, "0004-testing.md") == entries(f"{sections}\n## Motivation", "a.md") == []
    )


def test_each_decision_of_a_log_has_its_own_status():
    text = "".join(
        f"## ADR-{number}: Way {number}\n### Status\n{status}\n### Decision\n{A}\n"
        for number, status in enumerate(("Rejected", "Accepted", "Accepted. Supersedes ADR-2"), 1)
    )
    page = Page(f"# Decisions\n{text}", "DECISIONS.md")
    assert [each.standing.status for each in (page, *page.entries())] == [
        "",
        "rejected",
        "",
        "accepted",
    ]
    assert "Supersedes ADR-2" in page.entries()[1].standing.written


def test_dated_entries_are_history():
    text = "# Log\n`kept`\n## 2024-03-01\n### Build\n`old`\n## Now\n- 3 May 2024: `old`\n- `new`"
    assert Page(text, "progress.md").without_journal().count("`") == 4
    assert Page("Status: done\n`old`", "2024_03_01_log.md").without_journal() == "\n"
    assert [entry.is_dated for entry in entries(text)] == [True, False]
