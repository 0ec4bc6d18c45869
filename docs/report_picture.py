"""Draws docs/report.png from a small made-up project. It needs Chromium on PATH.

Usage: python docs/report_picture.py
"""

import runpy
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
ADR = """\
# 4. Keep orders in Postgres

## Status

Accepted

## Decision

Orders and payments change in one transaction, so both live in Postgres.
"""
# category, title, text, file
RECORDS = [
    ("runbook", "Refund tests hang in CI", "Start the payment stub before pytest.", "src/pay.py"),
    ("tech_debt", "The cart is priced twice", "Price it once, in checkout.", "src/cart.py"),
    ("decision", "Tax is rounded on each line", "The tax office requires it.", "src/tax.py"),
    ("constraint", "Money is counted in whole cents", "Never use a float for it.", "src/cart.py"),
]


def fill(root: Path) -> None:
    def run(*command: str) -> None:
        subprocess.run(command, cwd=root, check=True, capture_output=True)

    def commit() -> None:
        run("git", "add", "-A")
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-mA")

    for path, text in {"docs/adr/0004-postgres.md": ADR, **{r[3]: r[3] for r in RECORDS}}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    for category, title, text, file in RECORDS:
        run("sh", ".claude/hooks/mem", "add", title, text, "--category", category, "--file", file)
    commit()
    run("git", "rm", "src/tax.py")
    commit()
    run(sys.executable, "-m", "memsetup", "report")


def main() -> None:
    rendered = runpy.run_path(str(CHECKOUT / "benchmarks/common.py"))["rendered"]
    driver = runpy.run_path(str(CHECKOUT / "tests/report/browser.py"))
    program = driver["find_chromium"]() or sys.exit("chromium is not on PATH")
    with rendered(profile="full", project_name="shop") as root:
        fill(root)
        with driver["Browser"](program, root.parent / "chromium") as browser:
            browser.open(root / "_memory/local/report.html", width=1000, height=950)
            browser.screenshot(CHECKOUT / "docs/report.png")


if __name__ == "__main__":
    main()
