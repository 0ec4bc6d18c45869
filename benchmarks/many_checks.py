"""What 200 stored checks add to the hooks of a call that fails none of them."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from common import hook, medians, rendered

CHECKS = 200
CONTENT = {"topic": "Style", "value": "Use the helper.", "reason": "Habit.", "strength": "soft"}


def add_records(root: Path, with_checks: bool) -> None:
    """Half are about commands and half about text; half of those cite the file that is edited."""
    folder = root / "_memory/preferences"
    folder.mkdir(parents=True)
    for number in range(CHECKS):
        check = (
            {"on": "command", "match": rf"\b(npm|yarn)\s+run\s+task{number}\b", "unless": "--help"},
            {"on": "added_text", "match": rf"(?i)\blegacy_?{number}\s*\("},
        )[number % 2]
        record = {
            "schema_version": "1.0", "id": f"rule-{number}", "category": "preference",
            "title": f"Rule {number}", "tags": ["style"], "content": CONTENT,
            **dict.fromkeys(("created_at", "updated_at"), "2026-01-01T00:00:00Z"),
            "related_files": ["src/**/*.py"] if number % 4 == 1 else [],
            "check": check if with_checks else None,
        }
        (folder / f"rule-{number}.json").write_text(json.dumps(record))
    subprocess.run(["sh", root / ".claude/hooks/mem", "index", "update"], check=True)


def call(root: Path, tool: str, **given: str) -> Callable[[], str]:
    events = ("PreToolUse", "PostToolUse")
    return lambda: "".join(hook(root, each, tool_name=tool, tool_input=given) for each in events)


def main() -> None:
    with (
        rendered(profile="full") as checked,
        rendered(profile="full") as plain,
        rendered(profile="full") as empty,
    ):
        add_records(checked, with_checks=True)
        add_records(plain, with_checks=False)
        roots = (checked, plain, empty)
        assert "fails the check" in call(checked, "Bash", command="npm run task8")()
        for root in roots:
            (root / "src").mkdir()
            (root / "src/cart.py").write_text("total = 0\n")
        change = {"file_path": "src/cart.py", "old_string": "0", "new_string": "sum(prices)"}
        for tool, given in (("Bash", {"command": "npm run build"}), ("Edit", change)):
            first, second, third = medians(
                *(call(root, tool, **given) for root in roots), rounds=20
            )
            print(f"{tool}: {first / second:.2f} times the same records with no checks, ", end="")
            print(f"{first / third:.2f} times an empty store")


if __name__ == "__main__":
    main()
