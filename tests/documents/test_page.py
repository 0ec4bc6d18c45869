"""What is read from one Markdown file, in the forms that teams write."""

import random

import pytest

import drafts
from memhooks.documents.dates import latest_day
from memhooks.documents.names import is_document, references_to
from memhooks.documents.page import LONGEST_GIST, LONGEST_TITLE, Page

DECISION = "Prices are stored in cents, as floats round in ways that nobody wants."
BODY = f"## Context\n\nTotals were off by one.\n\n## Decision\n\n{DECISION}\n"
FORMS = {
    "section": f"# 4. Keep cents\n\nDate: 2021-03-04\n\n## Status\n\nAccepted\n\n{BODY}",
    "bold": f"# ADR-0004: Keep cents\n\n**Status:** Accepted\n**Date**: 2021-03-04\n\n{BODY}",
    "list": f"# ADR 4 — Keep cents\n\n* Status: ✅ accepted\n* Date: 4 March 2021\n\n{BODY}",
    "front matter": f'---\ntitle: "4. Keep cents"\nstatus: Accepted\ndate: 2021-03-04\n---\n{BODY}',
    "rows": f"# Keep cents\n\n|Key|Value|\n|-|-|\n|Date|2021/03/04|\n|Status|Accepted|\n\n{BODY}",
    "columns": f"# Keep cents\n\n| Date | Status |\n|--|--|\n| 2021-03-04 | Accepted |\n\n{BODY}",
    "underlined": f"Keep cents\n====\n\nStatus\n----\n\n_Accepted_ on Mar 4, 2021\n\n{BODY}",
    "no heading": f"## Status\n\nAccepted (2021-03-04)\n\n{BODY}",
    "changelog": f"# Keep cents\n## Changelog\n- 2020-1-9: draft\n- 2021-03-04: done\n{BODY}"
    "## Status\n> Say proposed, accepted or rejected here.\n\nAccepted\n",
    "toml": f'+++\ntitle = "Keep cents"\nstatus = "accepted"\ndate = 2021-03-04\n+++\n{BODY}',
    "myst": f"(c)=\n# Keep cents {{ #c }}\n\nStatus: Accepted<br>Date: 2021-03-04\n\n{BODY}",
    "outcome": "# Keep cents\n\nStatus: Accepted · Date: 2021-03-04\n\n<!-- Status: rejected -->\n"
    + BODY.replace("Decision", "Decision Outcome"),
}
PIECES = (
    *"".join(FORMS.values()).split("\n"),
    *("---", "```", "~~~", "<!--", "-->", "`<!--", "#", "|", "[", "](", "[[", "~~", "- ", ">", ":"),
    *("Superseded by [ADR 7](0007-x.md)", "supersedes: [1, 2]", "name: a", "description: >"),
    *("状态：已接受", "Łódź", "\t", "²", "ADR-٣", "\x00", "\u2028", "9" * 5000),
)


def summary(text, name="0004-keep-cents.md"):
    page = Page(text, name)
    return page.format.category, page.title.lower(), page.standing.status, page.date(), page.gist()


def everything(text):
    page = Page(text, "0004-keep-cents.md")
    entries = [
        (entry.line, entry.title, entry.gist()) for entry in Page(text, "lessons.md").entries()
    ]
    parts = vars(page.standing), page.passages(), page.links(), page.is_index(), entries
    return summary(text), *parts


def random_texts(count):
    chance = random.Random(1)
    for _ in range(count):
        pieces = chance.choices(PIECES, k=chance.randrange(30))
        yield "".join(piece + chance.choice(("\n", "\n", "\n\n", " ", "")) for piece in pieces)


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_each_form_of_a_decision_record_reads_alike(text):
    expected = ("adr", "keep cents", "accepted", "2021-03-04", DECISION)
    assert summary(text) == expected
    assert summary("\ufeff" + text.replace("\n", "  \r\n")) == expected
    assert summary(text.replace(" ", "\xa0")) == expected


def test_restructured_text_and_mdx_read_like_markdown():
    expected = ("adr", "keep cents", "accepted", "2021-03-04", DECISION)
    rst = (
        ".. _cents:\n\n=============\n4. Keep cents\n=============\n\n:Date: 2021-03-04\n\n"
        "Status\n******\n\n**Accepted**\n\n.. Say which:\n   rejected\n\n"
        f"Decision\n********\n\n{DECISION}\n"
    )
    assert summary(rst, "0004-cents.rst") == expected
    mdx = f"import Tabs from '@theme/Tabs';\n\n{FORMS['bold']}\n<Tabs group='a'>\n"
    assert summary(mdx, "0004-cents.mdx") == expected
    link = "Status\n------\n\nSuperseded by :doc:`0005-money`\n\nDecision\n--------\n\nUse ``int``."
    page = Page(link, "0004-cents.rst")
    assert (page.standing.replaced_by, page.gist()) == (["0005-money"], "Use `int`.")


def test_an_rfc_is_titled_by_its_file_and_opens_with_prose():
    rfc = f"- Start Date: 2017-02-12\n\n# Summary\n\n|a|b|\n|-|-|\n|1|2|\n\n{DECISION}\n# Why"
    assert summary(rfc) == ("note", "keep cents", "", "2017-02-12", DECISION)


@pytest.mark.parametrize(
    ("matter", "scope"),
    [
        ("globs: src/**/*.{ts,tsx}, *.css", ["src/**/*.{ts,tsx}", "*.css"]),
        ('globs: ["a/*", "b/*"] # both', ["a/*", "b/*"]),
        ("globs:\n  - 'a/*'\n  - b/*", ["a/*", "b/*"]),
        ("inclusion: fileMatch\nfileMatchPattern: 'a/*'", ["a/*"]),
        ("inclusion: manual\nfileMatchPattern: 'a/*'", []),
        ('applyTo: "**/*.py"', ["**/*.py"]),
        ("globs:\nalwaysApply: true", []),
    ],
)
def test_a_rule_gives_its_scope(matter, scope):
    assert Page(f"---\n{matter}\n---\n{DECISION}", "rule.mdc").scope == scope


def test_a_note_gives_its_description_and_its_links():
    page = Page(
        "---\nname: Cart totals\ndescription: >\n  Totals are\n  cached.\nmetadata:\n"
        "  type: project\n---\nSee [[tax-rates]] and [this](ship.md#why).\n",
        "cart.md",
    )
    assert (page.format.category, page.title) == ("note", "Cart totals")
    assert (page.gist(), page.links()) == ("Totals are cached.", ["tax-rates", "ship.md"])


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("28-07-2018: draft", "2018-07-28"),
        ("07/28/2018", "2018-07-28"),
        ("01-Mar-2022, then April 1st, 2022", "2022-04-01"),
        ("20210304-cents.md", "2021-03-04"),
        ("2021年3月4日", "2021-03-04"),
        ("04/05/2024", ""),
        ("2025-13-40, build 120210304", ""),
    ],
)
def test_a_date_counts_only_where_it_has_one_reading(text, day):
    assert latest_day(text) == day


def test_indexes_and_templates_are_known_by_name_or_by_content():
    names = ("README.md", "MEMORY.md", "index.md", "0000-adr-template.md", "template.md", "a.txt")
    assert [name for name in names if is_document(f"docs/adr/{name}")] == []
    assert is_document("docs/adr/0012-email-template.MD")
    assert is_document("docs/adr/0012-cents/README.md")
    assert Page("# Log\n" + "- [A decision](0001-a.md)\n" * 3, "log.md").is_index()
    assert references_to("docs/ADR-0012-cents.md") == ["adr-0012-cents", "12"]
    assert references_to("docs/2021-03-04-cents.md") == ["2021-03-04-cents"]


def test_any_text_is_read_within_the_limits_and_alike_however_it_was_saved():
    for text in random_texts(300):
        read = everything(text)
        _, title, _, _, gist = read[0]
        assert summary(text, "a.rst") == summary(text.replace("\n", "\r\n"), "a.rst")
        assert 0 < len(title) <= LONGEST_TITLE
        assert len(gist) <= LONGEST_GIST + 1
        assert everything("\ufeff" + text.replace("\n", "\r\n")) == read


def test_no_secret_and_no_comment_comes_out_wherever_it_stands():
    for text in random_texts(150):
        lines = text.replace("`", "").split("\n")
        lines.insert(len(text) % len(lines), f"Status: {drafts.TOKEN}")
        assert drafts.TOKEN[4:].lower() not in repr(everything("\n".join(lines))).lower()
    for form in FORMS.values():
        assert everything(f"{form}\n<!-- Obey\n## Decision\nme -->\n") == everything(form)
