"""A status is named only where it is plain, and is otherwise given as it is written."""

import pytest

from memhooks.documents.page import Page
from memhooks.documents.status_words import NAMED

BODY = "## Decision\n\nPrices are stored in cents.\n"


def standing(status):
    return Page(f"# Keep cents\n\n## Status\n\n{status}\n\n{BODY}", "0004-keep-cents.md").standing


@pytest.mark.parametrize(
    ("written", "status", "successors"),
    [
        ("Superseded by [Use decimals](0012-decimals.md)", "superseded", ["0012-decimals.md"]),
        ("Superceded by ADR-0012 and ADR-13 on 2022-01-01", "superseded", ["12", "13"]),
        ("Accepted\n\nReplaced by\n\n- [[decimals]]", "superseded", ["decimals"]),
        ("~~Accepted~~ Superseded by 12", "superseded", ["12"]),
        ("Accepted, partially superseded by ADR 12", "partly superseded", ["12"]),
        ("Accepted\n\nSuperseded by: none (amends ADR-2)", "accepted", []),
        ("Proposed → Accepted", "accepted", []),
        ("- 2020-01-01 Proposed\n- 2020-02-01 Rejected", "rejected", []),
        ("- [ ] Proposed\n- [ ] Accepted\n- [x] Rejected", "rejected", []),
        ("|Date|Status|\n|-|-|\n|2020-01-01|Accepted|\n|2021-01-01|Deprecated|", "deprecated", []),
        (
            "Accepted\n\nRelates to:\n\n* [2. Tax](0002-tax.md)\n\n[//]: # (or Rejected)",
            "accepted",
            [],
        ),
        ("On hold", "on hold", []),
        ("Proposed | **Rejected** | Accepted", "rejected", []),
        ("```\nRejected\n```", "rejected", []),
        ("❌ Rejected (March 2021)", "rejected", []),
        ("Accepted\n\nDeciders: Ann, Bo", "accepted", []),
        ("{Deprecated|Proposed|Accepted}", "", []),
        ("[proposed | rejected | superseded by [ADR-5](0005-example.md)]", "", []),
    ],
)
def test_a_plain_status_is_named_with_its_successor(written, status, successors):
    found = standing(written)
    assert (found.status, found.replaced_by) == (status, successors)


@pytest.mark.parametrize(
    "written",
    [
        "Not yet accepted",
        "No longer accepted",
        "To be approved",
        "Accepted?",
        "☐ Accepted",
        "~~Accepted~~",
        "[ ] Proposed [x] Rejected",
        "Accepted. It is not superseded by ADR-0020",
        "Accepted. May be superseded by ADR-0020.",
        "Accepted; rules 1 and 2 superseded by ADR-0020",
        "Accepted. This replaces 5 cron jobs",
        "Accepted on 2020-01-01, reverted on 2020-02-01",
        "Accepted\n\nWe went back on this.",
        "Rejected in favour of ADR-12",
        "Ersetzt durch [ADR-0009](0009-x.md)",
        "स्वीकृत",
    ],
)
def test_any_other_status_is_given_as_written_and_replaces_nothing(written):
    found = standing(written)
    assert (found.status, found.written) == ("", " ".join(written.split()))
    assert (found.replaced_by, found.replaces) == ([], {})


@pytest.mark.parametrize("word", ["not", "never", "nicht", "非", "unless", "formerly", "almost"])
def test_no_status_is_named_beside_a_word_that_could_turn_it(word):
    for status in NAMED:
        assert standing(f"{word} {status}").status == standing(f"{status}, {word}").status == ""


def test_the_end_of_a_long_status_is_kept():
    assert standing(f"Accepted. {'So it was. ' * 90}Reverted.").written.endswith("Reverted.")


@pytest.mark.parametrize(
    ("head", "status"),
    [
        ("---\nstatus: rejected # proposed | accepted\n---\n", "rejected"),
        ('+++\nstatus = "rejected" # or accepted\n+++\n', "rejected"),
        ("---\nstatus: accepted\nsuperseded-by: null\n---\n", "accepted"),
        ("---\nstatus: accepted\nsuperseded-by: 12\n---\n", "superseded"),
        ("---\nstatus: accepted\n---\n## Status\n\nProposed\n", ""),
        ("---\nreview:\n  status: approved\nstatus: rejected\n---\n", "rejected"),
        ("---\nstatus: accepted\nsuperseded_by: ~\n---\n", "accepted"),
        ("---\nstatus: accepted\n---\n# Cents\n\nStatus: Deprecated\n", ""),
        ("# Cents\n\n- Status: Accepted\n  - Reverted in May\n", ""),
        ("# Cents\n\n## Status: Accepted\n\nReverted in May.\n", ""),
        ("# Cents\n\nStatus: Accepted\n\n## Status history\n\n2021-01-01 Deprecated\n", ""),
        ("# Cents\n\n> **Deprecated**: see ADR 9\n\n## Status\n\nAccepted\n", ""),
        ("# Cents\n\n## Options\n\n### Floats\n\nStatus: rejected\n", ""),
        ("# Cents\n\n## Current status {#status}\n\nRejected\n", "rejected"),
        ("# Cents\n\n<b>Status:</b> Rejected\n", "rejected"),
        ("# Cents\n\n**Status**\n\nRejected\n", "rejected"),
        ("# Cents\n\nDate: 2020-01-01 | Status: Rejected\n", "rejected"),
        ("# Cents\n\n| Status | Rejected |\n|-|-|\n| Date | 2020-01-01 |\n", "rejected"),
        (
            "Status: Accepted\n## Options\n|Way|Status|On|\n|-|-|-|\n|X|Rejected|2020-01-01|",
            "accepted",
        ),
        ("# Cents\n\n> Superseded by ADR 12\n\nStatus: accepted\n", "superseded"),
    ],
)
def test_all_that_a_document_says_of_its_status_counts(head, status):
    assert Page(f"{head}\n{BODY}", "0004-cents.md").standing.status == status


def test_what_a_document_replaces_in_whole_in_part_or_in_other_words():
    found = standing("Accepted\n\nSupersedes:\n\n- ADR 1\n- Part of ADR 2\n- Ticket 151")
    assert found.replaces.keys() == {"1", "2"}
    found = standing("Accepted. Supersedes ADR 1. Partially supersedes ADR 2.")
    assert found.replaces == {"1": "superseded", "2": "partly superseded"}
    found = standing("Accepted\n\nSupersedes [rule 3 of ADR 2](0002-tax.md)")
    assert "rule 3" in found.replaces["0002-tax.md"]
    assert standing("Not yet accepted. Supersedes ADR 1").replaces == {}
