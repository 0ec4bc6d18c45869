"""The CPU time that checking memories against the code takes in a real repository.

Usage: python benchmarks/staleness_job.py CLONE FILE

FILE is a file of code in CLONE. A copy of the clone gets a set-up, and then one-line commits to it.
"""

import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from common import rendered

COMMITS = 5


def cpu_seconds(root: Path, *arguments: str) -> float:
    before = os.times()
    subprocess.run(
        ["sh", ".claude/hooks/mem", *arguments], cwd=root, capture_output=True, check=True
    )
    return sum(os.times()[2:4]) - sum(before[2:4])


def main(clone: str, file: str) -> None:
    with rendered(profile="full") as root:

        def git(*arguments: str) -> None:
            author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
            subprocess.run(["git", *author, *arguments], cwd=root, check=True)

        shutil.copytree(Path(clone, ".git"), root / ".git", dirs_exist_ok=True)
        git("checkout", "-qf", "HEAD")
        cpu_seconds(root, "index", "update")
        first, later = cpu_seconds(root, "stale", "--refresh"), []
        for number in range(COMMITS):
            with (root / file).open("a", encoding="utf-8") as code:
                code.write(f"line_{number}\n")
            git("commit", "-qm", "Add a line", file)
            later.append(cpu_seconds(root, "stale", "--refresh"))
    print(
        f"the first check: {first:.1f} s; after a one-line commit: {statistics.median(later):.2f} s"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
