"""What 200 stored checks add to the hooks of a call that fails none of them."""

import json
import resource
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

from common import hook, rendered

CHECKS = 200
ROUNDS = 20
CONTENT = {"topic": "Style", "value": "Use the helper.", "reason": "Habit.", "strength": "soft"}


def add_checks(root: Path) -> None:
    """Half are about commands and half about text; half of those cite the file that is edited."""
    folder = root / "_memory/preferences"
    folder.mkdir(parents=True)
    for number in range(CHECKS):
        check = (
            {"on": "command", "match": rf"\b(npm|yarn)\s+run\s+task{number}\b", "unless": "--help"},
            {"on": "added_text", "match": rf"(?i)\blegacy_?{number}\s*\("},
        )[number % 2]
        record = {
            "schema_version": "1.0",
            "id": f"rule-{number}",
            "category": "preference",
            "title": f"Rule {number}",
            "tags": ["style"],
            "content": CONTENT,
            **dict.fromkeys(("created_at", "updated_at"), "2026-01-01T00:00:00Z"),
            "related_files": ["src/**/*.py"] if number % 4 == 1 else [],
            "check": check,
        }
        (folder / f"rule-{number}.json").write_text(json.dumps(record))
    subprocess.run(["sh", root / ".claude/hooks/mem", "index", "update"], check=True)


def call(root: Path, tool: str, **given: str) -> Callable[[], str]:
    events = ("PreToolUse", "PostToolUse")
    return lambda: "".join(hook(root, each, tool_name=tool, tool_input=given) for each in events)


def cpu_seconds(work: Callable[[], object]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    work()
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    with rendered(profile="full") as checked, rendered(profile="full") as empty:
        add_checks(checked)
        assert "fails the check" in call(checked, "Bash", command="npm run task8")()
        for root in (checked, empty):
            (root / "src").mkdir()
            (root / "src/cart.py").write_text("total = 0\n")
        change = {"file_path": "src/cart.py", "old_string": "0", "new_string": "sum(prices)"}
        for tool, given in (("Bash", {"command": "npm run build"}), ("Edit", change)):
            works = [call(root, tool, **given) for root in (checked, empty)]
            rounds = [list(map(cpu_seconds, works)) for _ in range(ROUNDS)]
            ratio = statistics.median(many / none for many, none in rounds)
            print(f"{tool}: {ratio:.2f} times the CPU time with no checks")


if __name__ == "__main__":
    main()
