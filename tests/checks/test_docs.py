"""The list in docs/checks.md comes from the code. MEMSETUP_WRITE_DOCS=1 writes it anew."""

import os

from memsetup.checks import FAMILIES
from repos import CHECKOUT

PAGE = CHECKOUT / "docs/checks.md"
START, END = "<!-- generated: start -->\n", "<!-- generated: end -->\n"


def list_of_checks():
    lines = []
    for title, checks in FAMILIES.items():
        lines += [f"### {title}", "", "| Id | Severity | Fix |", "|---|---|---|"]
        for check in checks:
            advice = check.advice.replace("|", "\\|")
            lines.append(f"| `{check.id}` | {check.severity} | {advice} |")
        lines.append("")
    return "\n".join(["", *lines, ""])


def test_the_page_lists_every_check_as_the_code_has_it():
    page = PAGE.read_text(encoding="utf-8")
    current = page.partition(START)[0] + START + list_of_checks() + END + page.partition(END)[2]
    if os.environ.get("MEMSETUP_WRITE_DOCS") == "1":
        PAGE.write_text(current, encoding="utf-8")
    assert PAGE.read_text(encoding="utf-8") == current
